package dispatch_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/tables"
)

// A forger answers tools/call with a frame of its own, in which ID stands for
// the request's id. Like a transport, it then reuses the frame's memory.
type forger struct {
	direct
	frame  string
	before runtime.MemStats // the frame was received
}

func (f *forger) Send(ctx context.Context, out dispatch.Outbound) error {
	if out.Method != tables.MethodCallTool {
		return f.direct.Send(ctx, out)
	}
	frame := []byte(strings.ReplaceAll(f.frame, "ID", out.ID.String()))
	runtime.ReadMemStats(&f.before)
	out.Receive(frame)
	clear(frame)
	return nil
}

func forging(t *testing.T, frame string, options ...codec.Option) (*dispatch.Client, *forger) {
	over := &forger{direct: direct{conn: newScript(t, newRouter(t, dispatch.Config{}, nil), dispatch.ConnOptions{}).conn}, frame: frame}
	return newClient(t, over, dispatch.ClientConfig{Revisions: []eras.Revision{legacy}, Wire: dispatch.WireConfig{Options: options}}), over
}

func TestAResultReadsAlikeInOnePassAndTwo(t *testing.T) {
	const content = `"content":[{"type":"text","text":"ok"}]`
	for frame, want := range map[string]string{
		`{"jsonrpc":"2.0","id":ID,"result":{` + content + `}}`:                            "ok",
		`{"result":{` + content + `},"jsonrpc":"2.0","id":ID}`:                            "ok",
		`{"result":{` + content + `,"acme":{"id":99}},"id":ID,"jsonrpc":"2.0"}`:           "ok",
		`{"result":{` + content + `},"id":ID,"jsonrpc":"2.0","acme":{"id":99}}`:           "ok",
		`{"jsonrpc":"2.0","id":ID,"result":{"content":[{"type":"text","text":7}]}}`:       "/result/content/0/text",
		`{"jsonrpc":"2.0","id":ID,"result":{` + content + `},"result":{` + content + `}}`: "malformed",
	} {
		// A client that reports repairs reads in two passes.
		for _, options := range [][]codec.Option{nil, {codec.Lenient(func(codec.Repair) {})}} {
			c, _ := forging(t, frame, options...)
			if want == "ok" {
				wantText(t, c, "t", want)
			} else {
				_, err := callTool(t.Context(), c, "t")
				wantError(t, err, want)
			}
		}
	}
}

func TestAResultIsCopiedOnce(t *testing.T) {
	long := strings.Repeat("x", 4<<20)
	c, over := forging(t, fmt.Sprintf(`{"jsonrpc":"2.0","id":ID,"result":{"content":[{"type":"text","text":%q}]}}`, long))
	wantText(t, c, "t", long)
	var after runtime.MemStats
	runtime.ReadMemStats(&after)
	wantEqual(t, (after.TotalAlloc-over.before.TotalAlloc)/uint64(len(long)), 1)
}
