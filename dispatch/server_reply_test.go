package dispatch_test

import (
	"fmt"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
)

func TestOnlyAReleasedFrameIsWrittenOver(t *testing.T) {
	conn := dispatch.NewRouter(nil, dispatch.Config{}).NewConn(dispatch.ConnOptions{})
	defer conn.Close()
	kept := map[int]dispatch.Reply{}
	for id := range 100 {
		reply := conn.Serve(t.Context(), dispatch.Inbound{Frame: fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id)})
		if id%3 == 0 {
			kept[id] = reply
			continue
		}
		reply.Release()
		reply.Release() // the second does nothing
		if reply.Frame != nil {
			t.Fatalf("the released frame is %s", reply.Frame)
		}
	}
	for id, reply := range kept {
		if want := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{}}`, id); string(reply.Frame) != want {
			t.Errorf("got %s, want %s", reply.Frame, want)
		}
	}
}
