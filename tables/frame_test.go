package tables

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

func twoPending(id jsonrpc.ID) (string, codec.Value, bool) {
	n, _ := id.Int()
	method, ok := map[int64]string{1: MethodListTools, 2: MethodPing}[n]
	return method, nil, ok
}

var frameCases = []struct {
	sender  Sender
	frame   string
	want    string // the value's type, or the start of the error
	onePass bool
}{
	{Client, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a"}}`, "*mcptypes.CallToolRequestParams", true},
	{Client, `{"params": {"name":"a"}, "jsonrpc": "2.0", "id": 1, "method": "tools/call"}`, "*mcptypes.CallToolRequestParams", true},
	{Client, `{"params":{"name":"a","method":"prompts/get"},"\u006dethod":"tools/call","jsonrpc":"2.0","id":1}`, "*mcptypes.CallToolRequestParams", false},
	{Client, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{}}`, "*mcptypes.CancelledNotificationParams", true},
	{Client, `{"jsonrpc":"2.0","id":1,"method":"ping","x":1}`, "*mcptypes.RequestParams", false},
	{Server, `{"jsonrpc":"2.0","id":1,"result":{"tools":[]}}`, "*mcptypes.ListToolsResult", true},
	{Server, `{"result":{"tools":[],"id":2},"jsonrpc":"2.0","id":1}`, "*mcptypes.ListToolsResult", true},
	{Server, `{"result":{"tools":[],"id":2},"jsonrpc":"2.0","id" :1}`, "*mcptypes.ListToolsResult", false},
	{Server, `{"jsonrpc":"2.0","id":1,"error":{"code":1,"message":""}}`, "<nil>", false},
	{Server, `{"result":{"id":2},"jsonrpc":"2.0"}`, "at /id: expected this required member", false},
	{Server, `{"jsonrpc":"2.0","id":3,"result":{}}`, "at /id: expected the id of a pending request, found 3", false},
	{Server, `{"jsonrpc":"2.0","id":1,"result":{"tools":[7]}}`, "at /result/tools/0: expected an object", false},
	{Client, `{"params":{"name":"a","method":"tools/call"},"jsonrpc":"2.0","id":1}`, "at the top level: expected the member", false},
	{Client, `{"jsonrpc":"2.0","method":"tools/call","params":{"name":"a"}}`, "at /method: expected a live notification", false},
	{Client, `{"jsonrpc":"2.0","id":1,"method":"server/discover","params":{}}`, "at /method: expected a live", false},
	{Client, `{"jsonrpc":"2.0","id":1,"method":"no/such","params":{}}`, "at /method: expected a method", false},
}

func TestDecode(t *testing.T) {
	for _, c := range frameCases {
		_, v, err := Core().Decode(eras.V20251125, c.sender, []byte(c.frame), twoPending)
		got := fmt.Sprintf("%T", v)
		if err != nil {
			got = err.Error()
		}
		if onePass := checkPassesAgree(t, c.sender, []byte(c.frame)); !strings.HasPrefix(got, c.want) || onePass != c.onePass {
			t.Errorf("%s: got %s, in one pass %t; want %s, %t", c.frame, got, onePass, c.want, c.onePass)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range frameCases {
		f.Add([]byte(c.frame))
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		checkPassesAgree(t, Client, frame)
		checkPassesAgree(t, Server, frame)
	})
}

// checkPassesAgree reports whether one pass read the frame. If so, two must give the same.
func checkPassesAgree(t *testing.T, sender Sender, frame []byte) bool {
	const rev = eras.V20251125
	f := frameReader{table: Core(), revision: rev, sender: sender, frame: frame}
	if genrt.Decode(rev, frame, genrt.Options{}, func(d *genrt.Decoder) { f.read(d, twoPending) }) != nil {
		return false
	}
	m, err := jsonrpc.Parse(frame)
	if err != nil || !reflect.DeepEqual(m, f.message) {
		t.Fatalf("%s: one pass gave %+v, and Parse %+v, %v", frame, f.message, m, err)
	}
	v, err := Core().decodeBody(rev, sender, &m, twoPending, nil)
	if err != nil || !reflect.DeepEqual(v, f.value) {
		text, _ := json.Marshal(f.value)
		t.Fatalf("%s: one pass gave the %T %s, and two %v, %v", frame, f.value, text, v, err)
	}
	return true
}
