package load

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const (
	flat      = "2025-11-25.json"
	published = "2025-11-25/schema.json"
	oldDraft  = `"$schema":"http://json-schema.org/draft-07/schema#"`
)

type files map[string]string

// load reads the files, with a sound facts file unless they hold one.
func (f files) load() (*Inputs, error) {
	fsys := fstest.MapFS{factsFile: {Data: []byte(`{"version":1,"modernSince":"2026-07-28"}`)}}
	for name, content := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return Dir(fsys, "in")
}

// defining puts the definitions on line 2 of a schema.
func defining(definitions string) files { return files{flat: "{\"$defs\":{\n" + definitions + "}}"} }

func withFacts(facts string) files { return files{flat: `{"$defs":{}}`, factsFile: facts} }

func errataOf(edits string) string {
	return "{\"version\":1,\"errata\":[{\"id\":\"E1\",\"why\":\"w\",\"edits\":[\n" + edits + "]}]}"
}

func withEdits(edits string) files {
	return files{published: `{"$defs":{"A":{"type":"string"}}}`, errataFile: errataOf(edits)}
}

func TestRejects(t *testing.T) {
	const inFlat, inEdit = "in/2025-11-25.json:", "/errata/0/edits/0"
	for _, c := range []struct {
		in   files
		want string
	}{
		{files{}, "in: no schemas here: want YYYY-MM-DD.json or YYYY-MM-DD/schema.json"},
		{files{flat: "{}", published: "{}"}, "in: both 2025-11-25/schema.json and 2025-11-25.json describe 2025-11-25"},
		{files{"2025-11-25/notes.txt": "", errataFile: `{"version":1}`}, "read in/2025-11-25/schema.json: file does not exist"},

		{files{flat: ""}, inFlat + "1:1: the file is empty, and should hold JSON"},
		{files{flat: "{\r\n\"é\":1,}"}, inFlat + "2:7: invalid character '}' looking for beginning of object key string"},
		{files{flat: "{} {}"}, inFlat + "1:4: invalid character '{' after top-level value"},
		{files{flat: "{\"a\xff\":1}"}, inFlat + "1:4: invalid UTF-8"},
		{files{flat: "\xff\xfe{"}, inFlat + "1:1: invalid character…looking for beginning of value"},
		{files{flat: strings.Repeat("[", 1e6)}, inFlat + "1:10001: …exceeded max depth"},
		{files{flat: strings.Repeat("[", 300) + strings.Repeat("]", 300)}, inFlat + "1:257: nested more than 256 deep"},
		{defining("\"a/b\":{},\n \"a/b\":{}"), inFlat + "3:2: /$defs/a~1b: duplicate member; the first is on line 2"},

		{files{flat: "[]"}, inFlat + "1:1: want an object, found an array"},
		{files{flat: "{}"}, inFlat + "1:1: /$defs: missing; the schema has no definitions"},
		{files{flat: `{"$schema":"x"}`}, inFlat + `1:2: /$schema: want https://json-schema.org/draft/2020-12/schema or http://json-schema.org/draft-07/schema, found "x"`},
		{files{flat: `{"$defs":{},"type":"object"}`}, inFlat + `1:13: /type: keyword "type" is not supported outside a definition`},
		{defining(`"A":{"multipleOf":2}`), inFlat + `2:6: /$defs/A/multipleOf: the generator does not understand the keyword "multipleOf"; remove it, and check the rule in your own code`},
		{defining(`"A":{"required":"x"}`), inFlat + "2:6: /$defs/A/required: not valid JSON Schema: got string, want array"},
		{defining(`"A":{"type":"text"}`), inFlat + "2:6: /$defs/A/type: not valid JSON Schema: value must be one of 'array', 'boolean', 'integer', 'null', 'number', 'object', 'string'"},
		{defining(`"Tool":{},"A":{"$ref":"#/$defs/Tol"}`), inFlat + `2:16: /$defs/A/$ref: dangling reference: no definition is named "Tol" (did you mean "Tool"?)`},
		{defining(`"A":{"$ref":"other.json#/$defs/A"}`), inFlat + `2:6: /$defs/A/$ref: remote reference "other.json#/$defs/A": a schema must be self-contained`},
		{defining(`"A":{"$ref":"#/$defs/A/items"}`), inFlat + `2:6: /$defs/A/$ref: reference "#/$defs/A/items" is not of the form #/$defs/Name`},
		{defining(`"A":{"$ref":"#/$defs/B"},"B":{"anyOf":[{"$ref":"#/$defs/A"}]}`), inFlat + "2:40: /$defs/B/anyOf/0: circular definition: A -> B -> A"},
		{files{flat: "{" + oldDraft + `,"definitions":{"A":{"items":[{}]}}}`}, inFlat + "1:74: /definitions/A/items: want an object, found an array"},
		{files{flat: "{" + oldDraft + `,"definitions":{"A":{"type":"null","$ref": "#/definitions/A"}}}`}, inFlat + `1:74: /definitions/A/type: draft-07 ignores "type" beside $ref; put both in an allOf`},

		{withFacts(`{"version":2,"new":1}`), "in/facts.json:1:2: /version: want 1, the only version of this format that this mcpwire reads"},
		{withFacts(`{"version":1}`), `in/facts.json:1:1: /modernSince: want a revision (YYYY-MM-DD), found ""`},
		{withFacts(`{"version":1,"types":{"Renames":{}}}`), `in/facts.json:1:23: /types/Renames: unknown key "Renames" (did you mean "renames"?)`},
		{withFacts(`{"version":1,"types":{"raw":["A",7]}}`), "in/facts.json:1:34: /types/raw/1: want string, found number"},
		{withFacts(`{"version":1,"types":{"raw":[null]}}`), "in/facts.json:1:30: /types/raw/0: want string, found null"},
		{withFacts(`{"version":1,"types":{"raw":"A"}}`), "in/facts.json:1:23: /types/raw: want an array, found a string"},

		{withEdits(""), `in/errata.json:1:24: /errata/0: an erratum needs "id", "why" and "edits"`},
		{withEdits(`{"at":["/A"],"add":1,"remove":true}`), "in/errata.json:2:1: " + inEdit + `: an edit needs "at" and exactly one of "replace", "add" and "remove"`},
		{withEdits(`{"since":"25-11","at":["/A"],"add":1}`), "in/errata.json:2:2: " + inEdit + `/since: want a revision (YYYY-MM-DD), found "25-11"`},
		{withEdits(`{"until":"2024-11-05","since":"2025-11-25","at":["/A"],"add":1}`), "in/errata.json:2:2: " + inEdit + "/until: 2024-11-05 is before 2025-11-25, so the edit applies nowhere"},
		{withEdits(`{"at":["/A/type"],"add":"null"}`), "in/errata.json:2:8: " + inEdit + "/at/0: erratum E1 changes nothing at /A/type in 2025-11-25"},
		{withEdits(`{"at":["/A/type"],"replace":"string"}`), "in/errata.json:2:8: " + inEdit + "/at/0: erratum E1 changes nothing at /A/type in 2025-11-25"},
		{withEdits(`{"at":["/B*/type"],"remove":true}`), "in/errata.json:2:8: " + inEdit + "/at/0: erratum E1 changes nothing at /B*/type in 2025-11-25"},
		{withEdits(`{"at":["/A"],"replace":{"else":{}}}`), "in/errata.json:2:25: " + inEdit + `/replace/else: the generator does not understand the keyword "else"; remove it, and check the rule in your own code`},
	} {
		// An ellipsis stands for words of encoding/json that differ between releases of Go.
		want := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(c.want), "…", ".*") + "$")
		if _, err := c.in.load(); !want.MatchString(fmt.Sprint(err)) {
			t.Errorf("\n got %v\nwant %s", err, c.want)
		}
	}
}

func (f files) definitions(t *testing.T) map[string]*Schema {
	t.Helper()
	inputs, err := f.load()
	if err != nil {
		t.Fatal(err)
	}
	if len(inputs.Documents) != 1 {
		t.Fatalf("read %d documents, want 1", len(inputs.Documents))
	}
	return inputs.Documents[0].Definitions
}

func TestErrata(t *testing.T) {
	got := files{
		"draft/schema.json": "never read",
		published: "{" + oldDraft + `,"definitions":{
			"AResult":{"properties":{},"required":["x","y"]},"BResult":{"properties":{}},"CResult":{"properties":{}},"DResult":{"$ref":"#/definitions/AResult"}}}`,
		errataFile: errataOf(`
			{"at":["/*Result/properties/id"],"except":["CResult"],"add":{"$ref":"#/$defs/ID"}},
			{"at":["/ID"],"add":{"type":"string"}},
			{"at":["/DResult/not"],"add":true},
			{"since":"2025-11-25","until":"2025-11-25","at":["/BResult/properties/id/$ref"],"replace":"#/$defs/CResult"},
			{"at":["/AResult/required/0"],"remove":true},
			{"at":["/AResult/required/-"],"add":"id"},
			{"until":"2025-06-18","at":["/ID"],"remove":true},
			{"since":"2026-07-28","at":["/ID"],"remove":true}`),
	}.definitions(t)
	want := map[string]*Schema{
		"AResult": {Properties: map[string]*Schema{"id": {Ref: "ID"}}, Required: []string{"y", "id"}},
		"BResult": {Properties: map[string]*Schema{"id": {Ref: "CResult"}}},
		"CResult": {Properties: map[string]*Schema{}},
		"DResult": {Ref: "AResult", Not: &Schema{}},
		"ID":      {Types: []string{"string"}},
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreTypes(Pos{})); diff != "" {
		t.Error(diff)
	}
}

func TestUnseenRevisionMayHaveMendedAFault(t *testing.T) {
	got := files{
		"2099-01-01/schema.json": `{"$defs":{"A":{"type":"integer"}}}`,
		errataFile:               errataOf(`{"at":["/Gone/type","/A/type"],"replace":"number"}`),
	}.definitions(t)
	if diff := cmp.Diff([]string{"number"}, got["A"].Types); diff != "" {
		t.Error(diff)
	}
}

func TestSavedFormsReadAlike(t *testing.T) {
	const clean = "{\"$defs\":{\n\"A\":{\"description\":\"é\",\"title\":\"t\",\n\"items\":false,\"not\":{\"const\":1.0}}}}"
	at := func(line, column int, pointer string) Pos {
		return Pos{File: "in/" + flat, Line: line, Column: column, Pointer: "/$defs/A" + pointer}
	}
	want := map[string]*Schema{"A": {
		Pos: at(2, 1, ""), Description: "é",
		Items: &Schema{Pos: at(3, 1, "/items"), Never: true},
		Not:   &Schema{Pos: at(3, 15, "/not"), Const: []byte("1.0")},
	}}
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, saved := range []string{clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), string(wide)} {
		if diff := cmp.Diff(want, files{flat: saved}.definitions(t)); diff != "" {
			t.Errorf("%q:\n%s", saved, diff)
		}
	}
}

func ExampleFacts_At() {
	inputs, err := withFacts(`{"version": 1, "modernSince": "2026-07-28",
		"types": {"raw": ["JSONValue"]}}`).load()
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(inputs.Facts.At("types", "raw", "0").Errorf("matches nothing"))
	fmt.Println(inputs.Facts.At("types", "names", "Tool.icon").Errorf("add a name here"))
	// Output:
	// in/facts.json:2:21: /types/raw/0: matches nothing
	// in/facts.json:2:3: /types/names/Tool.icon: add a name here
}
