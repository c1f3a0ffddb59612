package tools

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/internal/contractfile"
)

// kindSuffixes end the names of a contract's variables. Without one, the tool
// update_issue_state would clash with the type of update_issue's state.
var kindSuffixes = map[contractfile.Kind]string{
	contractfile.Tool: "Tool", contractfile.Prompt: "Prompt", contractfile.Resource: "Resource", contractfile.Template: "Template",
}

func (m *toolModel) build(definitions []*definition) {
	// Entries come first, so that in a list of tools they get the plainest names.
	methods, paths := m.newScope("Handler."), map[string]bool{}
	for _, d := range definitions {
		e := m.nameEntry(d, methods, paths)
		m.entries, paths[e.path] = append(m.entries, e), true
	}
	for _, e := range m.entries {
		switch quoted := strconv.Quote(e.name); e.kind {
		case contractfile.Tool:
			at := place{name: e.stem + "Args", path: e.path + "/input", role: "the arguments of the tool " + quoted, isArguments: true}
			e.input = m.root(e.inputSchema, e.stem, at)
			if e.outputSchema != nil {
				at = place{name: e.stem + "Output", path: e.path + "/output", role: "the output of the tool " + quoted}
				e.output = m.root(e.outputSchema, at.name, at)
			}
		case contractfile.Prompt:
			e.input = m.parameterType(e, "Args", "the arguments of the prompt "+quoted)
		case contractfile.Template:
			e.input = m.parameterType(e, "Vars", "the variables of the template "+strconv.Quote(e.key()))
		}
	}
	if m.isContract {
		m.shareTypes()
	}
}

func (m *toolModel) nameEntry(d *definition, methods *scope, takenPaths map[string]bool) *entry {
	suffix := kindSuffixes[d.kind]
	e := &entry{definition: d, path: d.kind.List() + "/" + step(d.name), stem: exported(m.words(d.name), suffix)}
	if !m.isContract {
		e.stem = m.names.take(e.stem, subject{e.path, d.json}, "", "Args", "Output")
		e.variable, e.method = e.stem, methodName(e.stem)
		return e
	}
	// Resources may share a name, and are then told apart by their URIs.
	byKey := d.kind.List() + "/" + lastStep(d.key())
	if _, renamed := m.settings.Rename[byKey]; d.kind.Key() != "name" && (renamed || takenPaths[e.path]) {
		e.path = byKey
	}
	if renamed, ok := m.settings.renamed(e.path); ok {
		e.stem = renamed
	}
	of := subject{e.path, d.json}
	e.stem = m.names.take(e.stem, of, suffix)
	e.variable, e.method = e.stem+suffix, methodName(e.stem)
	if d.kind != contractfile.Tool {
		e.stem, e.method = e.variable, e.variable
	}
	methods.take(e.method, of, "")
	return e
}

// methodName avoids the names to which go vet ties a signature.
func methodName(name string) string {
	switch name {
	case "GobDecode", "GobEncode", "MarshalJSON", "MarshalXML", "ReadByte", "ReadRune",
		"UnmarshalJSON", "UnmarshalXML", "UnreadByte", "UnreadRune", "WriteByte":
		return name + "_"
	}
	return name
}

// root returns the type of a whole schema.
func (m *toolModel) root(d *document, prefix string, at place) *goType {
	b := newBuilder(m, d, at.path, prefix)
	defer b.nullableNotices() // last, since expanding in another order could change a recursive type
	at.schema, at.isRoot = d.root, true
	allowed := kindAny
	if at.isArguments {
		allowed = kindObject
	}
	t := b.typeOf(b.expand(d.root).only(allowed), at)
	switch {
	case t.form == formRaw && at.isArguments:
		return b.declare(formStruct, at, "")
	case t.named != nil && t.named.scopedPath != "" && t.named.name != at.name:
		alias := b.declare(t.form, at, "")
		alias.named.aliasOf, alias.nullable = t.named.name, t.nullable
		return alias
	case t.form == formRaw || t.form == formCustom || t.named != nil || t.nullable:
		return t
	}
	// With a name it has the codec's methods, which write nil as [] or {}.
	defined := b.declare(formDefined, at, "")
	defined.named.underlying = t
	return defined
}

// parameterType returns the type of a prompt's arguments or a template's variables.
func (m *toolModel) parameterType(e *entry, suffix, role string) *goType {
	t := &namedType{form: formStruct, subject: subject{e.path + "/input", e.json}, role: role, isArguments: true, isPlain: true}
	t.name = m.names.claim(e.stem+suffix, t.subject, "Type")
	text := &goType{form: formString}
	if i := slices.IndexFunc(e.parameters, func(p parameter) bool { return p.name == "" || p.name == "-" || strings.Contains(p.name, ",") }); i >= 0 {
		m.notices.add(e.parameters[i].json.At().String() + ": " + role + " stay a map: no struct tag can hold this name")
		return &goType{form: formMap, elem: text}
	}
	m.types = append(m.types, t)
	fields := m.newScope(t.name + ".")
	for _, p := range e.parameters {
		field := &member{name: p.name, json: p.json, doc: p.json.Find("description").Text(), required: p.required, value: text}
		field.goName = fields.claim(m.fieldName(p.name), subject{t.subject.path + "/" + step(p.name), p.json}, "")
		if custom := m.settings.typeAt(t.subject.path + "/" + step(p.name)); custom != nil {
			field.value = custom
		}
		if p.list {
			field.value = &goType{form: formSlice, elem: field.value}
		}
		t.members = append(t.members, field)
	}
	for _, field := range t.members {
		if field.holder() == byPointer {
			field.addGetter(fields, t.subject.path)
		}
	}
	return &goType{form: formStruct, named: t}
}
