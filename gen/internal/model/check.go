package model

import (
	"encoding/json"
	"go/token"
	"slices"
	"strconv"

	"github.com/mcpwire/mcpwire/gen/internal/load"
)

// maxMembers is how many members the runtime tracks in one object.
const maxMembers = 64

// The names that every generated package, and every struct, has taken.
var (
	packageNames = []string{"New", "UnknownArm", "Extension", "Rows", "Handler", "Register", "ClientHandler", "RegisterClient"}
	structNames  = []string{"Extra", "WireType", "DecodeWire", "EncodeWire", "MarshalJSON", "UnmarshalJSON"}
)

// check refuses a model that would not compile.
func (b *builder) check() {
	names := newScope(b, packageNames, "types.renames or types.names, or in types.fields for an enum's value")
	for _, t := range b.model.Types {
		pos := b.unmerged[t.Name].pos
		names.declareName(pos, t.GoName, t.Name)
		switch t.Kind {
		case Enum:
			for _, v := range t.Values {
				names.declareName(pos, v.GoName, "the value "+strconv.Quote(v.Value)+" of "+t.Name)
			}
		case ListOrConst:
			b.checkListOrConst(pos, t)
		case Struct:
			b.checkStruct(pos, t)
		case Union:
			names.declareName(pos, "Unmarshal"+t.GoName, "the decoder of "+t.Name)
			names.declareName(pos, "DecodeWire"+t.GoName, "the decoder of "+t.Name)
			names.declareName(pos, "EncodeWire"+t.GoName, "the encoder of "+t.Name)
		case Scalars:
			for _, form := range []string{"String", "Int", "Number", "Bool", "Strings"} {
				names.declareName(pos, form+t.GoName, "a constructor of "+t.Name)
			}
		}
	}
	for _, k := range b.model.Keys {
		keys := scope{b, names.owners, "keys"}
		keys.declareName(b.facts.all.At("keys", k.GoName), k.Getter, "the getter of "+strconv.Quote(k.Name))
		keys.declareName(b.facts.all.At("keys", k.GoName), k.Setter, "the setter of "+strconv.Quote(k.Name))
	}
	b.model.Names = names.owners
}

// checkFacts refuses the facts that do not fit the model.
func (b *builder) checkFacts() {
	for _, t := range b.model.Types {
		if t.Kind == Union {
			b.checkUnion(t)
		}
	}
	b.facts.stale(func(pos load.Pos, section, key string) {
		b.errorf(pos, "%q in types.%s matches nothing; correct or remove it", key, section)
	})
}

// A scope is the Go names in one package or struct, and what has each.
type scope struct {
	*builder
	owners map[string]string
	fix    string
}

func newScope(b *builder, reserved []string, fix string) scope {
	s := scope{b, map[string]string{}, fix}
	for _, name := range reserved {
		s.owners[name] = "the generated code itself"
	}
	return s
}

func (s scope) declareName(pos load.Pos, name, owner string) {
	if !token.IsIdentifier(name) {
		s.errorf(pos, "%s would be called %q, which is no Go name; give it one in %s", owner, name, s.fix)
	} else if earlier, taken := s.owners[name]; taken {
		s.errorf(pos, "the Go name %s is wanted by both %s and %s; give one another in %s", name, earlier, owner, s.fix)
	}
	s.owners[name] = owner
}

func (b *builder) checkStruct(pos load.Pos, t *Type) {
	if len(t.Members) > maxMembers {
		b.errorf(pos, "%s has %d members, and the limit is %d", t.Name, len(t.Members), maxMembers)
	}
	b.checkConditions(pos, t)
	fields := newScope(b, structNames, "types.fields")
	for _, m := range t.Members {
		position := t.Name + "." + m.Name
		if m.DeclaresField() {
			fields.declareName(pos, m.GoName, position)
			fields.declareName(pos, "Get"+m.GoName, "the getter of "+position)
		}
		if m.NullName != "" && !m.Alias {
			fields.declareName(pos, m.NullName, "the null of "+position)
		}
		if m.Plain && b.alwaysContains(m.Expr, t, nil) {
			b.errorf(pos, "%s must hold another %s, and so never ends; make it optional or nullable", position, t.Name)
		}
		if m.Default != "" && !b.allows(m.Expr, m.Default) {
			b.errorf(b.facts.pos("defaults"), "the default %s is not a value of %s", m.Default, position)
		}
	}
}

// alwaysContains reports whether every value of e has a target within it, or is one.
func (b *builder) alwaysContains(e *Expr, target *Type, path []string) bool {
	if e.Kind != Named || slices.Contains(path, e.Name) {
		return false
	}
	return e.Name == target.Name || slices.ContainsFunc(b.model.Type(e.Name).Members, func(m *Member) bool {
		return m.Plain && b.alwaysContains(m.Expr, target, append(path, e.Name))
	})
}

// allows reports whether the JSON text can be the default of a member.
func (b *builder) allows(e *Expr, text string) bool {
	var s string
	isString := json.Unmarshal([]byte(text), &s) == nil && text != "null"
	switch e.Kind {
	case String:
		return isString
	case Const:
		return isString && s == e.Value
	case Bool:
		return text == "true" || text == "false"
	case Int:
		_, err := strconv.ParseInt(text, 10, 64)
		return err == nil
	case Float:
		_, err := strconv.ParseFloat(text, 64)
		return err == nil
	case Slice:
		var list []string
		return e.Elem.Kind == String && json.Unmarshal([]byte(text), &list) == nil && len(list) > 0
	case Named:
		t := b.model.Type(e.Name)
		return isString && t.Kind == Enum && slices.ContainsFunc(t.Values, func(v EnumValue) bool { return v.Value == s })
	}
	return false
}

func (b *builder) checkUnion(t *Type) {
	facts := b.facts.union(t.Name)
	for _, arm := range []string{facts.Sole, facts.Fallback} {
		if arm != "" && !slices.ContainsFunc(t.Arms, func(a *Arm) bool { return a.Type == arm }) {
			b.errorf(b.facts.pos("unions", t.Name), "%s is not an arm of %s", arm, t.Name)
		}
	}
}
