package validate_test

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/schema/validate"
	"github.com/mcpwire/mcpwire/tables"
)

// doubling returns definitions d0 to d40, where d0 applies d40 2^40 times.
func doubling(keyword, last string) string {
	var b strings.Builder
	for i := range 40 {
		fmt.Fprintf(&b, `"d%d":{%q:[{"$ref":"#/$defs/d%d"},{"$ref":"#/$defs/d%[3]d"}]},`, i, keyword, i+1)
	}
	return b.String() + `"d40":` + last
}

func TestWorkIsBounded(t *testing.T) {
	testenv.SkipUnlessFull(t)
	quick := validate.Limits{Steps: 50_000, Time: time.Minute}
	for name, c := range map[string]struct {
		limits        validate.Limits
		schema, value string
	}{
		"anyOf, by default": {validate.Limits{Time: time.Minute}, `{"$ref":"#/$defs/d0","$defs":{` + doubling("anyOf", `{"type":"null"}`) + `}}`, `1`},
		"allOf":             {quick, `{"$ref":"#/$defs/d0","$defs":{` + doubling("allOf", `true`) + `}}`, `1`},
		"propertyNames":     {quick, `{"propertyNames":{"$ref":"#/$defs/d0"},"$defs":{` + doubling("oneOf", `false`) + `}}`, `{"a":1}`},
		"dynamic anchor": {quick, `{"$ref":"urn:inner","$defs":{"hidden":{"$dynamicAnchor":"a","$ref":"#/$defs/d0"},` +
			`"inner":{"$id":"urn:inner","$dynamicRef":"#a","$defs":{"a":{"$dynamicAnchor":"a"}}},` + doubling("allOf", `true`) + `}}`, `1`},
		"by the value's depth": {quick, `{` + draft7 + `"allOf":[{"items":{"$ref":"#"}},{"items":{"$ref":"#"}}]}`, strings.Repeat("[", 60) + strings.Repeat("]", 60)},
		"enum":                 {quick, `{"items":{"enum":[` + strings.Repeat(`"a",`, 9000) + `"b"]}}`, `[` + series(9000, `"c%d"`) + `]`},
	} {
		t.Run(name, func(t *testing.T) {
			wantLimit(t, compile(t, c.limits, c.schema).Validate([]byte(c.value)), "Steps")
		})
	}
}

func TestPatternsAreBounded(t *testing.T) {
	s := compile(t, validate.Limits{Time: 200 * time.Millisecond}, `{"items":{"pattern":"^(?=a)(a|aa|a?a)+\\1$"}}`)
	wantLimit(t, s.Validate([]byte(`["`+strings.Repeat("a", 80)+`!"]`)), "Time")
	// Each of these is quick; the bound is on their sum.
	wantLimit(t, s.Validate([]byte(`[`+strings.Repeat(`"aaaaaaaaaaaaa!",`, 100_000)+`""]`)), "Time")
	if err := s.Validate([]byte(`["aa"]`)); err != nil {
		t.Errorf("after a refusal: %v", err)
	}
}

func TestSizesAreBounded(t *testing.T) {
	for limit, schema := range map[string]string{
		"SchemaBytes": `{"title":"` + strings.Repeat("a", 1<<20) + `"}`,
		"SchemaDepth": strings.Repeat(`{"not":`, 129) + `true` + strings.Repeat(`}`, 129),
		"Subschemas":  `{"allOf":[` + strings.Repeat(`{},`, 10_000) + `{}]}`,
		"Number":      `{"minimum":1e999999999}`,
	} {
		_, err := validate.Compile([]byte(schema))
		wantLimit(t, err, limit)
	}
	s := compile(t, validate.Limits{}, `{"minimum":0,"additionalProperties":{"items":false}}`)
	wantLimit(t, s.Validate([]byte(`1e999999999`)), "Number")
	wantLimit(t, s.Validate([]byte(strings.Repeat("[", 513)+strings.Repeat("]", 513))), "ValueDepth")

	e, _ := errors.AsType[*validate.Error](s.Validate([]byte(`{"` + strings.Repeat("k", 1<<20) + `":[` + strings.Repeat("0,", 999) + `0]}`)))
	if e == nil || len(e.Faults) != 4 || e.Omitted != 996 {
		t.Errorf("a report with long pointers: %.300v", e)
	}
}

// series joins n copies of a format, which is given each index.
func series(n int, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, ",")
}

func list(n int, item string) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestCompilingIsBounded(t *testing.T) {
	for _, c := range []struct{ limit, schema string }{
		{"Pattern", `{"pattern":"` + strings.Repeat("a?b?", 200_000) + `"}`},
		{"Pattern", `{"pattern":"(?i)` + strings.Repeat(`[\\u0000-\\uffff]`, 51) + `"}`},
		{"Pattern", `{"pattern":"(?si:` + strings.Repeat(`\\S.`, 26) + `)"}`},
		{"Pattern", `{"patternProperties":{"` + strings.Repeat("(", 101) + strings.Repeat(")", 101) + `":{}}}`},
		{"Subschemas", `{"properties":{"` + strings.Repeat("x", 100_000) + `":{"allOf":` + list(100, "{}") + `}}}`},
		{"Subschemas", `{"$id":"urn:` + strings.Repeat("x", 100_000) + `","allOf":` + list(100, "{}") + `}`},
		{"Subschemas", `{"$defs":{` + series(1001, `"d%d":{"$id":"urn:%[1]d"}`) + `}}`},
		{"Subschemas", `{"allOf":` + list(10_001, "0") + `}`},
		{"Subschemas", `{"required":` + list(10_001, "0") + `}`},
		{"Subschemas", `{"type":` + list(10_100, `""`) + `}`},
		{"Subschemas", strings.Repeat(`{"not":`, 100) + `{"enum":` + list(30_000, "0") + strings.Repeat(`}`, 101)},
	} {
		_, err := validate.Compile([]byte(c.schema))
		wantLimit(t, err, c.limit)
	}
}

// chain returns a schema that leads through n references, kept under a keyword, to last.
func chain(keyword string, n int, last string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, `"d%d":{"$ref":"#/%s/d%d"},`, i, keyword, i+1)
	}
	return fmt.Sprintf(`{"$ref":"#/%s/d0",%[1]q:{%s"d%d":%s}}`, keyword, &b, n, last)
}

func TestCompilingStopsInTime(t *testing.T) {
	testenv.SkipUnlessFull(t)
	t.Parallel()
	_, err := validate.Compile([]byte(chain("x", 9900, "{}")))
	wantLimit(t, err, "Time")
}

func TestLongChainsDoNotOverflowTheStack(t *testing.T) {
	s := compile(t, validate.Limits{Steps: math.MaxInt, Time: time.Hour}, chain("$defs", 200, `{"items":{"$ref":"#"}}`))
	if err := s.Validate([]byte(`[[[]]]`)); err != nil {
		t.Error(err)
	}
	wantLimit(t, s.Validate([]byte(strings.Repeat("[", 500)+strings.Repeat("]", 500))), "Steps")
}

func TestLongestTimeLimit(t *testing.T) {
	s := compile(t, validate.Limits{Time: math.MaxInt64, Steps: math.MaxInt}, `{"pattern":"^(a|b)+c$"}`)
	if valid, invalid := s.Validate([]byte(`"ababc"`)), s.Validate([]byte(`"ab"`)); valid != nil || invalid == nil || isLimit(invalid) {
		t.Errorf("got %v and %v", valid, invalid)
	}
}

func TestValidValuesAllocateNothing(t *testing.T) {
	for schema, value := range map[string]string{
		recordsSchema: string(records(100)),
		`{"patternProperties":{"^\\p{L}":{"minLength":2,"pattern":"\\n"}}}`:                                                                                     `{"\u00e9":"` + strings.Repeat("é", 40) + `\n","1":{"x":1,"y":[]}}`,
		`{"items":{"oneOf":[{"multipleOf":0.01,"type":"number","maximum":19.99},{"const":{"a":[1]}},{"not":{"type":["number","object"]}}]},"uniqueItems":true}`: `[19.99,1.0,{"a":[1]},[{}],"a"]`,
	} {
		s, data := compile(t, untimed, schema), []byte(value)
		fewest := math.Inf(1)
		for range 20 { // under the race detector, a pool drops some of what it is given
			fewest = min(fewest, testing.AllocsPerRun(1, func() {
				if err := s.Validate(data); err != nil {
					t.Fatal(err)
				}
			}))
		}
		if fewest > 0 {
			t.Errorf("%.80s: %v allocations", schema, fewest)
		}
	}
}

func TestLargeValuesNeedNoTree(t *testing.T) {
	many := strings.Repeat(`{"":{"":{"":0}}},`, 60_000)
	s := compile(t, untimed, `{"properties":{"n":{"type":"string"},"x":{"anyOf":[{"type":"null"},{"type":"array","items":{"type":"object"}}]}},"required":["n"]}`)
	for value, want := range map[string]string{
		`{"n":"a","x":[` + many + `{}]}`: ``,
		`{"x":[` + many + `7]}`:          `/n is required but missing; /x/60000 must be an object, not the number 7`,
		`{"n":[` + many + `7]}`:          `/n must be a string, not an array`,
	} {
		data := []byte(value)
		var err error
		if size := allocated(func() { err = s.Validate(data) }); text(err) != want || size > uint64(len(data)) {
			t.Errorf("%.20s: allocated %d bytes, and got %v", value, size, err)
		}
	}
	wantLimit(t, compile(t, untimed, `{"unevaluatedItems":true}`).Validate([]byte(`[`+many+many+`7]`)), "Steps")
}

func TestATagThatComesLastIsReadFirst(t *testing.T) {
	s := compile(t, untimed, `{"oneOf":[`+series(4, `{"properties":{"child":{"$ref":"#"},"type":{"const":"t%d"}}}`)+`]}`)
	if err := s.Validate([]byte(strings.Repeat(`{"child":`, 100) + `{"type":"t0"}` + strings.Repeat(`,"type":"t3"}`, 100))); err != nil {
		t.Error(err)
	}
}

func TestReportsAreBounded(t *testing.T) {
	frame := validate.Frame{
		Revision: eras.V20251125, Sender: tables.Server,
		Request: []byte(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"t"}}`),
		Data:    []byte(`{"jsonrpc":"2.0","id":2,"result":{"content":` + list(45_000, "{}") + `}}`),
	}
	for name, err := range map[string]error{
		"frame":         validate.New(nil).Frame(frame),
		"const":         compile(t, untimed, `{"items":{"const":`+list(100_000, "0")+`}}`).Validate([]byte(list(45_000, "0"))),
		"nullable enum": compile(t, untimed, `{"items":{"anyOf":[{"enum":[`+series(250, `"c%d"`)+`]},{"type":"null"}]}}`).Validate([]byte(list(45_000, "0"))),
	} {
		if e, _ := errors.AsType[*validate.Error](err); e == nil || len(e.Faults) != 1000 || e.Omitted < 44_000 || !strings.Contains(e.Faults[0].Pointer, "/0") {
			t.Errorf("%s: got %.200v", name, err)
		}
	}
	faults, err := validate.Tools(eras.Latest(), []byte(list(45_000, "{}")))
	if err != nil || len(faults) > 10_010 || !strings.Contains(faults[len(faults)-1].Message, "was not checked") {
		t.Errorf("a list of bad tools: %d faults, and %v", len(faults), err)
	}
}
