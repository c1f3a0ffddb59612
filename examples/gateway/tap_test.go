package main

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

// A tap holds every frame that the gateway sends over a carrier to its
// revision's schema, and lets none have a member of another revision.
type tap struct {
	dispatch.Carrier
	t       *testing.T
	gateway tables.Sender // the side that it plays here

	mu       sync.Mutex
	revision eras.Revision // of the client's last frame
	requests map[jsonrpc.ID][]byte
	checked  int
}

func newTap(t *testing.T, over dispatch.Carrier, gateway tables.Sender) *tap {
	return &tap{Carrier: over, t: t, gateway: gateway, requests: map[jsonrpc.ID][]byte{}}
}

func (tp *tap) Start(receive func([]byte), fail func(error)) {
	tp.Carrier.Start(func(frame []byte) {
		tp.see(tables.Server, "", frame)
		receive(frame)
	}, fail)
}

func (tp *tap) Send(ctx context.Context, out dispatch.Outbound) error {
	tp.see(tables.Client, out.Revision, out.Frame)
	if receive := out.Receive; receive != nil {
		out.Receive = func(frame []byte) bool {
			tp.see(tables.Server, "", frame)
			return receive(frame)
		}
	}
	return tp.Carrier.Send(ctx, out)
}

func (tp *tap) see(from tables.Sender, rev eras.Revision, data []byte) {
	tp.mu.Lock()
	defer tp.mu.Unlock()
	tp.revision = cmp.Or(rev, tp.revision)
	m, err := jsonrpc.Parse(data)
	if from != tp.gateway {
		if m.Kind == jsonrpc.KindRequest {
			tp.requests[m.ID] = bytes.Clone(data)
		}
		return
	}
	f := validate.Frame{Revision: tp.revision, Sender: from, Data: data}
	if m.Kind.IsResponse() {
		f.Request = tp.requests[m.ID]
	}
	if err == nil {
		err = tp.judge(f, &m)
	}
	if tp.checked++; err != nil {
		tp.t.Errorf("at %s the gateway, as a %s, sent %s: %v", f.Revision, from, data, err)
	}
}

func (tp *tap) judge(f validate.Frame, m *jsonrpc.Message) error {
	v := validate.New(check.Table())
	var request struct{ Method string }
	_ = json.Unmarshal(f.Request, &request) // only a response has one
	if strings.HasPrefix(m.Method+request.Method, "acme/") {
		return v.Value(f.Revision, "JSONRPCMessage", f.Data) // no schema says more of a vendor's method
	}
	if foreign, _ := v.ForeignInFrame(f); len(foreign) > 0 {
		tp.t.Errorf("at %s the gateway sent %s, with members of other revisions: %v", f.Revision, f.Data, foreign)
	}
	return v.Frame(f)
}

// Close fails a tap that was wired so that it saw nothing.
func (tp *tap) Close() error {
	err := tp.Carrier.Close()
	tp.mu.Lock()
	defer tp.mu.Unlock()
	if tp.checked == 0 {
		tp.t.Errorf("the gateway sent nothing as a %s", tp.gateway)
	}
	return err
}
