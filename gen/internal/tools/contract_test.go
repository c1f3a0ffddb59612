package tools

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/gen/internal/output"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
)

// withMembers returns a list of one tool, t.
func withMembers(members string) string { return "[" + toolJSON("t", members, "") + "]" }

func toolJSON(name, members, definitions string) string {
	return fmt.Sprintf(`{"name":%q,"inputSchema":{"type":"object","properties":{%s},"$defs":{%s}}}`, name, members, definitions)
}

func contract(text string, settings Settings) (*Package, error) {
	return GenerateContract("f", []byte(text), "p", settings)
}

// code returns the generated Go with single spaces.
func (p *Package) code() string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(p.Files)) {
		all = append(all, strings.Fields(string(p.Files[name]))...)
	}
	return strings.Join(all, " ")
}

func wantCode(t *testing.T, p *Package, pieces ...string) {
	t.Helper()
	code := p.code()
	for _, piece := range pieces {
		if !strings.Contains(code, piece) {
			t.Errorf("the code lacks %q", piece)
		}
	}
}

// wantFaults wants an error with one line for each piece of text.
func wantFaults(t *testing.T, err error, pieces ...string) {
	t.Helper()
	if err == nil || !slices.EqualFunc(strings.Split(err.Error(), "\n"), pieces, strings.Contains) {
		t.Errorf("got:\n%v\nwant:\n%s", err, strings.Join(pieces, "\n"))
	}
}

func TestSpelling(t *testing.T) {
	s := newSpeller(true, []string{"SKU"})
	for text, want := range map[string]string{
		"=": "Equal", "==": "Equals", "!=": "NotEqual", "<": "Less", ">=": "GreaterOrEqual", "*": "Star", " ": "Space", "": "Empty",
		"-created": "MinusCreated", "+1": "Plus1", "A-": "AMinus", "c++": "CPlusPlus", "c#": "CHash", "_id": "UnderscoreID", "from_": "From",
		"1.10": "1_10", "11.0": "11_0", "gpt-4o": "Gpt4o", "NOT_PLANNED": "NotPlanned", "image/png": "ImagePng", "Large (2 kg)": "Large2Kg",
		"tags[]": "TagsList", "a <= b": "ALessOrEqualB", "👍": "U1F44D", "uid": "UID", "userIds": "UserIDs", "sku_code": "SKUCode", "名前": "名前",
	} {
		if got := s.valueName(text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestNamesDoNotDependOnOrderOrNeighbours(t *testing.T) {
	const point = `{"type":"object","properties":{"axis":{"enum":["x"]}}}`
	before := must(contract(withMembers(`"op":{"enum":["=","<"]},"id":{},"from":`+point+`,"to":{"$ref":"#/properties/from"},"extra":{}`), Settings{}))
	after := must(contract(`[`+toolJSON("t_op", "", "")+`,`+
		toolJSON("t", `"tool":{"enum":["a"]},"extra":{},"to":{"$ref":"#/properties/from"},"from":`+point+`,"_id":{},"id":{},"op":{"enum":["!=","<","="]}`, "")+`]`, Settings{}))
	for name, was := range before.meanings {
		if now := after.meanings[name].path; now != was.path {
			t.Errorf("%s was %s, and is %q", name, was.path, now)
		}
	}
	wantCode(t, after, `TOpLess TOp = "<"`, "UnderscoreID json.RawMessage", "ExtraField json.RawMessage", "var TOpTool =", "type TArgsTool string", "type TFrom = TTo", "type TFromAxis = TToAxis")
}

func TestNamesKeepTheirMeaningBetweenRealVersions(t *testing.T) {
	version := func(date string) meanings {
		return must(contract(string(must(os.ReadFile(filepath.Join(testenv.DataDir(t), "contracts", "github."+date+".json")))), Settings{})).meanings
	}
	before, after, kept := version("2025-09"), version("2026-01"), 0
	for name := range before {
		if after[name].path != "" {
			kept++
		}
	}
	if changed := after.changedSince(before); changed != nil {
		t.Errorf("%v have another meaning", changed)
	}
	if t.Logf("%d of %d names survive", kept, len(before)); kept < 100 {
		t.Error("too few to tell")
	}
}

func TestWhatCannotBeToldApartIsAFault(t *testing.T) {
	address := func(member string) string { return `"Addr":{"type":"object","properties":{"` + member + `":{}}}` }
	text := `{"tools":[` + toolJSON("a", `"user_id":{},"userId":{},"e":{"enum":["x y","x_y"]},"to":{"$ref":"#/$defs/Addr"},"get_e":{}`, address("city")) + `,` +
		toolJSON("b", `"to":{"$ref":"#/$defs/Addr"}`, address("zip")) + `,` + toolJSON("B", `"e":{"enum":["x"]}`, "") +
		`],"resources":[{"name":"r","uri":"x:/1"},{"name":"r","uri":"x:/2"}]}`
	_, err := contract(text, Settings{})
	wantFaults(t, err,
		`tools/b and tools/B would both be called BTool; give one another name in mcpwire.json: "rename": {"tools/B": "NewName"}`,
		`{"resources/x:/2": "NewName"}`, `would both be called AArgs.UserID`, `{"tools/a/input/e=x_y": "NewName"}`,
		`would both be called AArgs.GetE; give one another name in mcpwire.json: "rename": {"tools/a/input/e": "NewName"}`,
		`the definition "Addr" differs from the one at /tools/0/inputSchema/$defs/Addr, and both would be called Addr; `+
			`give one another name in mcpwire.json: "rename": {"tools/b/input/$defs/Addr": "NewName"}`)
	p := must(contract(text, Settings{Rename: map[string]string{
		"tools/B": "BigB", "resources/x:/2": "Second", "tools/a/input/userId": "User", "tools/a/input/e=x_y": "Joined",
		"tools/a/input/e": "Kind", "tools/a/input/e:type": "Spelling", "tools/b/input/$defs/Addr": "Postal", "$defs/Addr": "Place", "tools/b/input": "BIn",
	}}))
	wantCode(t, p, "var BigBTool =", "type BigBE string", "var SecondResource =", "Kind *Spelling", `Joined Spelling = "x_y"`, "To *Postal", "To *Place", "args BIn)")
}

func TestNothingIsMergedInSilence(t *testing.T) {
	list := func(name, value string) string {
		return toolJSON(name, `"a":{"$ref":"#/$defs/Tags"}`, `"Tags":{"type":"array","items":{"enum":["`+value+`"]}}`)
	}
	_, err := contract(`[`+list("a", "x")+`,`+list("b", "x")+`,`+list("c", "y")+`]`, Settings{})
	wantFaults(t, err, `{"tools/c/input/$defs/Tags": "NewName"}`)
	p := must(contract(`{"resources":[{"name":"r","uri":"x:/1"},{"name":"r","uri":"x:/2"}]}`, Settings{Rename: map[string]string{"resources/r": "First"}}))
	wantCode(t, p, `FirstResource is the resource "x:/1"`, `RResource is the resource "x:/2"`)
}

// A number that a tool passed over for the sake of its Args is still free for a type.
func TestAToolListIsNumberedAsReleased(t *testing.T) {
	p := must(Generate("f", []byte(`[`+toolJSON("a_b2_args", "", "")+`,`+toolJSON("a_b", "", "")+`,`+toolJSON("a-b", "", "")+`,`+toolJSON("a", `"b":{"enum":["x"]}`, "")+`]`), "p"))
	wantCode(t, p, "var AB3 =", "type AB2 string")
}

func TestMutualRecursionIsOneTypeFromEitherEnd(t *testing.T) {
	const definitions = `"A":{"type":"object","properties":{"b":{"$ref":"#/$defs/B"}},"required":["b"]},"B":{"type":"object","properties":{"a":{"$ref":"#/$defs/A"}}},` +
		`"Loop":{"type":"object","properties":{"next":{"$ref":"#/$defs/Loop"}},"required":["next"]}`
	p := must(contract(`[`+toolJSON("x", `"v":{"$ref":"#/$defs/B"}`, definitions)+`,`+toolJSON("y", `"v":{"$ref":"#/$defs/A"},"w":{"$ref":"#/$defs/Loop"}`, definitions)+`]`, Settings{}))
	wantCode(t, p, "B B `", "A *A `", "Next *Loop `")
}

func TestSettings(t *testing.T) {
	text := `{"tools":[` + toolJSON("get_sku", `"at":{"type":"string","format":"date-time"},"any":{"anyOf":[{"type":"string","format":"date-time"},{"type":"string"}]},`+
		`"m":{"$ref":"#/$defs/Money"},"raw":{"type":"string","format":"byte"}`, `"Money":{"type":["string","number"]}`) + `,` +
		toolJSON("get_x", "", "") + `,{"name":"broken"}],"prompts":[{"name":"p"}],"resources":[{"name":"r","uri":"file:///a/b"}]}`
	p := must(contract(text, Settings{
		Only: []string{"get_*", "resources/file:///*"}, Skip: []string{"tools/get_x"}, Initialisms: []string{"SKU"},
		Types: map[string]string{"$defs/Money": "example.com/money/v2.Amount"}, Formats: map[string]string{"date-time": "time.Time", "byte": "[]byte"},
	}))
	wantCode(t, p, "var GetSKUTool =", "At *time.Time", "Any *string", "M *v2.Amount", `v2 "example.com/money/v2"`, "Raw []byte")
	if got := fmt.Sprint(p.Entries); got != "map[resource:1 tool:1]" {
		t.Errorf("got %s", got)
	}
	_, err := contract(text, Settings{Skip: []string{"broken", "get_y"}, Rename: map[string]string{"tools/get_z": "Z"}, Types: map[string]string{"$defs/Cash": "int"}})
	wantFaults(t, err, `"get_y" matches nothing in the contract (did you mean "tools/get_x"?)`, `the path "tools/get_z" (did you mean "tools/get_x"?)`, `the path "$defs/Cash"`)
	_, err = contract(text, Settings{Initialisms: []string{"sku"}, Rename: map[string]string{"a": "b"}, Formats: map[string]string{"x": "time.time", "y": "A); panic(0"}})
	wantFaults(t, err, `found "sku"`, `want an exported Go name`, `found "time.time"`, `found "A); panic(0"`)
}

func TestAllFaultsAreReportedWithWhatToDo(t *testing.T) {
	_, err := contract(`{"tools":[`+
		toolJSON("a", `"pair":{"items":[{}]},"r":{"$ref":"#/$defs/gone"},"s":{"$ref":"other.json"}`, "")+`,`+
		`{"name":"b","title":7,"inputSchema":{},"outputSchema":{"maximum":1e999999}},`+
		toolJSON("c", `"x":{},"X":{}`, "")+`],`+
		`"prompts":[{"name":"p","arguments":[{"name":"a"},{"name":"a"}]}],`+
		`"resources":[{"name":"r","uri":"x:/a b"},{"name":"s","uri":"x:/a%20b"},{"name":"t","uri":"x:/t","size":1e30}],`+
		`"resourceTemplates":[{"name":"t","uriTemplate":"x:/{id"}]}`, Settings{})
	lines := strings.Split(fmt.Sprint(err), "\n")
	slices.SortFunc(lines[1:3], func(a, b string) int { return strings.Compare(b, a) }) // the compiler follows references in no fixed order
	wantFaults(t, errors.New(strings.Join(lines, "\n")),
		`/tools/0/inputSchema/properties/pair/items: not valid JSON Schema: got array, want boolean or object; this is a draft-07 tuple: declare "$schema"`,
		`/r/$ref: refers to "#/$defs/gone"`, `/s/$ref: refers to "other.json"`,
		`/tools/1/inputSchema: not a valid tool: missing property 'type'; a tool's "inputSchema" must have "type": "object"`,
		`/tools/1/title: not a valid tool`, `/tools/1/outputSchema/maximum: is a number with too many digits`,
		`/prompts/0/arguments/1/name: a second argument named "a"`, `/resources/1/uri: another spelling`, `/resources/2/size: does not fit`,
		`/resourceTemplates/0/uriTemplate: not a URI template`, `would both be called CArgs.X`)
}

func TestADefaultOfTheWrongTypeIsNoticed(t *testing.T) {
	for member, wrong := range map[string]bool{
		`{"type":"integer","default":"7"}`: true, `{"type":"integer","default":1.5}`: true, `{"type":"integer","default":7.0}`: false,
		`{"enum":["a"],"default":"b"}`: true, `{"type":"string","default":null}`: true, `{"type":["string","null"],"default":null}`: false,
		`{"type":"array","items":{"type":"string"},"default":[1]}`: true, `{"type":"array","items":{"type":"string"},"default":["a"]}`: false,
		`{"type":"object","properties":{"n":{"type":"number"}},"default":{"n":"1"}}`: true,
	} {
		p := must(contract(withMembers(`"a":`+member), Settings{}))
		if noticed := len(p.Notices) == 1 && strings.Contains(p.Notices[0], "/a/default: the default"); noticed != wrong {
			t.Errorf("%s: got %q", member, p.Notices)
		}
	}
}

func TestNoRunGivesANameAnotherMeaning(t *testing.T) {
	tools := func(members string) *Package { return must(Generate("f", []byte(withMembers(members)), "p")) }
	whole := func(members string) *Package { return must(contract(withMembers(members), Settings{})) }
	for _, c := range []struct {
		before, after *Package
		want          []string
	}{
		{tools("\"op\":{\"enum\":[\"`\",\"<\"]}"), tools("\"op\":{\"enum\":[\"`\",\"!=\",\"<\"]}"), []string{"TOpValue2 stands for tools/t/input/op=<, and this run would make it tools/t/input/op=!=", "-contract"}},
		{tools(`"id":{}`), tools(`"_id":{},"id":{}`), []string{"TArgs.GetID stands for", "TArgs.ID stands for tools/t/input/id,", "-contract"}},
		{tools(`"id":{}`), tools(`"id":{},"_id":{}`), nil},
		{tools(`"_id":{},"id":{}`), whole(`"_id":{},"id":{}`), []string{"TArgs.GetID", "TArgs.ID", `"rename"`}},
		{tools(`"id":{},"op":{"enum":["a","<"]}`), whole(`"id":{},"op":{"enum":["a","<"]}`), nil},
		{whole(`"e":{"enum":["a/b"," "]}`), whole(`"e":{"enum":["a:b"," "]}`), []string{"TEAB stands for tools/t/input/e=a/b,", `"rename"`}},
		{whole(`"userId":{"enum":["a"]}`), whole(`"user_id":{"enum":["A"]}`), nil},
		{tools(`"a_b":{},"aB":{}`), tools(`"aB":{}`), []string{"TArgs.AB stands for tools/t/input/a_b,", "TArgs.GetAB", "-contract"}},
		{tools(`"id":{}`), tools(`"_id":{}`), []string{"TArgs.GetID", "TArgs.ID", "-contract"}},
		{whole(`"id":{},"a\n/":{}`), whole(`"_id":{},"a\n/":{},"id":{}`), nil},
	} {
		dir := t.TempDir()
		if err := output.Apply(must(output.Plan(dir, c.before.Files))); err != nil {
			t.Fatal(err)
		}
		if err := c.after.CheckNames(dir); err != nil || c.want != nil {
			wantFaults(t, err, c.want...)
		}
	}
}

func TestManyClashingNames(t *testing.T) {
	values := make([]string, 10_000)
	for i := range values {
		values[i] = `"a` + strings.NewReplacer("0", "-", "1", "_").Replace(fmt.Sprintf("%014b", i)) + `b"`
	}
	text := withMembers(`"e":{"enum":[` + strings.Join(values, ",") + `]}`)
	wantCode(t, must(Generate("f", []byte(text), "p")), "TEAB10000 TE =")
	if _, err := contract(text, Settings{}); err == nil || strings.Count(err.Error(), "\n") != len(values)-2 {
		t.Error("want a fault for each value but the first")
	}
}

func TestAToolListKeepsItsTypesButNotAnotherArmsDefault(t *testing.T) {
	p := must(Generate("f", shop(), "p"))
	wantCode(t, p, "Kind *ShipViaKind `", "Note toolset.Nullable[string] `", "Floor *int64 `", "To *ShipAddress `",
		"*v.Kind == ShipViaKindRoad) && v.Plate != nil: return 5")
}

func TestADiscriminatorNamesArmsThatListNoValues(t *testing.T) {
	const arm = `{"type":"object","properties":{"is":{"type":"string"}}}`
	p := must(contract("["+toolJSON("t", `"pet":{"anyOf":[{"$ref":"#/$defs/Cat"},{"$ref":"#/$defs/Dog"}],`+
		`"discriminator":{"propertyName":"is","mapping":{"kitten":"#/$defs/Cat","cat":"Cat"}}}`, `"Cat":`+arm+`,"Dog":`+arm)+"]", Settings{}))
	wantCode(t, p, "type TPet struct { CatOrKitten *Cat Dog *Dog }", `case "kitten", "cat":`, `case "Dog":`)
}

func TestDefaultsThatCannotBeToldApartGetANotice(t *testing.T) {
	notices := strings.Join(must(contract(string(shop()), Settings{})).Notices, "\n")
	if strings.Count(notices, "unlike defaults") != 1 || !strings.Contains(notices, "ShipSlot.Hours has unlike defaults") {
		t.Errorf("got %s", notices)
	}
}

func TestAMisspeltFormatGetsANotice(t *testing.T) {
	text := withMembers(`"at":{"type":"string","format":"date-time"}`)
	p := must(contract(text, Settings{Formats: map[string]string{"date-time": "time.Time", "datetime": "time.Time"}}))
	if len(p.Notices) != 1 || !strings.Contains(p.Notices[0], `the format "datetime"`) {
		t.Errorf("got %q", p.Notices)
	}
}

func TestDefaultsOfVeryManyAlternativesGetANotice(t *testing.T) {
	var arms []string
	for i := range 320 {
		arms = append(arms, fmt.Sprintf(`{"type":"object","properties":{"p%d":{"type":"integer","default":7}}}`, i))
	}
	p := must(contract(withMembers(`"a":{"oneOf":[`+strings.Join(arms, ",")+`]}`), Settings{}))
	if len(p.Notices) != len(arms) || !strings.Contains(p.Notices[0], "too many alternatives") || strings.Contains(p.code(), "return 7") {
		t.Errorf("got %d notices, want one for each of %d getters, and no default", len(p.Notices), len(arms))
	}
}
