package proxy

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"sync"
	"testing"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/schema/validate"
	"github.com/mcpwire/mcpwire/tables"
)

// A strictCarrier holds every frame that the proxy sends over a carrier to its
// revision's schema, and lets none have a member of another revision.
type strictCarrier struct {
	dispatch.Carrier
	t     *testing.T
	proxy tables.Sender // the side that it plays here

	mu       sync.Mutex
	revision eras.Revision // of the client's last frame
	requests map[jsonrpc.ID][]byte
	checked  int
}

func newStrictCarrier(t *testing.T, over dispatch.Carrier, proxy tables.Sender) *strictCarrier {
	return &strictCarrier{Carrier: over, t: t, proxy: proxy, requests: map[jsonrpc.ID][]byte{}}
}

func (sc *strictCarrier) Start(receive func([]byte), fail func(error)) {
	sc.Carrier.Start(func(frame []byte) {
		sc.see(tables.Server, "", frame)
		receive(frame)
	}, fail)
}

func (sc *strictCarrier) Send(ctx context.Context, out dispatch.Outbound) error {
	sc.see(tables.Client, out.Revision, out.Frame)
	if receive := out.Receive; receive != nil {
		out.Receive = func(frame []byte) bool {
			sc.see(tables.Server, "", frame)
			return receive(frame)
		}
	}
	return sc.Carrier.Send(ctx, out)
}

func (sc *strictCarrier) see(from tables.Sender, rev eras.Revision, data []byte) {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	sc.revision = cmp.Or(rev, sc.revision)
	m, err := jsonrpc.Parse(data)
	if from != sc.proxy {
		if m.Kind == jsonrpc.KindRequest {
			sc.requests[m.ID] = bytes.Clone(data)
		}
		return
	}
	f := validate.Frame{Revision: sc.revision, Sender: from, Data: data}
	if m.Kind.IsResponse() {
		f.Request = sc.requests[m.ID]
	}
	if err == nil {
		err = sc.judge(f, &m)
	}
	if sc.checked++; err != nil {
		sc.t.Errorf("at %s the proxy, as a %s, sent %s: %v", f.Revision, from, data, err)
	}
}

func (sc *strictCarrier) judge(f validate.Frame, m *jsonrpc.Message) error {
	v := validate.New(check.Table())
	var request struct{ Method string }
	_ = json.Unmarshal(f.Request, &request) // only a response has one
	if strings.HasPrefix(m.Method+request.Method, "acme/") {
		return v.Value(f.Revision, "JSONRPCMessage", f.Data) // no schema says more of a vendor's method
	}
	if foreign, _ := v.ForeignInFrame(f); len(foreign) > 0 {
		sc.t.Errorf("at %s the proxy sent %s, with members of other revisions: %v", f.Revision, f.Data, foreign)
	}
	return v.Frame(f)
}

// Close fails a carrier that was wired so that it saw nothing.
func (sc *strictCarrier) Close() error {
	err := sc.Carrier.Close()
	sc.mu.Lock()
	defer sc.mu.Unlock()
	if sc.checked == 0 {
		sc.t.Errorf("the proxy sent nothing as a %s", sc.proxy)
	}
	return err
}
