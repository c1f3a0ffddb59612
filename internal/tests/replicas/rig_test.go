package replicas

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/internal/protocol/authctx"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

const (
	modern = eras.V20260728
	core   = eras.V20251125
	lease  = 15 * time.Second
)

var (
	info       = mcptypes.Implementation{Name: "test", Version: "1"}
	errNetwork = errors.New("the network is down")
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func inBubble(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func wantError(t *testing.T, err error, code int64, text string) {
	t.Helper()
	if rpc, ok := errors.AsType[*jsonrpc.Error](err); !ok || rpc.Code != code || !strings.Contains(rpc.Message, text) {
		t.Errorf("got %v, want the code %d and %q", err, code, text)
	}
}

// A cluster is what replicas share.
type cluster struct {
	store tasks.MemoryStore

	mu          sync.Mutex
	subscribers []*func([]byte)
}

func (c *cluster) send(message []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, receive := range c.subscribers {
		(*receive)(message)
	}
}

// A replica is one server, and its link to the cluster's store and bus.
type replica struct {
	*dispatch.Router
	runner  *tasks.Runner
	cluster *cluster
	stopped chan error // why each work that was stopped was
	errors  chan error

	offline    atomic.Bool
	mute       atomic.Bool // it cannot publish
	disconnect chan struct{}
}

func (c *cluster) start(t *testing.T, config tasks.Config) *replica {
	r := &replica{cluster: c, stopped: make(chan error, 16), errors: make(chan error, 4096), disconnect: make(chan struct{})}
	config.Store = r
	r.runner = tasks.NewRunner(config)
	r.Router = dispatch.NewRouter(nil, dispatch.Config{
		Info:         info,
		Capabilities: mcptypes.ServerCapabilities{Resources: &mcptypes.ResourcesCapability{Subscribe: new(true)}},
		Wire:         dispatch.WireConfig{HideErrors: true, OnError: func(_ context.Context, err error) { r.errors <- err }},
	})
	dispatch.Handle(r.Router, tables.ListResources, func(context.Context, *dispatch.Call, *mcptypes.PaginatedRequestParams) (*mcptypes.ListResourcesResult, error) {
		return new(mcptypes.ListResourcesResult), nil
	})
	toolset.Register(r.Router, work.Handle(r.work).AsTask(r.runner), onlyTask.Handle(r.work).AsTask(r.runner), plain.Handle(r.work))
	t.Cleanup(r.JoinBus(r))
	if err := r.Err(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.runner.Shutdown(t.Context()) }) // which is done by then
	synctest.Wait()
	return r
}

func (r *replica) goOffline() {
	r.offline.Store(true)
	r.disconnect <- struct{}{}
	synctest.Wait()
}

func (r *replica) Create(ctx context.Context, id, owner string, data []byte, ttl time.Duration) error {
	if r.offline.Load() {
		return errNetwork
	}
	return r.cluster.store.Create(ctx, id, owner, data, ttl)
}

func (r *replica) Load(ctx context.Context, id string) ([]byte, int64, error) {
	if r.offline.Load() {
		return nil, 0, errNetwork
	}
	return r.cluster.store.Load(ctx, id)
}

func (r *replica) Update(ctx context.Context, id string, version int64, data []byte) error {
	if r.offline.Load() {
		return errNetwork
	}
	return r.cluster.store.Update(ctx, id, version, data)
}

func (r *replica) Publish(_ context.Context, message []byte) error {
	if r.offline.Load() || r.mute.Load() {
		return errNetwork
	}
	r.cluster.send(message)
	return nil
}

func (r *replica) Subscribe(ctx context.Context, ready func(), receive func([]byte)) error {
	if r.offline.Load() {
		return errNetwork
	}
	c := r.cluster
	c.mu.Lock()
	c.subscribers = append(c.subscribers, &receive)
	ready()
	c.mu.Unlock()
	select {
	case <-ctx.Done():
	case <-r.disconnect:
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.subscribers = slices.DeleteFunc(c.subscribers, func(s *func([]byte)) bool { return s == &receive })
	return errNetwork
}

// An order says what the work is to do.
type order struct {
	Seconds int    `json:"seconds,omitzero"`
	Ask     int    `json:"ask,omitzero"` // how often to ask for a name
	Fault   string `json:"fault,omitzero"`
}

type receipt struct {
	Name string `json:"name"`
}

const schemas = `
	"inputSchema": {"type": "object", "properties": {"seconds": {"type": "integer", "minimum": 0}, "ask": {"type": "integer"}, "fault": {"type": "string"}}},
	"outputSchema": {"type": "object", "properties": {"name": {"type": "string", "minLength": 1}}}}`

var (
	work     = toolset.Define[order, receipt](`{"name": "work",` + schemas)
	plain    = toolset.Define[order, receipt](`{"name": "plain",` + schemas)
	onlyTask = toolset.Define[order, receipt](`{"name": "only_task", "execution": {"taskSupport": "required"},` + schemas)

	nameForm = &mcptypes.ElicitRequestFormParams{Message: "Who?", RequestedSchema: mcptypes.RequestedSchema{
		Properties: map[string]mcptypes.PrimitiveSchemaDefinition{"name": &mcptypes.StringSchema{}}, Required: []string{"name"},
	}}
)

func (r *replica) work(ctx context.Context, c *dispatch.Call, o order) (receipt, error) {
	out := receipt{Name: "<nobody>"}
	if o.Ask > 0 {
		answer, err := c.Elicit("who", nameForm)
		if err != nil {
			return out, err
		}
		if len(c.State()) < o.Ask-1 {
			c.SetState(c.State() + "x")
			return out, c.NeedInput(mcptypes.InputRequests{"who": &mcptypes.ElicitRequest{Params: nameForm}})
		}
		out.Name, _ = answer.Content["name"].AsString()
	}
	if err := c.Progress(ctx, 1, 2, "halfway"); err != nil {
		return out, err
	}
	if o.Fault == "ignores its context" {
		ctx = context.Background()
	}
	select {
	case <-time.After(time.Duration(o.Seconds) * time.Second):
	case <-ctx.Done():
		r.stopped <- context.Cause(ctx)
		return out, ctx.Err()
	}
	switch o.Fault {
	case "output":
		out.Name = ""
	case "large":
		out.Name = strings.Repeat("x", 1<<16)
	case "tool":
		return out, &toolset.Error{Result: toolset.Text("no luck")}
	case "protocol":
		return out, dispatch.Errorf(4711, "out of order")
	case "panic":
		panic("a secret")
	}
	return out, nil
}

// A client is one user's, at one revision. It answers each form with the name Ann.
type client struct {
	*dispatch.Client
	t     *testing.T
	forms chan mcptypes.ElicitRequestParams
}

func (r *replica) dial(t *testing.T, rev eras.Revision, user string, extensions ...string) *client {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() {
		serverOut.CloseWithError(stdio.Serve(authctx.WithPrincipal(t.Context(), user), r.Router, stdio.Options{In: serverIn, Out: serverOut}))
	}()
	config := dispatch.ClientConfig{Info: info, Revisions: []eras.Revision{rev}}
	config.Capabilities.Extensions = map[string]json.RawMessage{}
	for _, id := range extensions {
		config.Capabilities.Extensions[id] = []byte("{}")
	}
	c := &client{dispatch.NewClient(r.Table(), stdio.NewCarrier(clientIn, clientOut, stdio.CarrierOptions{}), config), t, make(chan mcptypes.ElicitRequestParams, 16)}
	dispatch.Answer(c.Client, tables.Elicit, func(_ context.Context, form mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
		c.forms <- form
		answer := new(mcptypes.ElicitResult)
		return answer, answer.UnmarshalJSON([]byte(`{"action":"accept","content":{"name":"Ann"}}`))
	})
	t.Cleanup(func() { c.Close() })
	return c
}

// dialForTasks returns a modern client that has declared the extension.
func (r *replica) dialForTasks(t *testing.T) *client {
	return r.dial(t, modern, "ann", tasks.Extension)
}

func (c *client) call(tool string, o order, task *mcptypes.TaskMetadata) (*mcptypes.CallToolResult, error) {
	return dispatch.Do(c.t.Context(), c, tables.CallTool, &mcptypes.CallToolRequestParams{Name: tool, Arguments: must(json.Marshal(o)), Task: task})
}

// begin starts a task, and lets it run until it waits.
func (c *client) begin(o order) string {
	c.t.Helper()
	_, err := c.call("work", o, nil)
	created := tasks.Created(err)
	if created == nil {
		c.t.Fatalf("got no task, but %v", err)
	}
	synctest.Wait()
	return created.TaskID
}

func (c *client) get(id string) (*tasks.GetTaskResult, error) {
	return dispatch.Do(c.t.Context(), c, tasks.Get, &tasks.GetTaskRequestParams{TaskID: id})
}

func (c *client) cancel(id string) error {
	_, err := dispatch.Do(c.t.Context(), c, tasks.Cancel, &tasks.CancelTaskRequestParams{TaskID: id})
	return err
}

func (c *client) answer(id, content string) error {
	responses := mcptypes.InputResponses{"who": []byte(`{"action":"accept","content":` + content + `}`)}
	_, err := dispatch.Do(c.t.Context(), c, tasks.Update, &tasks.UpdateTaskRequestParams{TaskID: id, InputResponses: responses})
	return err
}

// A listener notes the status of each task, the URI of each resource and the method of each other change that it hears of.
type listener struct {
	*dispatch.Feed
	t     *testing.T
	heard chan string
}

func (c *client) listen(filter mcptypes.SubscriptionFilter) (*listener, error) {
	l := &listener{t: c.t, heard: make(chan string, 64)}
	feed, err := c.Listen(c.t.Context(), filter, func(_ context.Context, method string, params codec.Value) {
		switch p := params.(type) {
		case *tasks.TaskStatusNotificationParams:
			l.heard <- string(p.Status)
		case *mcptypes.ResourceUpdatedNotificationParams:
			l.heard <- p.URI
		default:
			l.heard <- method
		}
	})
	l.Feed = feed
	return l, err
}

func (c *client) follow(id string) *listener {
	var filter mcptypes.SubscriptionFilter
	if err := tasks.SetTaskIDs(modern, &filter, []string{id}); err != nil {
		c.t.Fatal(err)
	}
	return must(c.listen(filter))
}

// drain returns what was heard since the last call, with no time gone by.
func (l *listener) drain() (heard []string) {
	synctest.Wait()
	for len(l.heard) > 0 {
		heard = append(heard, <-l.heard)
	}
	return heard
}

func (l *listener) wants(want ...string) {
	l.t.Helper()
	if got := l.drain(); !slices.Equal(got, want) {
		l.t.Errorf("heard %q, want %q", got, want)
	}
}
