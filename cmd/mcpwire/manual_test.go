//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/internal/testutil/authtest"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
)

// ownTests are for the pages whose mcpwire commands need a peer or certain
// files. Each runs all of those in the page's blocks of one language.
var ownTests = map[string]func(*testing.T){
	"docs/authorization.md sh": TestManualOnSigningIn,
	"docs/breaking.md console": TestManualOnContractsShowsRealOutput,
	"docs/check.md console":    TestManualOnCheckAndProbeShowsRealOutput,
	"docs/ci.md sh":            TestRecipeForCI,
	"docs/gateway.md sh":       TestProxyAndTap,
	"docs/lint.md console":     TestManualOnContractsShowsRealOutput,
	"docs/probe.md console":    TestManualOnCheckAndProbeShowsRealOutput,
	"docs/probe.md sh":         TestManualOnProbeHasCommandsThatWork,
	"docs/tap.md sh":           TestProxyAndTap,
}

// needNetwork are the beginnings of the commands that no test runs, since they download.
var needNetwork = []string{"go mod tidy", "scripts/with-node "}

var makeCommand = regexp.MustCompile(`^(?:\w+=\S+ )?make (\S+)`)

// A shownCommand is a line of a sh block, or a line of a console block with what it prints.
type shownCommand struct {
	language, line, output string
}

// fencedBlocks returns a page's blocks in these languages, each as its whole text, its language and its content.
func fencedBlocks(page, languages string) [][]string {
	return regexp.MustCompile("(?ms)^ *```("+languages+")\n(.*?)^ *```$").FindAllStringSubmatch(page, -1)
}

func shownCommands(page string) (commands []shownCommand) {
	for _, block := range fencedBlocks(page, "sh|bash|shell|console") {
		indent, _, _ := strings.Cut(block[0], "`")
		for line := range strings.Lines(block[2]) {
			line = strings.TrimPrefix(line, indent)
			if command, prompted := strings.CutPrefix(line, "$ "); prompted || block[1] != "console" {
				commands = append(commands, shownCommand{language: block[1], line: strings.TrimSpace(command)})
			} else {
				commands[len(commands)-1].output += line
			}
		}
	}
	return commands
}

// Each page's commands run in order, by sh, in a folder of the page's own. Those
// that build or test the project cannot run inside its tests, so for them it is
// enough that what they name exists.
func TestEveryCommandInTheManual(t *testing.T) {
	root, err := filepath.Abs("../..")
	mustDo(t, err)
	self, err := os.Executable()
	mustDo(t, err)
	hello := example(t, "hello")
	actual := strings.NewReplacer(
		"go tool mcpwire ", `"$MCPWIRE" `,
		"mcpwire ", `"$MCPWIRE" `,
		"bin/server", hello,
		"go run ./examples/hello", hello,
		"go run ./examples/client", example(t, "client"),
		"go run ./examples/server", example(t, "server"),
		":8080", ":0",
	)
	pages, err := filepath.Glob("../../docs/*.md")
	mustDo(t, err)
	for _, name := range append(pages, "README.md", "CONTRIBUTING.md") {
		name = strings.TrimPrefix(name, "../../")
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			writeInputs(t, name, root, dir)
			for _, c := range shownCommands(readManual(t, name)) {
				begins := func(prefix string) bool {
					return strings.HasPrefix(strings.TrimPrefix(c.line, "MCPWIRE_FULL=1 "), prefix)
				}
				switch {
				case ownTests[name+" "+c.language] != nil && (begins("mcpwire ") || begins("cat ")):
				case slices.ContainsFunc(needNetwork, begins):
				case makeCommand.MatchString(c.line):
					wantTarget(t, c.line)
				case slices.ContainsFunc([]string{"go test ", "go build ", "go install ", "go -C ", "cd "}, begins):
					wantPackageAndTests(t, c.line)
				default:
					line := c.line
					if !begins("go mod ") { // whose arguments have the module's name
						line = actual.Replace(line)
					}
					if strings.Contains(line, " -http ") {
						line = "exec " + line // so that the signal to stop reaches it
					}
					cmd := exec.Command("sh", "-c", line)
					cmd.Dir, cmd.Env = dir, append(os.Environ(), "MCPWIRE="+self, asCommand+"=1", "GOWORK=off", "GOPROXY=off")
					t.Run("", func(t *testing.T) { c.run(t, cmd) })
				}
			}
		})
	}
}

func (c shownCommand) run(t *testing.T, cmd *exec.Cmd) {
	if strings.Contains(c.line, "-schemas spec") {
		writeSpecWithDraft(t, filepath.Join(cmd.Dir, "spec", "schema"))
	}
	if strings.Contains(c.line, " -http ") {
		startListening(t, cmd)
		return
	}
	output, err := cmd.CombinedOutput()
	wantStatus := exitOK
	if strings.Contains(c.line, "# fails") {
		wantStatus = exitInput
	}
	if cmd.ProcessState.ExitCode() != wantStatus || c.language == "console" && string(output) != c.output {
		t.Errorf("%s: %v\n got %.2000s\nwant %s", c.line, err, output, c.output)
	}
}

// writeInputs gives a page the files that it tells its reader to have.
func writeInputs(t *testing.T, page, root, dir string) {
	write := func(name, text string) { mustDo(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)) }
	firstJSON := func(page string) string { return fencedBlocks(readManual(t, page), "json")[0][2] }
	switch page {
	case "README.md":
		write("go.mod", "module example.com/app\n")
	case "docs/generate.md":
		write("go.mod", "module example.com/app\n")
		write("mcpwire.json", firstJSON(page))
		write("notes.json", firstJSON("docs/generate-extend.md"))
	case "docs/generate-extend.md":
		write("notes.json", firstJSON(page))
	case "docs/generate-tools.md":
		mustDo(t, os.Symlink(filepath.Join(root, "examples"), filepath.Join(dir, "examples")))
	case "docs/generate-revision.md":
		testenv.Output(t, root, "", "go", "run", "examples/next-revision/invent/main.go", filepath.Join(dir, "schemas"))
		write("facts.json", firstJSON(page))
	case "docs/facts.md":
		write("facts.json", firstJSON(page))
	}
}

// writeSpecWithDraft copies the published schemas, with the newest as the draft.
func writeSpecWithDraft(t *testing.T, dir string) {
	published := filepath.Join(testenv.SpecDir(t), "schema")
	mustDo(t, os.RemoveAll(dir))
	mustDo(t, os.CopyFS(dir, os.DirFS(published)))
	mustDo(t, os.RemoveAll(filepath.Join(dir, "draft")))
	mustDo(t, os.CopyFS(filepath.Join(dir, "draft"), os.DirFS(filepath.Join(published, "2026-07-28"))))
}

func wantTarget(t *testing.T, line string) {
	if target := makeCommand.FindStringSubmatch(line)[1]; !strings.Contains(readManual(t, "Makefile"), "\n"+target+":") {
		t.Errorf("%s: the Makefile has no such target", line)
	}
}

// wantPackageAndTests checks the package of a go command, and each test or benchmark that it names.
func wantPackageAndTests(t *testing.T, line string) {
	module, pkg := "", regexp.MustCompile(` \./\S+`).FindString(line)
	if match := regexp.MustCompile(`^(?:cd|go -C) (\S+)`).FindStringSubmatch(line); match != nil {
		module = match[1]
	}
	files, _ := filepath.Glob(filepath.Join("../..", module, strings.TrimSpace(pkg), "*.go"))
	if pkg == "" || len(files) == 0 {
		t.Errorf("%s: no such package", line)
	}
	var source strings.Builder
	for _, file := range files {
		source.WriteString(readManual(t, strings.TrimPrefix(file, "../../")))
	}
	for _, match := range regexp.MustCompile(`-(?:run|bench) '?([\w|]+)`).FindAllStringSubmatch(line, -1) {
		for name := range strings.SplitSeq(match[1], "|") {
			if !regexp.MustCompile(`func \w*` + name + `\w*\(\w \*testing`).MatchString(source.String()) {
				t.Errorf("%s: nothing is named %s", line, name)
			}
		}
	}
}

func TestManualOnSigningIn(t *testing.T) {
	for _, c := range shownCommands(readManual(t, "docs/authorization.md")) {
		overEachHTTPTransport(t, func(t *testing.T, r remote, _ bool) {
			args := strings.Fields(c.line)[1:]
			args[len(args)-1] = r.url
			var stdout strings.Builder
			var stderr authtest.Terminal
			if status := run(args, console{strings.NewReader(""), &stdout, &stderr}); status != exitOK || r.issuer.Count("/authorize") != 1 {
				t.Errorf("%s: exit %d:\n%s%s", c.line, status, &stdout, &stderr)
			}
		})
	}
}
