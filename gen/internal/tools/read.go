package tools

import (
	"errors"

	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/contractfile"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/internal/sets/urikey"
	"github.com/mcpwire/mcpwire/internal/sets/uritemplate"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

// A definition is one checked entry of a contract.
type definition struct {
	kind                      contractfile.Kind
	name                      string
	json                      jsonfile.Value
	inputSchema, outputSchema *document   // a tool's; the second may be nil
	parameters                []parameter // a prompt's arguments, or a template's variables
}

// key is that by which a client asks for the entry.
func (d *definition) key() string { return d.json.Find(d.kind.Key()).Text() }

type parameter struct {
	name           string
	json           jsonfile.Value
	required, list bool
}

// read returns the sound entries that the settings select, and the faults of the others.
func (m *toolModel) read(f *contractfile.File) (definitions []*definition, faults []error) {
	kinds := contractfile.Kinds()
	if !m.isContract {
		kinds = []contractfile.Kind{contractfile.Tool}
		if !f.Lists[contractfile.Tool].Exists() {
			return nil, []error{f.Root.At().Errorf(`want an array of tools, {"tools": [...]}, or a response whose result is that; -contract takes any list`)}
		}
	}
	if f.NextCursor.Exists() {
		m.notices.add(f.NextCursor.At().String() + ": the list has more pages, whose entries are not generated; `mcpwire probe -contract` saves them all")
	}
	for _, kind := range kinds {
		f.Lists[kind] = f.Lists[kind].Map(func(entry jsonfile.Value) jsonfile.Value {
			if m.settings.selects(kind.List(), entry.Find("name").Text(), entry.Find(kind.Key()).Text()) {
				return entry
			}
			return jsonfile.Value{}
		})
		sound, more := readList(f, kind)
		definitions, faults = append(definitions, sound...), append(faults, more...)
	}
	return definitions, faults
}

func readList(f *contractfile.File, kind contractfile.Kind) (definitions []*definition, faults []error) {
	if len(f.Entries(kind)) == 0 {
		return nil, nil
	}
	rules, err := entryRules()
	if err != nil {
		return nil, []error{err}
	}
	faults = f.CheckKeys(kind)
	seen := map[string]jsonfile.Value{}
	for _, entry := range f.Entries(kind) {
		key := entry.Find(kind.Key())
		if key.Kind() != jsonfile.String {
			continue // CheckKeys has said so
		}
		d := &definition{kind: kind, name: entry.Find("name").Text(), json: entry}
		own := append(checkEntry(kind, entry, rules[kind]), d.readDetails()...)
		same := key.Text()
		if kind == contractfile.Resource {
			same = urikey.Of(same)
		}
		first, repeated := seen[same]
		switch {
		case repeated && first.Text() != key.Text():
			own = append(own, key.At().Errorf("another spelling of the URI on line %d; skip one of them", first.At().Line))
		case !repeated:
			seen[same] = key
		}
		if own == nil && !repeated {
			definitions = append(definitions, d)
		}
		faults = append(faults, own...)
	}
	return definitions, faults
}

// readDetails checks what the protocol's schema cannot, but a set will.
func (d *definition) readDetails() (faults []error) {
	switch d.kind {
	case contractfile.Tool:
		return d.readSchemas()
	case contractfile.Prompt:
		return d.readArguments()
	case contractfile.Template:
		return d.readVariables()
	}
	if size := d.json.Find("size"); size.Kind() == jsonfile.Number {
		if n := rawjson.ParseDecimal(string(size.Source())); n.IsInteger() {
			if _, fits := n.Int64(); !fits {
				faults = append(faults, size.At().Errorf("does not fit in 64 bits; correct it, or leave it out"))
			}
		}
	}
	return faults
}

func (d *definition) readSchemas() (faults []error) {
	if input := d.json.Find("inputSchema"); input.Kind() == jsonfile.Object {
		d.inputSchema, faults = compile(input)
		if faults == nil {
			faults = checkHeaders(input)
		}
	}
	if output := d.json.Find("outputSchema"); output.Kind() == jsonfile.Object {
		compiled, more := compile(output)
		d.outputSchema, faults = compiled, append(faults, more...)
	}
	return faults
}

// checkHeaders refuses a tool that an HTTP client would have to drop.
func checkHeaders(input jsonfile.Value) (faults []error) {
	_, err := headers.Compile(input.Source())
	if broken, ok := errors.AsType[*headers.AnnotationError](err); ok {
		for _, fault := range broken.Faults {
			faults = append(faults, input.At(jsonptr.Split(fault.Pointer)...).Errorf("%s", fault.Message))
		}
	} else if err != nil {
		faults = append(faults, input.At().Errorf("%w", err))
	}
	return faults
}

func (d *definition) readArguments() (faults []error) {
	lines := map[string]int{}
	for _, argument := range d.json.Find("arguments").Children() {
		name := argument.Find("name").Text()
		if first, taken := lines[name]; taken {
			faults = append(faults, argument.At("name").Errorf("a second argument named %s; the first is on line %d", peertext.Quote(name), first))
		}
		lines[name] = argument.At().Line
		d.parameters = append(d.parameters, parameter{name: name, json: argument, required: argument.Find("required").IsTrue()})
	}
	return faults
}

func (d *definition) readVariables() []error {
	text := d.json.Find("uriTemplate")
	template, err := uritemplate.Parse(text.Text())
	if err != nil {
		return []error{text.At().Errorf("not a URI template as in RFC 6570: %w", err)}
	}
	for _, v := range template.Variables() {
		d.parameters = append(d.parameters, parameter{name: v.Name, json: text, required: !v.Optional && !v.List, list: v.List})
	}
	return nil
}
