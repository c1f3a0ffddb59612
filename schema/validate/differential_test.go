package validate_test

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/testutil/schemagen"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/schema/validate"
)

var (
	pairs = flag.Int("pairs", 0, "how many generated pairs of schema and value to try, in place of the default")
	seed  = flag.Uint64("seed", 1, "the seed of the generated pairs")
)

func pairCount() int { return cmp.Or(*pairs, testenv.Size(2400, 12_000)) }

var untimed = validate.Limits{Time: time.Hour}

// padded makes a value large, so that its faults are located by the plan.
func padded(value []byte) []byte { return slices.Concat(value, bytes.Repeat([]byte(" "), 5000)) }

func isLimit(err error) bool {
	_, is := errors.AsType[*validate.LimitError](err)
	return is
}

// agree holds the plan, and Validate on the value both small and large, to a verdict.
func agree(t *testing.T, s *validate.Schema, schema, value []byte, want bool) (small, large error) {
	t.Helper()
	byPlan, err := s.PlanAccepts(value)
	small, large = s.Validate(value), s.Validate(padded(value))
	if err != nil || isLimit(small) || isLimit(large) || byPlan != want || (small == nil) != want || (large == nil) != want {
		t.Fatalf("schema %s\nvalue %s\nvalid: %v; by the plan: %v, %v\nsmall: %v\nlarge: %v", schema, value, want, byPlan, err, small, large)
	}
	return small, large
}

func TestPlanAgreesWithReference(t *testing.T) {
	const valuesPerSchema = 40
	random := schemagen.NewRandom(*seed)
	var schemas, delegating, valid, sameFaults int
	for ; schemas*valuesPerSchema < pairCount(); schemas++ {
		random.Draft = []int{2020, 2020, 2020, 7, 6, 4}[schemas%6]
		document := random.Schema()
		schema := random.Marshal(document)
		reference, err := schemagen.Load(schema)
		if err != nil {
			t.Fatalf("%s: %v", schema, err)
		}
		s := compile(t, untimed, string(schema))
		if s.PlanDelegates() {
			delegating++
		}
		for range valuesPerSchema {
			value := random.Value(document)
			small, large := agree(t, s, schema, random.Marshal(value), reference.Accepts(schemagen.Root, value))
			if small == nil {
				valid++
			} else if reflect.DeepEqual(small, large) {
				sameFaults++
			}
		}
	}
	total := schemas * valuesPerSchema
	t.Logf("%d pairs: %d valid; %d invalid, %d with the same faults when large; %d of %d schemas delegate", total, valid, total-valid, sameFaults, delegating, schemas)
	if valid < total/4 || valid > total*3/4 || delegating > schemas/3 {
		t.Error("the pairs are too one-sided to test the plan")
	}
	// They differ in the order of one place's faults, and in which arm of a union is blamed.
	if sameFaults < (total-valid)*9/10 {
		t.Error("a large value's faults are too often not those of a small one")
	}
}

// FuzzPlan holds the plan to the parser and the reference, on any schema and any bytes.
func FuzzPlan(f *testing.F) {
	random := schemagen.NewRandom(1)
	for i := range 60 {
		random.Draft = []int{2020, 2020, 7, 4}[i%4]
		schema := random.Schema()
		f.Add(random.Marshal(schema), random.Marshal(random.Value(schema)))
	}
	for _, value := range malformed {
		f.Add([]byte(`{"not":{"properties":{"a":{"type":"null"}},"items":false}}`), []byte(value))
	}
	limits := validate.Limits{SchemaBytes: 4 << 10, Steps: 20_000, Time: 200 * time.Millisecond}
	f.Fuzz(func(t *testing.T, schema, value []byte) {
		s, err := limits.Compile(schema)
		if err != nil || len(value) > 4<<10 {
			return
		}
		agreeOnAnyBytes(t, s, schema, value)
	})
}

func agreeOnAnyBytes(t *testing.T, s *validate.Schema, schema, value []byte) {
	byPlan, err := s.PlanAccepts(value)
	small, large := s.Validate(value), s.Validate(padded(value))
	if _, flaw := jsonvalue.Parse(value, 512); flaw != nil {
		if byPlan || small == nil || large == nil {
			t.Fatalf("schema %s\nvalue %q\naccepted, though %v", schema, value, flaw)
		}
		return
	}
	want := s.ReferenceVerdict(value)
	if err != nil || isLimit(small) || isLimit(large) || isLimit(want) {
		return
	}
	if valid := want == nil; byPlan != valid || (small == nil) != valid || (large == nil) != valid {
		t.Fatalf("schema %s\nvalue %q\nreference: %v\nvalid by the plan: %v\nsmall: %v\nlarge: %v", schema, value, want, byPlan, small, large)
	}
}

func TestPlanAgreesOnDamagedText(t *testing.T) {
	const damage = "{}[]:,\"\\ \n01-.eEuatn\x00\x80\xc3\xff"
	random, dice := schemagen.NewRandom(*seed), rand.New(rand.NewPCG(*seed, 0))
	for range pairCount() / 400 {
		document := random.Schema()
		schema := random.Marshal(document)
		s := compile(t, untimed, string(schema))
		for range 200 {
			value := random.Marshal(random.Value(document))
			at := dice.IntN(len(value))
			inserted := []byte{damage[dice.IntN(len(damage))]}[:dice.IntN(2)]
			agreeOnAnyBytes(t, s, schema, slices.Replace(value, at, at+dice.IntN(2), inserted...))
		}
	}
}

var malformed = []string{
	``, ` `, `1 1`, `01`, `-`, `1.`, `.5`, `1e`, `1e+`, `+1`, `tru`, `nul`, `falsy`, `[`, `[1,]`, `[,1]`, `[1 2]`, `[1}`, `{`, `{"a"}`, `{"a":}`,
	`{"a":1,}`, `{a:1}`, `{"a":1]`, `{"kind":"a"`, `"`, `"a`, `"\"`, `"\x"`, `"\u12"`, "\"\n\"", "\"12345678\x1f\"", "\"\xff\"", "\"\xed\xa0\x80 and more\"", "1\x00", "\v1",
	`{"a":1,"a":1}`, `{"z":1,"\u007a":1}`, `{"kind":"a","kind":"a"}`, `[{"z":{"y":1,"x":2,"y":3}}]`, "{\"\xff\":1}", `1e1001`, `[1e-1001]`,
}

func TestMalformedTextFitsNoSchema(t *testing.T) {
	for _, schema := range []string{
		`true`, `{"not":false}`, `{"not":{"type":"null"}}`, `{"if":{"type":"null"},"then":false}`, `{"properties":{"a":{}},"uniqueItems":true,"minLength":0}`,
		`{"anyOf":[{"properties":{"kind":{"const":"a"}}},{"properties":{"kind":{"const":"b"}}}]}`, `{"unevaluatedItems":true}`,
	} {
		s := compile(t, untimed, schema)
		for _, value := range malformed {
			if valid, _ := s.PlanAccepts([]byte(value)); valid || s.Validate([]byte(value)) == nil || s.Validate(padded([]byte(value))) == nil {
				t.Errorf("%s accepts %q", schema, value)
			}
		}
	}
}
