package genrt

import "github.com/mcpwire/mcpwire/internal/english"

// Kinds is a set of JSON kinds.
type Kinds uint8

const (
	KindNull Kinds = 1 << iota
	KindBool
	KindInteger
	KindFraction
	KindString
	KindArray
	KindObject
)

func (k Kinds) String() string {
	var words []string
	for i, word := range [...]string{"null", "a boolean", "an integer", "a number", "a string", "an array", "an object"} {
		kind := Kinds(1) << i
		if k&kind != 0 && (kind != KindInteger || k&KindFraction == 0) {
			words = append(words, word)
		}
	}
	return english.List(words, "or")
}

// A Shape constrains JSON that stays text. The nil Shape allows anything.
type Shape struct {
	Kinds     Kinds
	Values    []string // of a string, if it is limited to some
	Members   []ShapeMember
	Elem      *Shape // of an array's items, or an object's other members
	Subschema bool   // the encoder writes a boolean here in its object form
}

// A ShapeMember constrains one member of a raw object.
type ShapeMember struct {
	Name     string
	Required bool
	Shape    *Shape
}

// A Rule is the shape that some revisions demand.
type Rule struct {
	Window Window
	Shape  *Shape
}

// checkRules checks the next value against the rules in force. One is enough.
func (d *Decoder) checkRules(rules []Rule) {
	if len(rules) == 0 || d.opts.Stored || d.failed || d.Peek() == '{' && d.wantsAnyObject(rules) {
		d.Skip()
	} else {
		d.tryRules(rules)
	}
}

// wantsAnyObject reports whether the rule in force asks for an object and no more.
func (s *scope) wantsAnyObject(rules []Rule) bool {
	for i := range rules {
		if shape := rules[i].Shape; s.overlaps(rules[i].Window) {
			return shape != nil && shape.Kinds == KindObject && shape.Members == nil && shape.Elem == nil
		}
	}
	return false
}

func (d *Decoder) tryRules(rules []Rule) {
	start, depth := d.pos, d.depth
	var first fault
	try := func(inForce bool) bool {
		for _, rule := range rules {
			if d.overlaps(rule.Window) != inForce {
				continue
			}
			d.boolSchemas = d.boolSchemas[:0]
			if d.shape(rule.Shape); !d.failed {
				return true
			}
			if first.expected == "" {
				first = d.fault
			}
			d.rewind(start, depth)
		}
		return false
	}
	if !try(true) && !(d.lenient && try(false) && d.allowOtherRevision(start)) {
		d.fail(first)
	}
}

func (d *Decoder) shape(s *Shape) {
	if s == nil {
		d.Skip()
		return
	}
	start := d.pos
	switch kind := d.kind(s.Kinds); {
	case kind == KindBool && s.Subschema && d.allowBoolSchemas:
		d.boolSchemas = append(d.boolSchemas, start)
		d.Skip()
	case s.Kinds&kind == 0:
		d.Mismatch(s.expected())
	case kind == KindObject && (s.Members != nil || s.Elem != nil):
		d.objectShape(s)
	case kind == KindArray && s.Elem != nil:
		for a := d.Array(); d.Item(&a); {
			d.shape(s.Elem)
		}
	case kind == KindString && s.Values != nil:
		text := d.TextBytes()
		for _, value := range s.Values {
			if value == string(text) {
				return
			}
		}
		d.mismatch(Invalid, start, s.expected())
	default:
		d.Skip()
	}
}

func (s *Shape) expected() string {
	if s.Values != nil {
		return anyOf(s.Values)
	}
	return s.Kinds.String()
}

// kind looks at the next value. It tells integers from fractions only if that matters.
func (d *Decoder) kind(allowed Kinds) Kinds {
	switch d.Peek() {
	case '{':
		return KindObject
	case '[':
		return KindArray
	case '"':
		return KindString
	case 't', 'f':
		return KindBool
	case 'n':
		return KindNull
	}
	if start := d.pos; allowed&KindFraction == 0 {
		if _, whole, _ := Integer(d.Number("a JSON value")); !d.failed {
			d.pos = start
			if whole {
				return KindInteger
			}
		}
	}
	return KindFraction
}

func (d *Decoder) objectShape(s *Shape) {
	o := d.Object()
	for d.Next(&o) {
		shape := s.Elem
		for i := range s.Members {
			if m := &s.Members[i]; m.Name == string(o.Key) {
				d.Member(&o, uint(i))
				shape = m.Shape
				break
			}
		}
		d.shape(shape)
	}
	for i := range s.Members {
		if m := &s.Members[i]; m.Required && !o.Seen(uint(i)) {
			d.Missing(&o, m.Name)
		}
	}
}
