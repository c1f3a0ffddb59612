package dispatch_test

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A cannedResult is a carrier that answers tools/call with a text of its own, and then overwrites the frame.
type cannedResult struct {
	dispatch.Carrier
	result string
}

func (c cannedResult) Send(ctx context.Context, out dispatch.Outbound) error {
	if out.Method != tables.MethodCallTool {
		return c.Carrier.Send(ctx, out)
	}
	frame := fmt.Appendf(nil, `{"result":%s,"jsonrpc":"2.0","id":%s}`, c.result, out.ID)
	out.Receive(frame)
	clear(frame)
	return nil
}

// relayResult returns a proxy's response to a client at one revision, when a server at another has sent the result.
func relayResult(t *testing.T, client, server eras.Revision, result string, pass bool) (response any, passed bool) {
	carrier := cannedResult{&direct{conn: newRouter(t, dispatch.Config{}, nil).NewConn(dispatch.ConnOptions{})}, result}
	upstream := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{
		Info: mcptypes.Implementation{Name: "proxy"}, Revisions: []eras.Revision{server},
		Wire: dispatch.WireConfig{Options: []codec.Option{codec.Lenient(nil)}, OnError: func(context.Context, error) {}},
	})
	defer upstream.Close()
	r := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "proxy"}, Wire: dispatch.WireConfig{Downgrade: true}})
	r.Fallback(func(ctx context.Context, c *dispatch.Call, params codec.Value) (codec.Value, error) {
		var option dispatch.RequestOption
		if pass {
			option = dispatch.WithPassThrough(c)
		}
		result, err := upstream.Request(ctx, c.Method(), params, option)
		_, decoded := result.(*toolResult)
		passed = err == nil && !decoded
		return result, err
	})
	opts, meta := sessionAt(client), ""
	if client == modern {
		opts, meta = dispatch.ConnOptions{}, `,"_meta":{"io.modelcontextprotocol/protocolVersion":"`+string(modern)+`","io.modelcontextprotocol/clientCapabilities":{}}`
	}
	conn := r.NewConn(opts)
	defer conn.Close()
	reply := conn.Serve(t.Context(), dispatch.Inbound{Frame: []byte(`{"jsonrpc":"2.0","id":"a\"b","method":"tools/call","params":{"name":"t"` + meta + `}}`)})
	defer reply.Release()
	if err := json.Unmarshal(reply.Frame, &response); err != nil || strings.ContainsAny(string(reply.Frame), "\r\n") {
		t.Errorf("the response is %q: %v", reply.Frame, err)
	}
	return response, passed
}

func TestAResultPassesThroughOnlyIfDecodingWouldChangeNothing(t *testing.T) {
	const (
		text   = `"content":[{"type":"text","text":"a"}]`
		info   = `"_meta":{"io.modelcontextprotocol/serverInfo":{"name":"s","version":"1"}}`
		never  = eras.Revision("9999-01-01")
		always = eras.V20241105
	)
	long := strings.Repeat(`é \"x\" \u00e9 \ud83d\ude00 `, 300)
	for members, passesSince := range map[string]eras.Revision{
		text:                               always,
		text + ` , "isError" : true `:      always,
		text + `,"acme":[1.50,{"a":"\n"}]`: always,
		`"content":[{"text":"` + long + `","type":"text"}]`:                      always,
		`"content":[{"type":"resource","resource":{"uri":"a:b","blob":"AAAA"}}]`: always,
		`"content":[{"type":"audio","data":"AAAA","mimeType":"audio/wav"}]`:      eras.V20250326,
		`"content":[{"type":"text","text":"a","_meta":{}}]`:                      eras.V20250618,
		text + `,"structuredContent":{"a":"` + long + `"}`:                       eras.V20250618,
		text + `,"structuredContent":[1]`:                                        modern,
		text + `,` + info:                                                        modern,

		`"content":[],"structuredContent":{}`:                                 never,
		text + ",\n" + `"isError":false`:                                      never,
		text + ",\r" + `"isError":false`:                                      never,
		text + `,"isError":null`:                                              never,
		text + `,` + text:                                                     never,
		`"content":[{"type":"text","text":"\ud83d"}]`:                         never,
		`"content":[{"type":"text","text":"` + long + `\ude00\ud83d"}]`:       never,
		`"content":[{"type":"text","text":"` + "\xff" + `"}]`:                 never,
		`"content":[{"type":"text","text":"\x"}]`:                             never,
		`"content":[{"type":"text","text":1}]`:                                never,
		`"content":[{"type":"text"}]`:                                         never,
		`"content":[{"type":"video"}]`:                                        never,
		`"content":[{"type":"text","text":"a","annotations":{"priority":2}}]`: never,
	} {
		for _, server := range eras.All() {
			result := "{" + members + "}"
			if server == modern {
				result = `{"resultType":"complete",` + members + "}"
			}
			for _, client := range []eras.Revision{server, oldest} {
				want, _ := relayResult(t, client, server, result, false)
				got, passed := relayResult(t, client, server, result, true)
				if !reflect.DeepEqual(got, want) || passed != (client == server && server >= passesSince) {
					t.Errorf("%.200s from %s to %s: passed is %v, and the response %.300s, want %.300s", result, server, client, passed, asJSON(got), asJSON(want))
				}
			}
		}
	}
}

func TestAResultWithAnotherMetaStillGetsServerInfo(t *testing.T) {
	response, _ := relayResult(t, modern, modern, `{"resultType":"complete","content":[{"type":"text","text":"a"}],"_meta":{"acme":1}}`, true)
	if got := asJSON(response); !strings.Contains(got, `"_meta":{"acme":1,"io.modelcontextprotocol/serverInfo":{"name":"proxy"`) {
		t.Error(got)
	}
}
