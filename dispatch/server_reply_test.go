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

func TestAJobRunTwiceReleasesItsMemoryOnce(t *testing.T) {
	conn := dispatch.NewRouter(nil, dispatch.Config{}).NewConn(dispatch.ConnOptions{})
	defer conn.Close()
	ping := func(id int) *dispatch.Job {
		return conn.Accept(t.Context(), dispatch.Inbound{Frame: fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id)})
	}
	job := ping(1)
	first, second := job.Run(), job.Run()
	first.Release()
	second.Release()
	if a, b := ping(2).Run(), ping(3).Run(); &a.Frame[0] == &b.Frame[0] {
		t.Errorf("two replies share their memory: %s and %s", a.Frame, b.Frame)
	}
}
