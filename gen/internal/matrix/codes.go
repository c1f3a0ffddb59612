package matrix

import (
	"go/token"
	"slices"
	"strconv"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

func (b *builder) errorCodes() []Error {
	var list []Error
	for _, name := range jsonvalue.Names(b.facts.Errors.Codes) {
		list = append(list, b.errorCode(name))
	}
	for _, shape := range b.model.Errors {
		revision := b.model.Revisions[shape.Revision]
		same := func(c Code) bool { return c.Revision == revision && c.Code == shape.Code }
		if !slices.ContainsFunc(list, func(e Error) bool { return slices.ContainsFunc(e.Codes, same) }) {
			b.fail(b.documents[shape.Revision].Definitions[shape.Definition].Pos,
				`the error code %d at %s appears without a fact: add to errors.codes {"meaning": "...", "code": {%q: %d}}`,
				shape.Code, revision, revision, shape.Code)
		}
	}
	return list
}

func (b *builder) errorCode(name string) Error {
	fact, pos := b.facts.Errors.Codes[name], b.facts.At("errors", "codes", name)
	e := Error{GoName: name, Meaning: fact.Meaning}
	for _, revision := range jsonvalue.Names(fact.Code) {
		b.checkRevision(b.facts.At("errors", "codes", name, "code", revision), revision)
	}
	for i, revision := range b.model.Revisions {
		if code, _ := atRevision(fact.Code, revision); code != nil {
			e.Codes = append(e.Codes, b.code(*code, i))
		}
	}
	switch {
	case !token.IsIdentifier(name) || !token.IsExported(name):
		b.fail(pos, "an error's name must be an exported Go identifier, not %q", name)
	case len(e.Codes) == 0:
		b.fail(pos, `no revision has the error %s: add "code"`, name)
	case e.Meaning == "":
		b.fail(pos, `the error %s has no meaning: add "meaning"`, name)
	}
	return e
}

// code joins a code to the definition that the revision has for it, if any.
func (b *builder) code(code int64, revision int) Code {
	c := Code{Revision: b.model.Revisions[revision], Code: code}
	for _, shape := range b.model.Errors {
		if shape.Revision == revision && shape.Code == code {
			c.Definition, c.Response, c.Data, c.DataRequired = shape.Definition, shape.Response, shape.Data, shape.DataRequired
		}
	}
	return c
}

func (b *builder) reserved() []Reserved {
	var list []Reserved
	for i, fact := range b.facts.Errors.Reserved {
		pos := b.facts.At("errors", "reserved", strconv.Itoa(i))
		b.checkRevision(pos, fact.Since)
		if fact.Min > fact.Max {
			b.fail(pos, "the range is empty: min %d is above max %d", fact.Min, fact.Max)
		}
		for _, revision := range b.model.Revisions {
			if revision >= fact.Since {
				list = append(list, Reserved{Revision: revision, Min: fact.Min, Max: fact.Max})
			}
		}
	}
	return list
}
