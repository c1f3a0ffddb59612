package genrt

// An UndefinedMember is a member that the revision being read does not define.
type UndefinedMember struct {
	Name    string
	Offset  int  // of its value in the input
	Foreign bool // another revision defines it
}

// Pointer returns the member's JSON pointer, given the input that held it.
func (m UndefinedMember) Pointer(input []byte) string {
	l := locator{text: input}
	return l.pointer(m.Offset, "")
}

func (d *Decoder) observe(o *Object, foreign bool) {
	d.opts.Observe(UndefinedMember{Name: d.copyString(o.Key), Offset: d.pos, Foreign: foreign})
}
