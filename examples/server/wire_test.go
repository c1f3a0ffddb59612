package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/check/checktest"
	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/schema/validate"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A setting is one revision over one transport, with a server of its own.
type setting struct {
	rev  eras.Revision
	http bool
}

// everywhere runs the test in every setting from a revision on.
func everywhere(t *testing.T, since eras.Revision, test func(*testing.T, setting)) {
	t.Parallel()
	for _, rev := range eras.All() {
		for transport, http := range map[string]bool{"stdio": false, "http": true} {
			if rev >= since {
				t.Run(string(rev)+"/"+transport, func(t *testing.T) {
					t.Parallel()
					test(t, setting{rev, http})
				})
			}
		}
	}
}

func (s setting) carrier(t *testing.T) dispatch.Carrier {
	router := must(newServer(false)).router
	if s.http {
		handler := must(streamable.NewHandler(router, streamable.Options{}))
		web := httptest.NewServer(handler)
		t.Cleanup(web.Close)
		t.Cleanup(handler.Drain)
		return must(streamable.NewCarrier(web.URL, streamable.CarrierOptions{}))
	}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() {
		serverOut.CloseWithError(stdio.Serve(context.Background(), router, stdio.Options{In: serverIn, Out: serverOut}))
	}()
	return stdio.NewCarrier(clientIn, clientOut, stdio.CarrierOptions{})
}

// dial returns a client whose traffic is checked. It can be asked nothing yet.
func (s setting) dial(t *testing.T, config dispatch.ClientConfig) *dispatch.Client {
	config.Info, config.Revisions = mcptypes.Implementation{Name: "test", Version: "1"}, []eras.Revision{s.rev}
	table := must(newTable(false))
	client := dispatch.NewClient(table, &tap{
		Carrier:   s.carrier(t),
		t:         t,
		rev:       s.rev,
		validator: validate.New(table),
		recorder:  checktest.New(t, check.Options{Table: table}, check.RuleDeprecated),
		requests:  map[jsonrpc.ID][]byte{},
	}, config)
	t.Cleanup(func() { client.Close() })
	return client
}

// A tap holds each of the server's frames to its revision's schema, and the
// conversation to package check.
type tap struct {
	dispatch.Carrier
	t         *testing.T
	rev       eras.Revision
	validator *validate.Validator
	recorder  *checktest.Recorder

	mu       sync.Mutex
	requests map[jsonrpc.ID][]byte
	closed   bool
}

func (p *tap) Start(receive func([]byte), fail func(error)) {
	p.Carrier.Start(func(frame []byte) { p.fromServer(frame); receive(frame) }, fail)
}

func (p *tap) Send(ctx context.Context, out dispatch.Outbound) error {
	p.fromClient(out)
	if receive := out.Receive; receive != nil {
		out.Receive = func(frame []byte) bool { p.fromServer(frame); return receive(frame) }
	}
	return p.Carrier.Send(ctx, out)
}

func (p *tap) Close() error {
	err := p.Carrier.Close()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	return err
}

func (p *tap) fromClient(out dispatch.Outbound) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return
	}
	if out.Receive != nil {
		p.requests[out.ID] = bytes.Clone(out.Frame)
	}
	p.recorder.Client(out.Frame)
}

func (p *tap) fromServer(data []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return
	}
	p.recorder.Server(data)
	frame := validate.Frame{Revision: p.rev, Sender: tables.Server, Data: data}
	if m, err := jsonrpc.Parse(data); err == nil && m.Method == "" {
		frame.Request = p.requests[m.ID]
	}
	if err := p.validator.Frame(frame); err != nil {
		p.t.Errorf("the server sent %s: %v", data, err)
	}
	if foreign, err := p.validator.ForeignInFrame(frame); err != nil || len(foreign) > 0 {
		p.t.Errorf("the server sent %s, with members of other revisions: %v %v", data, foreign, err)
	}
}

// helpful has the client answer whatever the revision lets a server ask.
func (s setting) helpful(c *dispatch.Client) *dispatch.Client {
	dispatch.Answer(c, tables.ListRoots, func(context.Context, *mcptypes.ListRootsRequestParams) (*mcptypes.ListRootsResult, error) {
		return &mcptypes.ListRootsResult{Roots: []mcptypes.Root{{URI: "file:///project"}}}, nil
	})
	dispatch.Answer(c, tables.CreateMessage, func(_ context.Context, p *mcptypes.CreateMessageRequestParams) (*mcptypes.CreateMessageResult, error) {
		return &mcptypes.CreateMessageResult{Model: "parrot", Role: mcptypes.RoleAssistant, Content: p.Messages[0].Content}, nil
	})
	if s.rev >= eras.V20250618 {
		dispatch.Answer(c, tables.Elicit, fillIn)
	}
	return c
}

// fillIn answers yes, 1, or the first choice. In a text field it enters "my" and the field's name.
func fillIn(_ context.Context, p mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
	filled := map[string]mcptypes.ElicitValue{}
	for name, field := range p.(*mcptypes.ElicitRequestFormParams).RequestedSchema.Properties {
		switch field := field.(type) {
		case *mcptypes.StringSchema:
			filled[name] = mcptypes.StringElicitValue("my " + name)
		case *mcptypes.BooleanSchema:
			filled[name] = mcptypes.BoolElicitValue(true)
		case *mcptypes.NumberSchema:
			filled[name] = mcptypes.IntElicitValue(1)
		case *mcptypes.UntitledSingleSelectEnumSchema:
			filled[name] = mcptypes.StringElicitValue(field.Enum[0])
		case *mcptypes.TitledSingleSelectEnumSchema:
			filled[name] = mcptypes.StringElicitValue(field.OneOf[0].Const)
		case *mcptypes.LegacyTitledEnumSchema:
			filled[name] = mcptypes.StringElicitValue(field.Enum[0])
		default:
			filled[name] = mcptypes.StringsElicitValue([]string{})
		}
	}
	return &mcptypes.ElicitResult{Action: mcptypes.ElicitActionAccept, Content: filled}, nil
}

func call(t *testing.T, c *dispatch.Client, name, arguments string, opts ...dispatch.RequestOption) (*toolResult, error) {
	p := &mcptypes.CallToolRequestParams{Name: name}
	if arguments != "" {
		p.Arguments = []byte(arguments)
	}
	return dispatch.Do(t.Context(), c, tables.CallTool, p, opts...)
}

// holds returns a check of a request's outcome: the result's JSON has the text in it.
func holds(t *testing.T, want string) func(codec.Value, error) {
	return func(result codec.Value, err error) {
		t.Helper()
		if err != nil {
			t.Errorf("got %v, want %s", err, want)
		} else if got := must(codec.Marshal(eras.Latest(), result)); !strings.Contains(string(got), want) {
			t.Errorf("got %s, want %s in it", got, want)
		}
	}
}

// fails returns a check of a request's outcome: it is an error with the code.
func fails(t *testing.T, code int64) func(codec.Value, error) {
	return func(_ codec.Value, err error) {
		t.Helper()
		if rpc, ok := errors.AsType[*jsonrpc.Error](err); !ok || rpc.Code != code {
			t.Errorf("got %v, want the code %d", err, code)
		}
	}
}

func next[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case v := <-from:
		return v
	case <-time.After(20 * time.Second):
		t.Fatal("nothing came")
		panic("unreachable")
	}
}
