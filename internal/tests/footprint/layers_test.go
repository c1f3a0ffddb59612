package footprint

import (
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const root = "../../.."

// A layer is some packages, each with those in the folders below it.
type layer struct {
	folders []string
	// foreign lets the packages depend on other modules.
	foreign bool
	// http lets them link net/http.
	http bool
}

// layers lists every package of the module, lowest first. A package may import
// those of lower layers, and those of its own folder's tree.
var layers = []layer{
	{folders: []string{"internal/english", "internal/jsonptr", "internal/peertext", "internal/sets/urikey"}},
	{folders: []string{"internal/rawjson"}},
	{folders: []string{"eras", "headers", "schema"}},
	{folders: []string{"internal/protocol/authctx", "internal/protocol/resourceurl", "internal/protocol/extid", "internal/protocol/subprocess", "internal/jsonvalue", "internal/testutil/testenv"}},
	{folders: []string{"internal/textfile"}, foreign: true},
	{folders: []string{"internal/contractfile", "internal/sets/uritemplate", "internal/toolschema"}, foreign: true},
	{folders: []string{"gen", "internal/testutil/schemagen"}, foreign: true},
	{folders: []string{"codec"}},
	{folders: []string{"jsonrpc"}},
	{folders: []string{"mcptypes"}},
	{folders: []string{"tables"}},
	{folders: []string{"internal/protocol/features"}},
	{folders: []string{"dispatch"}},
	{folders: []string{"ext", "transport/stdio"}},
	{folders: []string{"transport/internal"}, http: true},
	{folders: []string{"transport/streamable"}, http: true},
	{folders: []string{"transport/sse", "ext/auth/bearer"}, http: true},
	{folders: []string{"ext/auth/oauth", "internal/testutil/authtest"}, foreign: true, http: true},
	{folders: []string{"internal/protocol/shipped", "internal/cli/tableview", "internal/testutil/wiretest"}},
	{folders: []string{"proxy"}, http: true},
	{folders: []string{"internal/sets", "schema/validate"}, foreign: true},
	{folders: []string{"check", "contract", "toolset", "promptset", "resourceset", "internal/cli/convert"}, foreign: true},
	{folders: []string{"ext/skills/skillset"}, foreign: true},
	{folders: []string{"internal/cli/findings", "internal/cli/probe", "internal/cli/signin", "internal/cli/tap"}, foreign: true, http: true},
	{folders: []string{"."}, foreign: true},
	{folders: []string{"cmd", "examples", "internal/cmd"}, foreign: true, http: true},
	{folders: []string{"internal/tests"}},
}

// layerOf returns the index of a package's layer, and the longest listed folder that holds it.
func layerOf(pkg string) (index int, folder string) {
	for i, l := range layers {
		for _, f := range l.folders {
			if (strings.HasPrefix(pkg+"/", module+"/"+f+"/") || f == "." && pkg == module) && len(f) > len(folder) {
				index, folder = i, f
			}
		}
	}
	return index, folder
}

// violations returns what is wrong with a package that depends on deps.
func violations(pkg string, deps []string) (faults []string) {
	index, folder := layerOf(pkg)
	if folder == "" {
		return []string{"is in no layer"}
	}
	for _, dep := range deps {
		host, _, _ := strings.Cut(dep, "/")
		switch depIndex, depFolder := layerOf(dep); {
		case depFolder != "":
			if depIndex >= index && depFolder != folder {
				faults = append(faults, "depends on "+depFolder+", which is not below it")
			}
		case strings.Contains(host, ".") && !layers[index].foreign, dep == "net/http" && !layers[index].http:
			faults = append(faults, "depends on "+dep)
		}
	}
	return faults
}

// watch makes a cached pass depend on a package's files. The test cache does not see what a child process reads.
func watch(t *testing.T, pkg string) {
	t.Helper()
	for dir := path.Join("/", strings.TrimPrefix(pkg, module)); dir != "/"; dir = path.Dir(dir) {
		if _, err := os.ReadDir(root + dir); err != nil {
			t.Fatal(err)
		}
	}
}

func TestImportsRunOneWay(t *testing.T) {
	cmd := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")
	cmd.Dir = root
	used := map[string]bool{}
	for line := range strings.Lines(output(t, cmd)) {
		names := strings.Fields(line)
		if !strings.HasPrefix(names[0], module) {
			continue // a remark of the go command
		}
		watch(t, names[0])
		for _, fault := range violations(names[0], names[1:]) {
			t.Errorf("%s %s", names[0], fault)
		}
		_, folder := layerOf(names[0])
		used[folder] = true
	}
	for _, l := range layers {
		for _, folder := range l.folders {
			if !used[folder] {
				t.Errorf("a layer lists %s, which holds no package", folder)
			}
		}
	}
}

func TestViolationsAreFound(t *testing.T) {
	for _, c := range []struct{ pkg, dep, want string }{
		{"codec/genrt", module + "/tables", "depends on tables, which is not below it"},
		{"gen/internal/emit/emittypes", module + "/mcptypes", "depends on mcptypes, which is not below it"},
		{"toolset", module + "/check", "depends on check, which is not below it"},
		{"schema", module + "/schema/validate", "depends on schema/validate, which is not below it"},
		{"transport/stdio", "net/http", "depends on net/http"},
		{"dispatch", "example.com/x", "depends on example.com/x"},
		{"general", "fmt", "is in no layer"},
	} {
		if got := violations(module+"/"+c.pkg, []string{c.dep}); !slices.Equal(got, []string{c.want}) {
			t.Errorf("%s importing %s: got %q, want %q", c.pkg, c.dep, got, c.want)
		}
	}
}
