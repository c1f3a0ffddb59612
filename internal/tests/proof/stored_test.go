package proof

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/mcptypes"
)

func TestStoredFormRestoresWhatWasDecoded(t *testing.T) {
	eachRevision(t, func(t *testing.T, c *corpus) {
		for _, name := range c.doc.Definitions() {
			from := definition{c.rev, name}
			for i := 0; i < testenv.Size(6, 24) && from.hasType(); i++ {
				data := c.Marshal(c.variant(name, i))
				v, err := from.unmarshal(data, codec.Lenient(nil))
				if err != nil || string(bytes.TrimSpace(data)) == "null" { // UnmarshalJSON ignores null
					continue
				}
				restored, _ := mcptypes.New(c.rev, name)
				if err := checkStored(v, restored); err != nil {
					t.Errorf("%v\nread as %s:\n%s", err, from, data)
					break
				}
			}
		}
	})
}

// checkStored wants v, stored and read into restored, to encode as it did before.
func checkStored(v, restored codec.Value) error {
	stored, err := genrt.MarshalJSON(v)
	if err == nil {
		err = genrt.UnmarshalJSON(stored, restored)
	}
	if err != nil {
		return fmt.Errorf("storing %s: %w", stored, err)
	}
	for _, rev := range eras.All() {
		if rev == eras.V20250618 && bytes.Contains(stored, []byte(`"oneOf"`)) {
			continue // there it is an unknown member of a text field, and restored it makes a titled choice
		}
		before, _ := codec.Marshal(rev, v)
		if after, _ := codec.Marshal(rev, restored); !bytes.Equal(before, after) {
			return fmt.Errorf("at %s it was %s, and is now %s", rev, before, after)
		}
	}
	return nil
}
