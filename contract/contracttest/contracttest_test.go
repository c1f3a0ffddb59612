package contracttest

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/promptset"
	"github.com/mcpwire/mcpwire/resourceset"
	"github.com/mcpwire/mcpwire/toolset"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newTools(longest int) *toolset.Set {
	type none = map[string]string
	tool := toolset.Define[none, string](fmt.Sprintf(`{"name":"find","inputSchema":{"type":"object","properties":{"q":{"type":"string","maxLength":%d}}}}`, longest))
	entry := tool.Handle(func(context.Context, *dispatch.Call, none) (string, error) { return "", nil })
	return must(toolset.New(entry.VisibleIf(func(context.Context, *dispatch.Call) bool { return false })))
}

var (
	tools   = newTools(3)
	prompts = must(promptset.New(promptset.Define[map[string]string](`{"name":"greet"}`).Handle(
		func(context.Context, *dispatch.Call, map[string]string) (*mcptypes.GetPromptResult, error) {
			return nil, nil
		})))
	resources = must(resourceset.New(resourceset.DefineTemplate[map[string]string](`{"name":"note","uriTemplate":"note:///{id}"}`).Handle(
		func(context.Context, *dispatch.Call, map[string]string) (*mcptypes.ReadResourceResult, error) {
			return nil, nil
		})))
)

func TestContract(t *testing.T) {
	Check(t, "testdata/contract.json", tools, prompts, resources)
}

func ExampleMarshal() {
	text, _ := Marshal(prompts)
	fmt.Print(string(text))
	// Output:
	// {
	//   "prompts": [
	//     {
	//       "name": "greet"
	//     }
	//   ]
	// }
}

// A recorder is a test that keeps its failures to itself.
type recorder struct {
	testing.TB
	failures strings.Builder
}

func (r *recorder) Error(args ...any)                 { fmt.Fprintln(&r.failures, args...) }
func (r *recorder) Errorf(format string, args ...any) { r.Error(fmt.Sprintf(format, args...)) }
func (r *recorder) Fatal(args ...any)                 { r.Error(args...); runtime.Goexit() }
func (r *recorder) Fatalf(format string, args ...any) { r.Fatal(fmt.Sprintf(format, args...)) }

func TestCheck(t *testing.T) {
	defer func(was bool) { *update = was }(*update)
	file := filepath.Join(t.TempDir(), "new", "contract.json")
	for i, step := range []struct {
		update bool
		sets   []Set
		want   string
	}{
		{false, []Set{tools}, "is missing: run this test with -update-contract"},
		{true, []Set{tools, prompts, resources}, ""},
		{false, []Set{resources, tools, prompts}, ""},
		{false, []Set{newTools(2), prompts, resources}, `witness: {"q":"aaa"} [input-narrowed]`},
		{false, []Set{newTools(4), prompts, resources}, `safe: tool "find"`},
		{false, []Set{tools, resources}, `breaking: prompt "greet": is gone`},
		{false, []Set{tools, prompts}, `breaking: template "note:///{id}": is gone`},
		{false, []Set{tools, tools}, `a second tool named "find"`},
		{false, []Set{nil}, "is no set"},
		{true, []Set{tools}, ""},
		{false, []Set{tools}, ""},
	} {
		*update = step.update
		r := &recorder{TB: t}
		var done sync.WaitGroup
		done.Go(func() { Check(r, file, step.sets...) })
		done.Wait()
		if got := r.failures.String(); !strings.Contains(got, step.want) || step.want == "" && got != "" {
			t.Errorf("step %d: got %q, want %q", i, got, step.want)
		}
	}
}
