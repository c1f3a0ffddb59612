package genrt

import (
	"cmp"
	"slices"
	"strconv"
)

// A RepairKind is one entry of the closed list of faults that lenient decoding mends.
type RepairKind uint8

// The kinds are described in package codec.
const (
	NullMember RepairKind = iota
	NullList
	MissingMember
	OtherRevision
	UnknownArm
)

func (k RepairKind) String() string {
	texts := [...]string{
		NullMember:    "dropped a null member",
		NullList:      "read null as an empty list",
		MissingMember: "did without a required member",
		OtherRevision: "accepted a value that only another revision allows",
		UnknownArm:    "kept a value of an unknown kind as raw JSON",
	}
	if int(k) < len(texts) {
		return texts[k]
	}
	return "RepairKind(" + strconv.Itoa(int(k)) + ")"
}

// A Repair is one fault that lenient decoding mended.
type Repair struct {
	Pointer string
	Kind    RepairKind
}

func (r Repair) String() string { return "at " + place(r.Pointer) + ": " + r.Kind.String() }

type repair struct {
	kind   RepairKind
	offset int
	member string
}

func (d *Decoder) repaired(kind RepairKind, offset int, member string) {
	if d.opts.Report != nil {
		d.repairs = append(d.repairs, repair{kind, offset, member})
	}
}

func (d *Decoder) report() {
	slices.SortStableFunc(d.repairs, func(a, b repair) int { return cmp.Compare(a.offset, b.offset) })
	l := locator{text: d.buf}
	for _, r := range d.repairs {
		d.opts.Report(Repair{Pointer: d.opts.Prefix + l.pointer(r.offset, r.member), Kind: r.kind})
	}
}

// repairing reports whether faults on the lenient list are mended.
func (d *Decoder) repairing() bool { return d.lenient || d.opts.Stored }

// Fallback reports whether an object that fits no arm of a union may be read as its fallback.
func (d *Decoder) Fallback() bool { return d.repairing() && d.Peek() == '{' }

// Present reports whether an optional member has a value. It says no only for
// null, and only if the options let null stand for an absent member.
func (d *Decoder) Present() bool {
	// Peek would keep this from being inlined.
	return d.pos >= len(d.buf) || d.buf[d.pos] != 'n' || !d.dropNull(NullMember)
}

// PresentList is Present for a required list.
func (d *Decoder) PresentList() bool { return d.Peek() != 'n' || !d.dropNull(NullList) }

func (d *Decoder) dropNull(kind RepairKind) bool {
	if !d.repairing() && (kind != NullMember || !d.opts.NullIsAbsent) {
		return false
	}
	d.repaired(kind, d.pos, "")
	return d.Null()
}

// MissingUnlessLenient is Missing for a member that lenient decoding does without.
func (d *Decoder) MissingUnlessLenient(o *Object, name string) {
	if !d.lenient {
		d.Missing(o, name)
		return
	}
	d.repaired(MissingMember, o.start, name)
}

// allowOtherRevision reports whether the value at offset may be read by another revision's rules.
func (d *Decoder) allowOtherRevision(offset int) bool {
	if d.lenient {
		d.repaired(OtherRevision, offset, "")
	}
	return d.lenient
}

// Retry lets a lenient decoder choose a union's arm among those of every revision.
func Retry[T any](d *Decoder, decode func(*Decoder) T) (v T, retried bool) {
	if d.failed || !d.lenient || d.usesAllRevisions() {
		return v, false
	}
	start, before := d.pos, len(d.repairs)
	d.useAllRevisions()
	v = decode(d)
	d.useOwnRevision()
	unknown := len(d.repairs) > before && d.repairs[before] == repair{kind: UnknownArm, offset: start}
	if !unknown {
		d.repaired(OtherRevision, start, "")
	}
	return v, true
}
