package toolschema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func parse(t *testing.T, text string) any {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestManyPropertiesKeepTheirMeaning(t *testing.T) {
	properties := `"a/b~ %41#é":{"type":"integer"},"self":{"$ref":"#"},"same":{"$ref":"#/properties/p0"}`
	for i := range manySubschemas {
		properties += fmt.Sprintf(`,"p%d":{"type":"string"}`, i)
	}
	for _, closed := range []string{
		`"additionalProperties":false`,
		`"unevaluatedProperties":false`,
		`"additionalProperties":{"$ref":"#/properties/p1"}`,
		`"additionalProperties":false,"$schema":"http://json-schema.org/draft-07/schema#"`,
	} {
		root, subschemas, err := Compile(parse(t, `{`+closed+`,"properties":{`+properties+`}}`), nil)
		if err != nil || len(subschemas) < manySubschemas+4 || len(subschemas) > manySubschemas+5 {
			t.Fatalf("%s: %d subschemas, %v", closed, len(subschemas), err)
		}
		for value, valid := range map[string]bool{
			`{"a/b~ %41#é":1,"self":{"p1":""},"same":""}`: true,
			`{"a/b~ %41#é":""}`:                           false, `{"self":{"p1":1}}`: false, `{"same":1}`: false, `{"other":1}`: false,
		} {
			if err := root.Validate(parse(t, value)); (err == nil) != valid {
				t.Errorf("%s: %s gave %v", closed, value, err)
			}
		}
	}
	if _, _, err := Compile(parse(t, `{"properties":{"bad":{"$ref":"#/$defs/none"},`+properties+`}}`), nil); err == nil {
		t.Error("a dangling reference was accepted")
	}
}

func TestLargeSchemasAreCompiledInnermostFirst(t *testing.T) {
	wide := `{"properties":{"self":{"$ref":"#"}`
	for i := range manySubschemas {
		wide += fmt.Sprintf(`,"p%d":{"type":"string"}`, i)
	}
	wide += `}}`
	const draft7, dangling = `"$schema":"http://json-schema.org/draft-07/schema#",`, `{"$ref":"#/none"}`
	for _, c := range []struct{ member, rest string }{
		{wide, `"$defs":{"unused":` + dangling + `}`},
		{`{"anyOf":[{"type":"null"},{"allOf":[` + wide + `]}]}`, `"type":"object"`},
		{`{"$ref":"#/$defs/a%20b"}`, `"$defs":{"a b":` + wide + `}`},
		{`{"$ref":"#/definitions/d","properties":{"ignored":` + dangling + `}}`, draft7 + `"definitions":{"d":` + wide + `}`},
	} {
		root, subschemas, err := Compile(parse(t, `{"properties":{"a":`+c.member+`},`+c.rest+`}`), nil)
		if err != nil {
			t.Fatalf("%.40s: %v", c.member, err)
		}
		// A single run would have met the member before all that is in it.
		if last := subschemas[len(subschemas)-1]; last != root.Properties["a"] {
			t.Errorf("%.40s: the last to be compiled is %s", c.member, last.Location)
		}
		if root.Validate(parse(t, `{"a":{"self":{"a":{"p1":""}}}}`)) != nil || root.Validate(parse(t, `{"a":{"self":{"a":{"p1":1}}}}`)) == nil {
			t.Errorf("%.40s has lost its meaning", c.member)
		}
	}
}

func TestALargeSchemaBehindTheRootKeepsItsMeaning(t *testing.T) {
	wide := `{"properties":{"self":{"$ref":"#"}`
	for i := range manySubschemas {
		wide += fmt.Sprintf(`,"p%d":{"type":"string"}`, i)
	}
	wide += `}}`
	for _, c := range []struct {
		keywords string
		inParts  bool
	}{
		{`"$ref":"#/$defs/d","$defs":{"d":` + wide + `}`, true},
		{`"allOf":[true,` + wide + `]`, true},
		{`"anyOf":[false,` + wide + `]`, true},
		{`"oneOf":[{"type":"null"},` + wide + `]`, true},
		{`"$ref":"#/allOf/0","allOf":[` + wide + `]`, false},
		{`"$ref":"#d","$defs":{"d":{"$anchor":"d","allOf":[` + wide + `]}}`, false},
	} {
		root, subschemas, err := Compile(parse(t, `{"unevaluatedProperties":false,`+c.keywords+`}`), nil)
		if err != nil {
			t.Fatalf("%.30s: %v", c.keywords, err)
		}
		if last := subschemas[len(subschemas)-1]; c.inParts && last.Properties == nil {
			t.Errorf("%.30s: the last to be compiled is %s", c.keywords, last.Location)
		}
		for value, valid := range map[string]bool{`{"self":{"p1":""}}`: true, `{"self":{"p1":1}}`: false, `{"other":1}`: false} {
			if err := root.Validate(parse(t, value)); (err == nil) != valid {
				t.Errorf("%.30s: %s gave %v", c.keywords, value, err)
			}
		}
	}
}
