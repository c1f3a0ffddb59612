package validate_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/internal/testutil/schemagen"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
)

type toolList struct {
	Tools []struct{ InputSchema, OutputSchema json.RawMessage }
}

func realLists(t testing.TB) []string {
	lists, _ := filepath.Glob(filepath.Join(testenv.DataDir(t), "contracts", "*.json"))
	return append(lists, filepath.Join(testenv.DataDir(t), "tools", "github-mcp-server.json"))
}

func generatedValues(t testing.TB, schema []byte, count int) (values [][]byte) {
	document, err := schemagen.Load(schema)
	if err != nil {
		t.Fatal(err)
	}
	for g := document.Generator(1); len(values) < count; {
		value, err := g.Value(schemagen.Root)
		if err != nil {
			t.Fatal(err)
		}
		data, _ := json.Marshal(value)
		values = append(values, data)
	}
	return values
}

func TestPlanDecidesRealSchemas(t *testing.T) {
	var schemas, alone int
	for _, list := range realLists(t) {
		for _, tool := range readJSON[toolList](t, list).Tools {
			for _, schema := range []json.RawMessage{tool.InputSchema, tool.OutputSchema} {
				if schema == nil {
					continue
				}
				s := compile(t, untimed, string(schema))
				for _, value := range generatedValues(t, schema, 2) {
					agree(t, s, schema, value, true)
				}
				if schemas++; !s.PlanDelegates() {
					alone++
				}
			}
		}
	}
	t.Logf("the plan alone decides %d of %d schemas", alone, schemas)
	if alone*100 < schemas*95 {
		t.Error("that is under 95%")
	}
}

const recordsSchema = `{"type":"object","required":["records"],"additionalProperties":false,"properties":{"records":{"type":"array","items":{"$ref":"#/$defs/r"}}},
	"$defs":{"r":{"type":"object","required":["id","title","state","score","tags"],"additionalProperties":false,"properties":{
		"id":{"type":"integer","minimum":1},"title":{"type":"string","maxLength":200},"state":{"enum":["open","closed"]},
		"score":{"type":"number"},"tags":{"type":"array","items":{"type":"string"}}}}}}`

func records(count int) []byte {
	var list []string
	for i := range count {
		list = append(list, fmt.Sprintf(`{"id":%d,"title":"The report on the quarter that ended in the spring, part %[1]d","state":"open","score":0.%[1]d,"tags":["finance","draft"]}`, i+1))
	}
	return []byte(`{"records":[` + strings.Join(list, ",") + `]}`)
}
