package gen

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/gen/internal/output"
	"github.com/mcpwire/mcpwire/schema"
)

func TestFactsOfAServersExtensionAreChecked(t *testing.T) {
	t.Parallel()
	core := must(build(Config{}))
	const id, settings = `"extension":"a.b/c",`, `"settings":"A",`
	method := func(kind, sender, more string) string {
		return `"methods":{"x/y":{"name":"M","kind":"` + kind + `","since":{"` + sender + `":"2026-07-28"},` + more + `}}`
	}
	request := func(more string) string {
		return method("request", "client", `"params":"mcp:RequestParams","result":"mcp:EmptyResult",`+more)
	}
	for facts, want := range map[string]string{
		`"declaredBy":"server"`:                         `/declaredBy: there is nothing to declare`,
		id + `"declaredBy":"host"`:                      `/declaredBy: unknown sender "host"`,
		id + `"settings":"B"`:                           `/settings: no definition of an object is named "B"`,
		id + request(`"setting":"server.on"`):           `/setting: a setting needs "extension", and "settings"`,
		id + settings + request(`"setting":"on"`):       `/setting: the setting "on" must be "client.", "server."`,
		id + settings + request(`"setting":"server.n"`): `/setting: A has no boolean member "n"`,
		request(`"filter":"toolsListChanged"`):          `/filter: a filter asks only for a server's notification`,
		request(`"needs":[]`):                           `/needs: "needs" is for the core`,

		method("notification", "server", `"params":"mcp:NotificationParams","filter":"jobs"`):                    `/filter: mcp:SubscriptionFilter has no member "jobs"`,
		id + `"declaredBy":"server","extends":{"tools/call":{"sender":"client","moreResults":[{"result":"A"}]}}`: `/declaredBy: a result under "extends"`,
	} {
		_, err := core.Extend("x.json", []byte(`{"x-mcpwire":{"version":1,`+facts+`},"$defs":{"A":{"type":"object","properties":{"on":{"type":"boolean"},"n":{"type":"integer"}}}}}`))
		wantError(t, err, want)
	}
}

func TestUnknownKeywordsComeAllAtOnce(t *testing.T) {
	_, err := must(build(Config{})).Extend("x.json", []byte(`{"x-mcpwire":{"version":1},"nullable":true,"$defs":{
		"A":{"uniqueItems":true,"items":{"multipleOf":2}},"B":{"anyOf":[{"$ref":"#/$defs/C"},{"discriminator":{}}]}}}`))
	wantError(t, err, "/nullable: ", "/A/uniqueItems: ", "/A/items/multipleOf: ", "/B/anyOf/0/$ref: dangling", "/B/anyOf/1/discriminator: ")
}

func TestGettersReturnTheSchemasDefault(t *testing.T) {
	p := must(must(build(Config{})).Extend("x.json", []byte(`{"x-mcpwire":{"version":1,"types":{"defaults":{"A.fact":2}}},"$defs":{
		"Unit":{"enum":["g","kg"],"default":"kg"},
		"A":{"type":"object","required":["needed"],"properties":{
			"tries":{"type":"integer","default":3},"unit":{"$ref":"#/$defs/Unit"},"small":{"$ref":"#/$defs/Unit","default":"g"},
			"fact":{"type":"integer","default":1},"wrong":{"type":"integer","default":"3"},"needed":{"type":"integer","default":3},
			"limit":{"type":["integer","null"],"default":5}}}}}`)))
	files := output.Files{}
	if err := p.AddPackage(files, ".", "x"); err != nil {
		t.Fatal(err)
	}
	source := strings.Join(strings.Fields(string(files["getters_gen.go"])+string(files["types_gen.go"])), " ")
	for _, want := range []string{
		`v.Tries == nil { return 3 }`, `v.Unit == nil { return "kg" }`, `GetSmall() Unit { if v == nil || v.Small == nil { return "g" }`,
		`v.Fact == nil { return 2 }`, `v.Wrong == nil { return 0 }`, "Needed int64",
		`v.LimitNull { return 0 } if v == nil || v.Limit == nil { return 5 }`,
	} {
		if !strings.Contains(source, want) {
			t.Errorf("the package lacks %s", want)
		}
	}
}

// The facts of the first release, in place of today's, name no filter and no needs.
func TestFactsWithoutTheNewerKeysGenerate(t *testing.T) {
	t.Parallel()
	schemas := t.TempDir()
	if err := os.CopyFS(schemas, schema.FS()); err != nil {
		t.Fatal(err)
	}
	newer := regexp.MustCompile(`(?s)"needs": \[.*?\],|,\s*"(filter|cacheable)": "\w+"|,\s*"informative": \[.*?\]`)
	write(t, filepath.Join(schemas, "facts.json"), newer.ReplaceAll(must(fs.ReadFile(schema.FS(), "facts.json")), nil))
	if p := must(build(Config{Schemas: schemas})); p.Inputs.Facts.Messages.Filter != "" || p.Inputs.Facts.Methods["elicitation/create"].Needs != nil {
		t.Error("the newer keys were not removed")
	}
}
