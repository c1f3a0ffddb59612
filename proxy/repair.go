package proxy

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// maxRepairs bounds those of one frame or one item of a list, for each takes a pass over it.
const maxRepairs = 32

// A repairer mends the text of one side's frames. It sees only those that do not
// decode, and edits only the value at which decoding stops.
type repairer struct {
	table  *tables.Table
	sender tables.Sender
	strict bool
	log    *logger
}

// A repair is one edit of a frame.
type repair struct{ pointer, what string }

// options has the codec mend what it can of a server's frames, which it does without another pass.
func (r repairer) options() []codec.Option {
	if !r.lenient() {
		return nil
	}
	return []codec.Option{codec.Lenient(func(found codec.Repair) { r.log.repaired(r.sender, []repair{{found.Pointer, found.Kind.String()}}) })}
}

// lenient is false for a client, who must not pass what only another revision allows.
func (r repairer) lenient() bool { return !r.strict && r.sender == tables.Server }

// repair is a [dispatch.WireConfig.Repair]. It returns a frame that it cannot mend as it is.
func (r repairer) repair(frame []byte, rev eras.Revision, pending tables.Pending) []byte {
	method := methodOf(frame, pending)
	if method == tables.MethodInitialize && !isLegacy(rev) {
		rev, _ = eras.Negotiate("", eras.All())
	}
	decode := func(frame []byte) error {
		var opts []codec.Option
		if r.lenient() {
			opts = append(opts, codec.Lenient(nil))
		}
		_, _, err := r.table.Decode(rev, r.sender, frame, pending, opts...)
		return err
	}
	i := slices.IndexFunc(features.Lists, func(list features.List) bool { return list.Method == method })
	if i >= 0 && r.sender == tables.Server {
		frame = r.repairItems(frame, features.Lists[i], rev)
	}
	mended, repairs, err := r.mend(frame, decode)
	if err != nil {
		return frame
	}
	r.log.repaired(r.sender, repairs, "method", method)
	return mended
}

// methodOf returns a frame's method, or that of the request which it answers, or "".
func methodOf(frame []byte, pending tables.Pending) string {
	method := rawjson.Text(rawjson.Find(frame, "method"))
	var id jsonrpc.ID
	if method == "" && pending != nil && id.UnmarshalJSON(bytes.Trim(rawjson.Find(frame, "id"), `"`)) == nil {
		method, _, _ = pending(id)
	}
	return method
}

// repairItems takes the items of a list one by one, and leaves out those that it cannot mend.
func (r repairer) repairItems(frame []byte, list features.List, rev eras.Revision) []byte {
	items := rawjson.Find(frame, "result", list.Items)
	if _, err := jsonrpc.Parse(rawjson.With(frame, nil, "error")); err != nil || !bytes.HasPrefix(items, []byte("[")) {
		return frame
	}
	row, _ := r.table.Lookup(list.Method, rev, tables.Client)
	// The other members of the result are no fault of an item's.
	decode := func(page []byte) error {
		var first *codec.Error
		_, err := row.DecodeResult(nil, rawjson.Find(page, "result"), codec.Lenient(func(found codec.Repair) {
			if r.strict && strings.HasPrefix(found.Pointer, "/result/"+list.Items) {
				first = cmp.Or(first, &codec.Error{Revision: rev, Pointer: found.Pointer, Expected: "a valid value", Found: "a fault"})
			}
		}))
		if err == nil && first != nil {
			return first
		}
		return err
	}
	var kept [][]byte
	for i, item := range rawjson.Items(items) {
		name := cmp.Or(rawjson.Text(rawjson.Find(item, "name")), "number "+strconv.Itoa(i+1))
		if list.Method == tables.MethodListTools && !r.strict {
			item = repairToolText(item, name, r.log)
		}
		page, repairs, err := r.mend(rawjson.With(nil, slices.Concat([]byte("["), item, []byte("]")), "result", list.Items), decode)
		if err != nil {
			r.log.leftOut(list.Method, name, err)
			continue
		}
		r.log.repaired(r.sender, repairs, "method", list.Method)
		kept = append(kept, rawjson.Child(rawjson.Find(page, "result", list.Items), "0"))
	}
	return rawjson.With(frame, slices.Concat([]byte("["), bytes.Join(kept, []byte(",")), []byte("]")), "result", list.Items)
}

// mend edits a frame until it decodes, or fails.
func (r repairer) mend(frame []byte, decode func([]byte) error) (mended []byte, repairs []repair, err error) {
	if !r.strict {
		frame, repairs = mendEnvelope(frame, r.sender)
	}
	for {
		fault, ok := errors.AsType[*codec.Error](decode(frame))
		if !ok || isAboutRow(fault) {
			return frame, repairs, nil
		}
		var what string
		if !r.strict && len(repairs) < maxRepairs {
			frame, what = mendValue(frame, fault)
		}
		if what == "" {
			return nil, nil, fault
		}
		repairs = append(repairs, repair{fault.Pointer, what})
	}
}

// isAboutRow reports that the frame is sound, but that the table does not say what its body must be.
func isAboutRow(fault *codec.Error) bool { return fault.Pointer == "/method" || fault.Pointer == "/id" }
