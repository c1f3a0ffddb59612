package genrt

// Earlier names, which released programs and their generated code still use.

// Guest is [Decoder.BeginForeign].
func (d *Decoder) Guest(o *Object, isForeign bool) { d.BeginForeign(o, isForeign) }

// Misfit is [Decoder.EndForeign].
func (d *Decoder) Misfit(o *Object) bool { return d.EndForeign(o) }

// Forgive is [Decoder.MissingUnlessLenient].
func (d *Decoder) Forgive(o *Object, name string) { d.MissingUnlessLenient(o, name) }

// Stranger is [UndefinedMember].
type Stranger = UndefinedMember
