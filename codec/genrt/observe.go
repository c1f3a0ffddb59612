package genrt

// A Stranger is a member that the revision being read does not define.
type Stranger struct {
	Name    string
	Offset  int  // of its value in the input
	Foreign bool // another revision defines it
}

// Pointer returns the member's JSON pointer, given the input that held it.
func (s Stranger) Pointer(input []byte) string {
	l := locator{text: input}
	return l.pointer(s.Offset, "")
}

func (d *Decoder) observe(o *Object, foreign bool) {
	d.opts.Observe(Stranger{Name: d.keep(o.Key), Offset: d.pos, Foreign: foreign})
}
