package model_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// build makes a model of one revision for each text of definitions.
func build(t *testing.T, typeFacts string, definitions ...string) (*model.Model, error) {
	t.Helper()
	files := fstest.MapFS{"facts.json": {Data: []byte(`{"version":1,"modernSince":"2030-01-01","types":{` + typeFacts + `}}`)}}
	for i, defs := range definitions {
		defs = strings.ReplaceAll(defs, `"@`, `"#/$defs/`)
		name := []string{"2030-01-01.json", "2031-01-01.json"}[i]
		files[name] = &fstest.MapFile{Data: []byte(`{"$schema":"https://json-schema.org/draft/2020-12/schema","$defs":{` + defs + `}}`)}
	}
	in, err := load.Dir(files, "in")
	if err != nil {
		t.Fatal(err)
	}
	return model.Build(in)
}

func object(members string, required ...string) string {
	text := `{"type":"object","properties":{` + members + `}`
	if required != nil {
		text += `,"required":["` + strings.Join(required, `","`) + `"]`
	}
	return text + "}"
}

const text = `{"type":"string"}`

func TestLaterRevisionNamesWhatAnEarlierOneInlines(t *testing.T) {
	m, err := build(t, "",
		`"Box":`+object(`"lid":`+object(`"colour":`+text, "colour"), "lid"),
		`"Box":`+object(`"lid":{"$ref":"@Cover"},"label":`+text, "lid", "label")+`,"Cover":`+object(`"colour":`+text))
	if err != nil {
		t.Fatal(err)
	}
	lid, label, colour := m.Type("Box").Member("lid"), m.Type("Box").Member("label"), m.Type("Cover").Member("colour")
	if lid.Expr.Name != "Cover" || !lid.Plain || m.Type("Cover").Revs != 0b11 {
		t.Errorf("lid is %+v", lid)
	}
	if label.Plain || label.Revs != 0b10 || colour.Plain || colour.Required != 0b01 {
		t.Errorf("label is %+v, and colour is %+v", label, colour)
	}
}

func TestRefusals(t *testing.T) {
	a, b := `"A":`+object(`"a":`+text, "a"), `"B":`+object(`"b":`+text, "b")
	for _, c := range []struct {
		facts       string
		definitions []string
		want        []string
	}{
		{"", []string{a + "," + b + `,"U":{"anyOf":[{"$ref":"@A"},{"$ref":"@B"}]}`},
			[]string{"2030-01-01.json", "/$defs/U", "the arms A, B of U cannot be told apart"}},
		{"", []string{`"A":` + object(`"user_name":`+text+`,"userName":`+text)},
			[]string{"/$defs/A", "the Go name UserName is wanted by both A.userName and A.user_name"}},
		{"", []string{`"A":` + object(`"b":`+object(`"x":`+text)) + `,"AB":` + object(`"y":`+text)},
			[]string{"the name AB is taken by a different shape"}},
		{"", []string{a, `"A":` + object(`"a":{"type":"boolean"}`)},
			[]string{"2031-01-01.json", "A.a has one type at 2030-01-01 and another at 2031-01-01"}},
		{`"essential":["A.z"]`, []string{a}, []string{"facts.json", "/types/essential/0", `"A.z" in types.essential matches nothing`}},
		{"", []string{`"A":{"type":"object","if":{"minimum":1},"then":{"required":["b"]}}`}, []string{"/$defs/A", `"if" and "then" are understood only as`}},
		{"", []string{`"A":{"type":"object","properties":{"a":` + text + `},"if":{"properties":{"a":{"const":"x"}}},"then":{"required":["b"]}}`},
			[]string{"/$defs/A", `"if" looks at A.a, which must be a required enum with the value "x"`}},
		{`"defaults":{"A.a":3}`, []string{a}, []string{"facts.json", "the default 3 is not a value of A.a"}},
	} {
		_, err := build(t, c.facts, c.definitions...)
		for _, want := range c.want {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v\nwant %s", err, want)
			}
		}
	}
}

func TestNames(t *testing.T) {
	n := model.Namer{Initialisms: map[string]string{"ttl": "TTL", "id": "ID"}}
	for member, want := range map[string]string{"ttlMs": "TTLMs", "_meta": "Meta", "$schema": "Schema", "com.example/trace-id": "TraceID"} {
		if got := n.Field(member); got != want {
			t.Errorf("Field(%q) = %s, want %s", member, got, want)
		}
	}
	if got := model.Unexport("URLForm"); got != "urlForm" {
		t.Errorf("got %s", got)
	}
}
