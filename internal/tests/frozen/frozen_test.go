package frozen

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/gen"
	"github.com/mcpwire/mcpwire/internal/tests/frozen/testdata/v1/parcels"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

var version1 = os.DirFS("testdata/v1")

// Regenerating the fixtures would make the other tests pass whatever had broken.
func TestFixturesAreUnchanged(t *testing.T) {
	const want = "1e555d0b14422eeb7e03c6725d0acf4e82cd79a760cd1843f5f76637a96853a6"
	sum := sha256.New()
	err := fs.WalkDir(version1, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(version1, name)
		fmt.Fprintf(sum, "%s %q\n", name, content)
		return err
	})
	if got := fmt.Sprintf("%x", sum.Sum(nil)); err != nil || got != want {
		t.Errorf("testdata/v1 has changed: its sum is %s (error: %v)", got, err)
	}
}

func TestOldInputsGenerateTheSameNames(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, version1); err != nil {
		t.Fatal(err)
	}
	// The old package is in the copy too, so the run must also be able to replace it.
	if _, err := gen.RunFile(filepath.Join(dir, "mcpwire.json"), gen.FileOptions{}); err != nil {
		t.Fatal(err)
	}
	for pkg, declarations := range map[string][]string{
		"parcels": {"Track tables.Request[*TrackParams, *TrackResult]", "type StopPort struct", "HolderNull bool", "func GetDepot(", "CodeLost = 410"},
		"pinned":  {"package wire", "const Catalog ", "type Recipe struct", "Needed *bool", "SRC string"},
		"tools":   {"type WeighArgs struct"},
	} {
		source := sourceOf(t, filepath.Join(dir, pkg))
		for _, want := range declarations {
			if !strings.Contains(source, want) {
				t.Errorf("%s lacks %q", pkg, want)
			}
		}
	}
}

func sourceOf(t *testing.T, dir string) string {
	t.Helper()
	files, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	var source strings.Builder
	for _, file := range files {
		content, err := os.ReadFile(filepath.Join(dir, file.Name()))
		if err != nil {
			t.Fatal(err)
		}
		source.Write(content)
	}
	return source.String()
}

const members = `"state":"moving","stops":[{"kind":"port","name":"Faro","x":1},{"kind":"door","signed":false}],` +
	`"customs":{"b":1.0,"a":[]},"holder":null,"label":{"type":"text","text":"é"},"weights":{"box":0.5},"vendor":9007199254740993`

func TestOldCodeRoundTrips(t *testing.T) {
	for rev, text := range map[eras.Revision]string{
		eras.V20250618: `{` + members + `}`,
		eras.V20260728: `{"resultType":"complete",` + members + `}`,
	} {
		var result parcels.TrackResult
		if err := codec.Unmarshal(rev, []byte(text), &result); err != nil {
			t.Fatal(err)
		}
		if port, ok := result.Stops[0].(*parcels.StopPort); !ok || port.Name != "Faro" || !result.HolderNull || result.Weights["box"] != 0.5 {
			t.Errorf("%s: read %+v", rev, result)
		}
		if got, err := codec.Marshal(rev, &result); string(got) != text {
			t.Errorf("%s: got %s, %v\nwant %s", rev, got, err, text)
		}
	}
}

func TestOldCodeReadsWhatItStored(t *testing.T) {
	const stored = `{` + members + `}`
	var result parcels.TrackResult
	if err := json.Unmarshal([]byte(stored), &result); err != nil {
		t.Fatal(err)
	}
	if got, err := json.Marshal(result); string(got) != stored {
		t.Errorf("got %s, %v\nwant %s", got, err, stored)
	}
}

func TestOldCodeStillValidates(t *testing.T) {
	for _, c := range []struct {
		into          codec.Value
		text, pointer string
	}{
		{new(parcels.TrackParams), `{"code":"ab"}`, "/code"},
		{new(parcels.TrackParams), `{"code":"AB","limit":0}`, "/limit"},
		{new(parcels.TrackResult), `{"state":"lost","stops":[]}`, "/state"},
		{new(parcels.TrackResult), `{"state":"moving","stops":[{"kind":"port","name":""}]}`, "/stops/0/name"},
		{new(parcels.TrackResult), `{"state":"moving","stops":[{"kind":"door","x":1}]}`, "/stops/0/x"},
	} {
		err := codec.Unmarshal(eras.V20250618, []byte(c.text), c.into)
		if fault, ok := errors.AsType[*codec.Error](err); !ok || fault.Pointer != c.pointer {
			t.Errorf("%s: got %v, want a fault at %s", c.text, err, c.pointer)
		}
	}
}

type tracker struct{}

func (tracker) Track(_ context.Context, c *dispatch.Call, p *parcels.TrackParams) (*parcels.TrackResult, error) {
	depot, _, err := parcels.GetDepot(c.Revision(), p.Meta)
	return &parcels.TrackResult{State: "waiting", Stops: []parcels.Stop{&parcels.StopPort{Name: depot + p.Code}}}, err
}

func TestOldCodeStillServes(t *testing.T) {
	table, err := tables.Core().With(parcels.Rows())
	if err != nil {
		t.Fatal(err)
	}
	router := dispatch.NewRouter(table, dispatch.Config{Info: mcptypes.Implementation{Name: "parcels", Version: "1"}})
	parcels.Register(router, tracker{})
	conn := router.NewConn(dispatch.ConnOptions{})
	defer conn.Close()

	const request = `{"jsonrpc":"2.0","id":1,"method":"parcels/track","params":{"code":"B","_meta":{"com.example/depot":"A",` +
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientCapabilities":{"extensions":{"com.example/parcels":{}}}}}}`
	const want = `"result":{"resultType":"complete","state":"waiting","stops":[{"kind":"port","name":"AB"}]`
	if reply := conn.Serve(t.Context(), dispatch.Inbound{Frame: []byte(request)}); !strings.Contains(string(reply.Frame), want) {
		t.Errorf("got %s\nwant %s", reply.Frame, want)
	}
}
