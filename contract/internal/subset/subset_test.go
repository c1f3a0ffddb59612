package subset

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/internal/toolschema"
)

func ExampleCompare() {
	writer, _ := Compile([]byte(`{"type": "integer", "maximum": 10}`))
	reader, _ := Compile([]byte(`{"type": "number", "exclusiveMaximum": 10}`))
	for _, b := range Compare(writer, reader, new(Budget)).Breaks {
		fmt.Printf("%s refuses %s\n", b.Pointer, b.Witness)
	}
	// Output: /exclusiveMaximum refuses 10
}

// outcome is "safe", or each break as its pointer and witness, and then any doubt.
// All of it is written with single quotes.
func outcome(writer, reader string) string {
	return outcomeWithin(new(Budget), writer, reader)
}

func outcomeWithin(budget *Budget, writer, reader string) string {
	r := Compare(must(Compile([]byte(strings.ReplaceAll(writer, "'", `"`)))), must(Compile([]byte(strings.ReplaceAll(reader, "'", `"`)))), budget)
	var parts []string
	for _, b := range r.Breaks {
		parts = append(parts, b.Pointer+" "+strings.ReplaceAll(string(b.Witness), `"`, "'"))
	}
	if r.Doubt != "" {
		parts = append(parts, "undecided: "+strings.ReplaceAll(r.Doubt, `"`, "'"))
	}
	if parts == nil {
		return "safe"
	}
	return strings.Join(parts, "; ")
}

func TestCompare(t *testing.T) {
	object := func(properties, more string) string {
		return `{'type':'object','properties':{` + properties + `}` + more + `}`
	}
	tagged := func(tag, more string) string { return object(`'k':{'const':'`+tag+`'}`+more, `,'required':['k']`) }
	text := func(pattern string) string { return `{'type':'string','pattern':'` + pattern + `'}` }
	tree := func(leaf string) string {
		return object(`'v':`+leaf+`,'kids':{'type':'array','items':{'$ref':'#'}}`, "")
	}
	const closed = `,'additionalProperties':false`
	for _, c := range [][3]string{
		// Numbers
		{`{'type':'integer','exclusiveMinimum':0.5,'maximum':3}`, `{'enum':[1,2.0,3]}`, "safe"},
		{`{'type':'integer','minimum':1,'maximum':4}`, `{'enum':[1,2,4]}`, "/enum 3"},
		{`{'type':'number','multipleOf':2}`, `{'type':'integer'}`, "safe"},
		{`{'type':'integer','allOf':[{'multipleOf':4},{'multipleOf':6}]}`, `{'multipleOf':12}`, "safe"},
		{`{'type':'number','minimum':0.1,'maximum':0.1001}`, `{'exclusiveMaximum':0.1001}`, "/exclusiveMaximum 0.1001"},
		{`{'type':'integer','maximum':9007199254740993}`, `{'maximum':9007199254740992}`, "/maximum 9007199254740993"},
		{`{'type':'number'}`, `{'anyOf':[{'maximum':0},{'exclusiveMinimum':0}]}`, "safe"},
		// Strings
		{text(`^[a-z]+$`), text(`^\\w*$`), "safe"},
		{text(`^\\d{3}$`), `{'minLength':3,'maxLength':3}`, "safe"},
		{text(`^(on|off)$`), `{'enum':['off','on']}`, "safe"},
		{text(`^[a-f]{2}-\\d+$`), text(`^[a-e]{2}-\\d+$`), "/pattern 'af-0'"},
		{text(`^(?!x)[x-z]@q$`), `{'maxLength':2}`, "/maxLength 'y@q'"},
		{text(`^(?=.*[A-Z])(?=.*\\d).{6,}$`), text(`^(?=.*\\d).{4,}$`), "safe"},
		{text(`^(?=.*[A-Z])(?=.*\\d).{4,}$`), text(`^(?=.*[A-Z])(?=.*\\d)(?!a).{5,}$`), "/pattern 'aa0A'"},
		{text(`^(?=a)a$|^b$`), text(`^a`), "/pattern 'b'"},
		{text(`^x\\d{1,5}$`), text(`^x(?!0)\\d{1,4}$`), "/pattern 'x0'"},
		{text(`^x1{1,5}$`), text(`^x(?!0)\\d{1,4}$`), "/pattern 'x11111'"},
		{text(`^x(?=a)a$`), text(`^x(?!b)a$`), "undecided: the pattern '^x(?!b)a$' has features that are not compared"},
		{`{'type':'string','format':'uri'}`, `{'type':'string','format':'date'}`, "safe"},
		// Arrays
		{`{'type':'array','items':{'type':'boolean'},'uniqueItems':true}`, `{'maxItems':2}`, "safe"},
		{`{'type':'array','items':{'type':'integer'}}`, `{'uniqueItems':true}`, "/uniqueItems [0,0]"},
		{`{'type':'array','prefixItems':[{'const':1}],'items':false}`, `{'$schema':'http://json-schema.org/draft-07/schema#','items':[{'const':1}],'maxItems':1}`, "safe"},
		{`{'type':'array','items':{'enum':[1,2]}}`, `{'anyOf':[{'items':{'const':1}},{'items':{'const':2}}]}`, "/anyOf [2,1]"},
		{`{'type':'array','contains':{'const':1}}`, `{'minItems':1}`, "safe"},
		{`{'type':'array','items':{'const':1}}`, `{'contains':{'const':1},'maxContains':5,'minContains':0}`, "undecided: 'maxContains' is not compared"},
		// Members that are declared, and those that are not
		{object(`'a':{}`, ""), object(`'a':{}`, closed), "safe"},
		{object(`'a':{}`, `,'additionalProperties':true`), object(`'a':{},'b':{'type':'null'}`, ""), "safe"},
		{object(`'a':{}`, `,'additionalProperties':{}`), object(`'a':{}`, closed), "/additionalProperties {'b':'a'}"},
		{`{'type':'object'}`, object(`'a':{'type':'null'}`, closed), "safe"},
		{object(`'m':{'type':'object'}`, ""), object(`'m':{'additionalProperties':{'type':'string'}}`, ""), "/properties/m/additionalProperties/type {'m':{'a':0}}"},
		{object(`'m':{'type':'object','additionalProperties':true}`, ""), object(`'m':`+object(`'x':{'type':'integer'}`, ""), ""), "/properties/m/properties/x/type {'m':{'x':'a'}}"},
		{object("", `,'additionalProperties':{'type':'null'}`), object(`'z':{'type':'string'}`, ""), "/properties/z/type {'z':null}"},
		{object("", `,'patternProperties':{'^x-':{'type':'null'}}`), `{'propertyNames':{'maxLength':3}}`, "/propertyNames {'x-aa':null}"},
		{object(`'a':{},'b':{}`, ""), `{'maxProperties':2}`, "safe"},
		{object(`'a':{},'b':{}`, ""), `{'dependentRequired':{'a':['b']}}`, "/dependentRequired/a {'a':'a'}"},
		{object(`'a':{},'b':{}`, ""), `{'allOf':[{'properties':{'a':{}}}],'unevaluatedProperties':false}`, "/unevaluatedProperties {'b':'a'}"},
		{`{'title':'a','anyOf':[` + tagged("p", "") + `],'unevaluatedProperties':false}`, `{'anyOf':[` + tagged("p", "") + `],'unevaluatedProperties':false}`, "safe"},
		{`{'type':'object','required':['a'],'if':{'properties':{'a':{}}},'unevaluatedProperties':false}`, `{'type':'object','required':['a'],'if':{},'unevaluatedProperties':false}`, "/unevaluatedProperties {'a':'a'}"},
		// Each cause is one break
		{object(`'a':{},'b':{},'c':{}`, ""), object(`'c':{}`, closed), "/additionalProperties {'a':'a'}; /additionalProperties {'b':'a'}"},
		{object(`'a':{'const':1},'b':{'const':1}`, ""), object(`'a':{'$ref':'#/$defs/d'},'b':{'$ref':'#/$defs/d'}`, `,'$defs':{'d':{'minimum':2}}`), "/$defs/d/minimum {'a':1}"},
		{`{'oneOf':[` + tagged("p", "") + `,` + tagged("q", `,'n':{'const':1}`) + `]}`, `{'oneOf':[` + tagged("q", `,'n':{'minimum':2}`) + `,` + tagged("r", "") + `]}`,
			"/oneOf {'k':'p'}; /oneOf/0/properties/n/minimum {'k':'q','n':1}"},
		// Unions and recursion
		{`{'type':['string','null']}`, `{'anyOf':[{'type':'null'},{'type':'string'}]}`, "safe"},
		{`{'anyOf':[{'type':'integer'},{'type':'number'}]}`, `{'oneOf':[{'type':'integer'},{'type':'number'}]}`, "/oneOf 0"},
		{object(`'k':{'enum':['p','q']}`, `,'required':['k']`), `{'oneOf':[` + tagged("q", "") + `,` + tagged("p", "") + `]}`, "safe"},
		{`{'oneOf':[` + tagged("p", "") + `,` + tagged("q", `,'y':{}`) + `]}`, `{'oneOf':[` + tagged("p", `,'y':{'type':'null'}`) + `,` + tagged("q", `,'y':{}`) + `]}`, "safe"},
		{object(`'a':{'const':1}`, ""), `{'if':{'required':['a']},'then':{'required':['b']}}`, "/then/required {'a':1}"},
		{tree(`{'type':'integer'}`), tree(`{'type':'number'}`), "safe"},
		{tree(`{'type':'number'}`), object(`'kids':{'items':{'properties':{'v':{'type':'integer'}}}}`, ""), "/properties/kids/items/properties/v/type {'kids':[{'v':0.5}]}"},
		{object(`'a':{'$ref':'#'}`, `,'required':['a']`), `false`, "safe"},
		{`{'anyOf':[{'$ref':'#'},{}]}`, `{}`, "undecided: a reference leads back to itself without entering a member or an item"},
	} {
		if got := outcome(c[0], c[1]); got != c[2] {
			t.Errorf("writer %s\nreader %s\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func list(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

// costlyPairs would each take very long, or much memory, without a limit.
var costlyPairs = map[string][3]string{
	"a pattern with 2^40 states": {`{'type':'string','pattern':'^[ab]*a[ab]{40}$'}`, `{'pattern':'^[ab]*a[ab]{40}$|^c'}`, "steps"},
	"pigeonholes": {
		`{'type':'object','allOf':[` + list(13, func(pigeon int) string {
			return `{'anyOf':[` + list(12, func(hole int) string {
				return fmt.Sprintf(`{'required':['h%d'],'properties':{'h%[1]d':{'const':%d}}}`, hole, pigeon)
			}) + `]}`
		}) + `]}`, `false`, "steps"},
	"a long string": {`{'type':'string'}`, `{'maxLength':1e15}`, "bytes"},
	"a large array": {`{'type':'array','minItems':999,'items':{'type':'array','minItems':999,'items':{'type':'array','minItems':999}}}`, `false`, "bytes"},
	"many members":  {`{'type':'object','additionalProperties':true}`, `{'maxProperties':1e9}`, "steps"},
}

func TestWorkIsBounded(t *testing.T) {
	testenv.SkipUnlessFull(t)
	for name, c := range costlyPairs {
		if got := outcome(c[0], c[1]); !strings.HasPrefix(got, "undecided: ") || !strings.HasSuffix(got, c[2]) {
			t.Errorf("%s: got %.200s", name, got)
		}
	}
}

func TestPairsShareABudget(t *testing.T) {
	budget, costly := &Budget{sharedUsed: sharedSteps - 50_000}, costlyPairs["a pattern with 2^40 states"]
	outcomeWithin(budget, costly[0], costly[1])
	before := budget.sharedUsed
	if got := outcomeWithin(budget, costly[0], costly[1]); !strings.HasSuffix(got, "other costly schemas have left it") || budget.sharedUsed > before+1000 {
		t.Errorf("a second costly pair took %d shared steps: %s", budget.sharedUsed-before, got)
	}
	budget.patternTime = maxPatternTime + 1
	if got := outcomeWithin(budget, `{'type':'string','pattern':'(a)\\1'}`, `false`); !strings.HasPrefix(got, "undecided: the contracts' patterns") {
		t.Errorf("a pattern with no time left: %s", got)
	}
	if got := outcomeWithin(budget, `{'type':'integer'}`, `{'maximum':9}`); got != "/maximum 10" {
		t.Errorf("an ordinary pair after costly ones: %s", got)
	}
}

// Splitting a pattern at its look-aheads must keep its meaning.
func TestSplitPatternsAgreeWithTheValidator(t *testing.T) {
	parts := strings.Fields(`(?=a) (?!b) (?=.*b) (?!.*[)(]) (?=a|b$) (?!(a)b) (?=(?!a)) a b .* $ | ? {0} (a|b) \1 \) [|]`)
	r, split := rand.New(rand.NewPCG(*seed, 4)), 0
	for range pairCount() {
		source := "^" + parts[r.IntN(7)]
		for range r.IntN(4) {
			source += parts[r.IntN(len(parts))]
		}
		original, err := toolschema.Regexp(source)
		if err != nil {
			continue
		}
		s := &solver{budget: new(Budget), allowedSteps: maxSteps, patterns: map[string]*pattern{}}
		n := s.matches(source)
		if n.op == opAll {
			split++
		}
		for _, text := range []string{"", "a", "b", "aa", "ab", "ba", "a)", "|", "abb"} {
			if want := must(original.MatchString(text)); s.accepts(n, text) != truthOf(want) {
				t.Fatalf("%s on %q: the validator says %t", source, text, want)
			}
		}
	}
	if split < pairCount()/2 {
		t.Errorf("only %d patterns were split", split)
	}
}

func BenchmarkCostlyPairs(b *testing.B) {
	for name, c := range costlyPairs {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				outcome(c[0], c[1])
			}
		})
	}
}

func TestLargeSchemasAreDecided(t *testing.T) {
	union := func(n int) string {
		return `{'oneOf':[` + list(n, func(i int) string {
			return fmt.Sprintf(`{'type':'object','required':['k'],'properties':{'k':{'const':%d},'kid':{'$ref':'#'}}}`, i)
		}) + `]}`
	}
	titled := func(n int) string {
		return `{'oneOf':[` + list(n, func(i int) string { return fmt.Sprintf(`{'const':'v%d','title':'t'}`, i) }) + `]}`
	}
	wide := func(most int) string {
		return `{'type':'object','properties':{` + list(300, func(i int) string { return fmt.Sprintf(`'p%d':{'anyOf':[{'maxLength':%d},{'type':'null'}]}`, i, most) }) + `}}`
	}
	conditions := func(more string) string {
		return `{'type':'object','allOf':[` + list(30, func(i int) string {
			return fmt.Sprintf(`{'if':{'required':['a%d']},'then':{'required':['b%[1]d']}}`, i)
		}) + `]` + more + `}`
	}
	for name, c := range map[string][2]string{
		"union": {union(40), union(41)}, "titled enum": {titled(300), titled(301)}, "wide": {wide(1), wide(2)},
		"conditions": {conditions(""), conditions(`,'properties':{'new':{'type':'null'}}`)},
	} {
		if got := outcome(c[0], c[1]); got != "safe" {
			t.Errorf("%s: got %.200s", name, got)
		}
	}
}

// A safe verdict rests on the automaton accepting all that the validator's engine does.
func TestTranslatedPatternsAgreeWithTheValidator(t *testing.T) {
	parts := strings.Fields(`a b A . ^ $ * + ? | ( ) (?: (?= (?! (?<n> (?<! [ [^ ] - {2} {1,2} {,1} {02} \d \w \W \s \S \b \1 \. \- \_ \n \u00e9 \x41 \p{L} \P{Lu} é [a-c] [\s\S] [Aa] [\w-.] (a|b)`)
	letters := []rune("aabbAc01_-. \n\r\t\v\u00a0\u2028é😀{,}[]")
	r, exact := rand.New(rand.NewPCG(*seed, 3)), 0
	for range 3 * pairCount() {
		var source string
		for range 1 + r.IntN(5) {
			source += parts[r.IntN(len(parts))]
		}
		original, err := toolschema.Regexp(source)
		if err != nil {
			continue
		}
		p := newPattern(source)
		if p.program == nil {
			continue
		}
		s := &product{solver: &solver{allowedSteps: maxSteps}, automata: []automaton{{program: p.program}}, states: map[string]*state{}}
		for range 20 {
			text, at := "", s.advance(nil, 0)
			for range r.IntN(4) {
				letter := letters[r.IntN(len(letters))]
				text, at = text+string(letter), s.advance(at, letter)
			}
			if want := must(original.MatchString(text)); want && !at.accepted || p.exact != nil && (want != at.accepted || want != p.exact.MatchString(text)) {
				t.Fatalf("%s on %q: the validator says %t, the automaton %t", source, text, want, at.accepted)
			}
		}
		if p.exact != nil {
			exact++
		}
	}
	if exact < pairCount()/2 {
		t.Errorf("only %d patterns were exact", exact)
	}
}
