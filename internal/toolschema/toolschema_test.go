package toolschema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func TestManyPropertiesKeepTheirMeaning(t *testing.T) {
	parse := func(text string) any {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	properties := `"a/b~ %41#é":{"type":"integer"},"self":{"$ref":"#"},"same":{"$ref":"#/properties/p0"}`
	for i := range manyProperties {
		properties += fmt.Sprintf(`,"p%d":{"type":"string"}`, i)
	}
	for _, closed := range []string{
		`"additionalProperties":false`,
		`"unevaluatedProperties":false`,
		`"additionalProperties":{"$ref":"#/properties/p1"}`,
		`"additionalProperties":false,"$schema":"http://json-schema.org/draft-07/schema#"`,
	} {
		root, subschemas, err := Compile(parse(`{`+closed+`,"properties":{`+properties+`}}`), nil)
		if err != nil || len(subschemas) < manyProperties+4 || len(subschemas) > manyProperties+5 {
			t.Fatalf("%s: %d subschemas, %v", closed, len(subschemas), err)
		}
		for value, valid := range map[string]bool{
			`{"a/b~ %41#é":1,"self":{"p1":""},"same":""}`: true,
			`{"a/b~ %41#é":""}`:                           false, `{"self":{"p1":1}}`: false, `{"same":1}`: false, `{"other":1}`: false,
		} {
			if err := root.Validate(parse(value)); (err == nil) != valid {
				t.Errorf("%s: %s gave %v", closed, value, err)
			}
		}
	}
	if _, _, err := Compile(parse(`{"properties":{"bad":{"$ref":"#/$defs/none"},`+properties+`}}`), nil); err == nil {
		t.Error("a dangling reference was accepted")
	}
}
