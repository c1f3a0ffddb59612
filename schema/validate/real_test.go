package validate_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/testutil/schemagen"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/schema/validate"
)

type toolList struct {
	Tools []struct{ InputSchema, OutputSchema json.RawMessage }
}

func realLists(t testing.TB) []string {
	lists, _ := filepath.Glob(filepath.Join(testenv.DataDir(t), "contracts", "*.json"))
	return append(lists, filepath.Join(testenv.DataDir(t), "tools", "github-mcp-server.json"))
}

// A call is valid JSON for a schema, which is compiled both ways.
type call struct {
	ours      *validate.Schema
	reference *jsonschema.Schema
	value     []byte
}

func newCalls(t testing.TB, schema []byte, values ...[]byte) (calls []call) {
	document, _ := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:schema", document); err != nil {
		t.Fatal(err)
	}
	ours, reference := compile(t, validate.Limits{}, string(schema)), compiler.MustCompile("urn:schema")
	for _, value := range values {
		calls = append(calls, call{ours, reference, value})
	}
	return calls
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

// BenchmarkSchemaValidate times Validate, and in turn with it jsonschema/v6 with
// its own parser, so that a change in the machine's pace weighs on both.
func BenchmarkSchemaValidate(b *testing.B) {
	b.Run("100 records", func(b *testing.B) { compare(b, newCalls(b, []byte(recordsSchema), records(100))) })
	for _, list := range realLists(b) {
		b.Run(filepath.Base(list), func(b *testing.B) {
			var calls []call
			for _, tool := range readJSON[toolList](b, list).Tools {
				calls = append(calls, newCalls(b, tool.InputSchema, generatedValues(b, tool.InputSchema, 8)...)...)
			}
			compare(b, calls)
		})
	}
}

func compare(b *testing.B, calls []call) {
	each := func(check func(call) error) time.Duration {
		start := time.Now()
		for _, c := range calls {
			if err := check(c); err != nil {
				b.Fatalf("%s: %v", c.value, err)
			}
		}
		return time.Since(start)
	}
	var ours, theirs time.Duration
	for b.Loop() {
		ours += each(func(c call) error { return c.ours.Validate(c.value) })
		theirs += each(func(c call) error {
			value, err := jsonschema.UnmarshalJSON(bytes.NewReader(c.value))
			if err != nil {
				return err
			}
			return c.reference.Validate(value)
		})
	}
	size := 0
	for _, c := range calls {
		size += len(c.value)
	}
	b.ReportMetric(float64(size)/float64(len(calls)), "bytes")
	b.ReportMetric(float64(ours)/float64(b.N*len(calls)), "ns/op")
	b.ReportMetric(float64(theirs)/float64(b.N*len(calls)), "reference-ns/op")
	b.ReportMetric(float64(theirs)/float64(ours), "speed-up")
}
