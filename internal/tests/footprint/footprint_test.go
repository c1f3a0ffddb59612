package footprint

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
)

const (
	module = "github.com/mcpwire/mcpwire"
	// importer imports every core package.
	importer = "./testdata/importer"
)

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func foreignDependencies(t *testing.T, pkg string) []string {
	t.Helper()
	const foreign = `{{if and .Module (not .Module.Main)}}{{.ImportPath}}{{end}}`
	return strings.Fields(output(t, exec.Command("go", "list", "-deps", "-f", foreign, pkg)))
}

func TestCoreNeedsOnlyTheStandardLibrary(t *testing.T) {
	if got := foreignDependencies(t, importer); len(got) > 0 {
		t.Errorf("the core packages import %q", got)
	}
	if len(foreignDependencies(t, module+"/gen")) == 0 {
		t.Error("the query misses the generator's dependencies, so it shows nothing")
	}
}

func TestGeneratorImportsNothingGenerated(t *testing.T) {
	const files = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}{{end}}`
	for file := range strings.FieldsSeq(output(t, exec.Command("go", "list", "-deps", "-f", files, module+"/gen/internal/bootstrap"))) {
		if strings.HasSuffix(file, "_gen.go") {
			t.Errorf("bootstrap needs %s, and so cannot restore it", file)
		}
	}
}

func TestCoreDoesNoWorkAtStartUp(t *testing.T) {
	run := exec.Command(testenv.Build(t, importer))
	run.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	trace := output(t, run)
	if !strings.Contains(trace, "init runtime ") {
		t.Fatalf("there is no trace:\n%s", trace)
	}
	if strings.Contains(trace, "init "+module) {
		t.Errorf("a package of ours works at start-up:\n%s", trace)
	}
}
