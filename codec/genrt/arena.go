package genrt

import (
	"bytes"
	"strings"
)

// An arena cuts small values from shared blocks, which are small, so that keeping
// one value never keeps much else alive. Its blocks have no pointers, so what one
// message leaves of them can serve the next.
type arena struct {
	text  strings.Builder
	raw   []byte
	bools slab[bool]
}

const (
	minBlockSize = 512
	blockSize    = 4096
	maxShared    = 1024 // larger values get an allocation of their own
)

// blockFor sizes a block for n bytes and for the input that is left.
func (d *Decoder) blockFor(n int) int { return min(max(n+len(d.buf)-d.pos, minBlockSize), blockSize) }

// copyString returns a copy of b as a string.
func (d *Decoder) copyString(b []byte) string {
	if len(b) == 0 || len(b) > maxShared {
		return string(b)
	}
	if d.text.Cap()-d.text.Len() < len(b) {
		d.text.Reset()
		d.text.Grow(d.blockFor(len(b)))
	}
	start := d.text.Len()
	d.text.Write(b)
	return d.text.String()[start:]
}

// copyBytes returns a copy of b, which append cannot grow into its neighbour.
func (d *Decoder) copyBytes(b []byte) []byte {
	if d.opts.Verbatim {
		return b
	}
	if len(b) == 0 || len(b) > maxShared {
		return bytes.Clone(b)
	}
	if cap(d.raw)-len(d.raw) < len(b) {
		d.raw = make([]byte, 0, d.blockFor(len(b)))
	}
	start := len(d.raw)
	d.raw = append(d.raw, b...)
	return d.raw[start:len(d.raw):len(d.raw)]
}

// A slab hands out pointers to optional scalars.
type slab[T any] []T

func (s *slab[T]) add(v T) *T {
	if len(*s) == cap(*s) {
		*s = make([]T, 0, min(max(2*cap(*s), 4), 32))
	}
	*s = append(*s, v)
	return &(*s)[len(*s)-1]
}

// TextPtr reads an optional string.
func (d *Decoder) TextPtr() *string { return d.strings.add(d.Text()) }

// BoolPtr reads an optional boolean.
func (d *Decoder) BoolPtr() *bool { return d.bools.add(d.Bool()) }
