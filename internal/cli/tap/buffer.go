package tap

import "github.com/mcpwire/mcpwire/check"

// A buffer gathers one record's data, unless that grows too long.
type buffer struct {
	data    []byte
	tooLong bool
}

func (b *buffer) add(p []byte) {
	b.tooLong = b.tooLong || len(b.data)+len(p) > maxFrame
	if b.tooLong {
		b.data = nil
	} else {
		b.data = append(b.data, p...)
	}
}

// flush gives the data, if there is any, to a record.
func (b *buffer) flush(r *Recorder, record check.Record) {
	record.Data = b.data
	if b.tooLong {
		r.skip()
	} else if len(b.data) > 0 {
		r.add(record)
	}
	*b = buffer{}
}
