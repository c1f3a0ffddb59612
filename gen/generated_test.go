package gen

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/protocol"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/testutil/schemagen"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/schema"
)

// A trial is a value for a generated package to decode and encode.
type trial struct {
	Package, Revision, Definition string
	Value                         json.RawMessage
	valid                         bool
}

// All packages share one build, which is what takes the time.
func TestGeneratedPackagesWork(t *testing.T) {
	testenv.SkipUnlessFull(t)
	t.Parallel()
	loose, looseFacts := loosened(t)
	configs := map[string]Config{
		"legacy": {Revisions: []string{"legacy"}},
		"modern": {Revisions: []string{"modern"}},
		"wide":   {Extension: "testdata/wide.json"},
		"loose":  {Schemas: loose, Facts: looseFacts, Revisions: []string{"modern"}, Methods: []string{"prompts/list", "roots/list"}},
	}
	trials := append(extensionTrials(t), []trial{
		{"loose", next, "Prompt", []byte(`{}`), true},
		{"loose", next, "Prompt", []byte(`{"name":"a"}`), true},
		{"loose", last, "Prompt", []byte(`{}`), false},
		{"loose", last, "Prompt", []byte(`{"name":""}`), true},
		{"loose", next, "Root", []byte(`{"location":"file:///"}`), true},
		{"loose", next, "Root", []byte(`{"uri":"file:///"}`), false},
		{"loose", last, "Root", []byte(`{"uri":"file:///"}`), true},
	}...)
	core := must(build(Config{}))
	for _, revision := range schema.Revisions() {
		era, alone := "legacy", "r"+strings.ReplaceAll(revision, "-", "")
		if revision >= core.Inputs.Facts.ModernSince {
			era = "modern"
		}
		configs[alone] = Config{Revisions: []string{revision}}
		for _, trial := range coreTrials(t, core, revision) {
			for _, trial.Package = range []string{era, alone} {
				trials = append(trials, trial)
			}
		}
	}
	judge(t, trials, drive(t, configs, trials))
}

// drive generates the packages into a module, and returns its answer to each trial.
func drive(t *testing.T, configs map[string]Config, trials []trial) []string {
	dir := t.TempDir()
	for name, c := range configs {
		c.Out = filepath.Join(dir, name)
		if _, err := Run(c); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	var driver, input bytes.Buffer
	if err := template.Must(template.ParseFiles("testdata/driver.go.txt")).Execute(&driver, slices.Sorted(maps.Keys(configs))); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, "main.go"), driver.Bytes())
	write(t, filepath.Join(dir, "go.mod"), []byte("module example.com/generated\ngo 1.26\nrequire "+gocode.Module+" v0.0.0\n"+
		"replace "+gocode.Module+" => "+string(must(json.Marshal(must(filepath.Abs("..")))))))
	for _, trial := range trials {
		input.Write(must(json.Marshal(trial)))
	}
	testenv.Output(t, dir, "", "go", "vet", "-gcflags=example.com/...=-N -l", "./...")
	return strings.Split(strings.TrimSuffix(testenv.Output(t, dir, input.String(), "go", "run", "-gcflags=example.com/...=-N -l", "."), "\n"), "\n")
}

func judge(t *testing.T, trials []trial, answers []string) {
	if len(answers) != len(trials) {
		t.Fatalf("%d answers to %d trials", len(answers), len(trials))
	}
	var accepted, refused int
	for i, trial := range trials {
		switch answer := answers[i]; {
		case strings.HasPrefix(answer, "! ") && !trial.valid:
			refused++
		case strings.Contains(answer, "fits in 64 bits"): // the codec's one limit that a mutant meets
		case trial.valid && json.Valid([]byte(answer)) && key([]byte(answer)) == key(trial.Value):
			accepted++
		default:
			t.Errorf("%s at %s, %s (valid: %v): %s\ngave %s", trial.Package, trial.Revision, trial.Definition, trial.valid, trial.Value, answer)
		}
	}
	t.Logf("%d values came back equal, and %d invalid ones were refused", accepted, refused)
}

func key(text []byte) string { return jsonvalue.Key(must(jsonvalue.Parse(text, 512)).Root) }

// coreTrials returns generated values of each definition that has a type.
func coreTrials(t *testing.T, core *protocol.Protocol, revision string) (trials []trial) {
	doc := must(schemagen.Load(must(fs.ReadFile(schema.FS(), revision+".json"))))
	g := doc.Generator(1)
	for _, d := range must(pin(core, []string{revision}, nil)).Types.Definitions {
		if !slices.Contains(doc.Definitions(), d.Name) {
			continue // only a later revision names the type
		}
		for range 3 {
			value, err := g.Value(d.Name)
			if err != nil {
				t.Fatal(err)
			}
			trials = append(trials, trial{"", revision, d.Name, must(json.Marshal(value)), true})
		}
	}
	return trials
}

// extensionTrials returns written values and their mutants, with the validator's verdicts.
func extensionTrials(t *testing.T) (trials []trial) {
	var merged struct {
		Defs map[string]json.RawMessage `json:"$defs"`
	}
	var seeds map[string][]json.RawMessage
	own := bytes.ReplaceAll(must(os.ReadFile("testdata/wide.json")), []byte(`"mcp:`), []byte(`"#/$defs/`))
	for _, err := range []error{
		json.Unmarshal(must(fs.ReadFile(schema.FS(), last+".json")), &merged), json.Unmarshal(own, &merged),
		json.Unmarshal(must(os.ReadFile("testdata/wide-values.json")), &seeds),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	doc := must(schemagen.Load(must(json.Marshal(merged))))
	g := doc.Generator(1)
	for _, definition := range slices.Sorted(maps.Keys(seeds)) {
		for _, text := range seeds[definition] {
			seed := must(jsonvalue.Parse(text, 512)).Root
			values := []any{seed}
			for _, mutation := range schemagen.Mutations() {
				if mutant, ok := g.Mutate(mutation, seed, seed); ok {
					values = append(values, mutant)
				}
			}
			for _, v := range values {
				trials = append(trials, trial{"wide", last, definition, must(json.Marshal(v)), doc.Accepts(definition, v)})
			}
		}
	}
	return trials
}
