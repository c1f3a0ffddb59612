package tools

import (
	"fmt"
	"strings"
	"testing"
)

func toolWith(schema string) []byte {
	return []byte(`[{"name":"a","inputSchema":{"type":"object",` + schema + `}}]`)
}

func TestOldDraftsAndMetaschemas(t *testing.T) {
	for schema, want := range map[string]string{
		`"$schema":"http://json-schema.org/draft-04/schema#","required":["n"],"properties":{"n":{"type":"integer","minimum":0,"exclusiveMinimum":true}}`: "N int64",
		`"required":["s"],"properties":{"s":{"$ref":"https://json-schema.org/draft/2020-12/schema"}}`:                                                    "S json.RawMessage",
	} {
		generated, err := Generate("f", toolWith(schema), "p")
		if err != nil {
			t.Fatalf("%s: %v", schema, err)
		}
		if code := fmt.Sprintf("%s", generated.Files); !strings.Contains(strings.Join(strings.Fields(code), " "), want) {
			t.Errorf("%s: no %q in\n%s", schema, want, code)
		}
	}
}

func TestCostlySchemasAreRefused(t *testing.T) {
	for schema, want := range map[string]string{
		`"pattern":"` + strings.Repeat("a?b?", 200_000) + `"`:      "/0/inputSchema: is past the Pattern limit",
		`"allOf":[` + strings.Repeat("{},", maxSubschemas) + `{}]`: "/0/inputSchema: is past the Subschemas limit",
	} {
		if _, err := Generate("f", toolWith(schema), "p"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %.200v, want %s", schema, err, want)
		}
	}
}

func TestASchemasPatternsShareOneClock(t *testing.T) {
	clock := new(matchClock)
	first, _ := clock.compilePattern("a")
	second, _ := clock.compilePattern("b")
	if !first.MatchString("a") {
		t.Error("no match while there is time")
	}
	clock.used += 2 * maxSearchTime
	if second.MatchString("b") {
		t.Error("a match after the time has run out")
	}
}
