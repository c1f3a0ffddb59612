package genrt_test

import (
	"fmt"

	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
)

// Generated code reads an object so, with no error path of its own.
func ExampleDecode() {
	var sizes []int64
	var extra genrt.Extra
	err := genrt.Decode(eras.V20260728, []byte(`{"unit":"cm","sizes":[1,"two"]}`), genrt.Options{}, func(d *genrt.Decoder) {
		for o := d.Object(); d.Next(&o); {
			if string(o.Key) == "sizes" {
				sizes = genrt.Slice(d, (*genrt.Decoder).Int)
			} else {
				d.Unknown(&o, &extra)
			}
		}
	})
	fmt.Printf("%d %s\n%v\n", sizes[0], extra.Get("unit"), err)
	// Output:
	// 1 "cm"
	// at /sizes/1: expected an integer, found "two" (revision 2026-07-28)
}
