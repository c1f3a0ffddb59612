package mcpredis_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/toolset/infer"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

const lease = 5 * time.Second

// TestMain makes this program a replica if it is told of a Redis.
func TestMain(m *testing.M) {
	address := os.Getenv("REPLICA_OF_REDIS")
	if address == "" {
		os.Exit(m.Run())
	}
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer stop()
		_, _ = io.Copy(io.Discard, os.Stdin) // so that it does not outlive the test
	}()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	fmt.Printf("http://%s\n", listener.Addr())
	if err := serve(ctx, listener, address, make([]byte, 32), slog.New(slog.DiscardHandler)); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

type order struct {
	Endless bool `json:"endless,omitzero"`
}

type built struct {
	Target  string `json:"target"`
	Process int    `json:"process"`
}

// working counts the endless builds in this process.
var working atomic.Int64

func build(ctx context.Context, c *dispatch.Call, o order) (built, error) {
	if o.Endless {
		working.Add(1)
		defer working.Add(-1)
		<-ctx.Done()
		return built{}, ctx.Err()
	}
	answer, err := c.Elicit("target", &mcptypes.ElicitRequestFormParams{Message: "Which?", RequestedSchema: mcptypes.RequestedSchema{
		Properties: map[string]mcptypes.PrimitiveSchemaDefinition{"target": &mcptypes.StringSchema{Default: new("all")}},
	}})
	if err != nil {
		return built{}, err
	}
	target, _ := answer.Content["target"].AsString()
	return built{target, os.Getpid()}, nil
}

// announce returns how many endless builds are at work.
func announce(ctx context.Context, c *dispatch.Call, _ struct{}) (int64, error) {
	return working.Load(), dispatch.Publish(ctx, c.Router(), tables.ToolListChanged, nil)
}

var (
	buildTool    = infer.Define[order, built](mcptypes.Tool{Name: "build"})
	announceTool = infer.Define[struct{}, int64](mcptypes.Tool{Name: "announce"})
)

type replica struct {
	url     *url.URL
	process int
	kill    func()
	client  *dispatch.Client // of this replica alone
}

func startReplica(t *testing.T, redis *redisServer) *replica {
	cmd := exec.Command(must(os.Executable()))
	cmd.Env = append(os.Environ(), "REPLICA_OF_REDIS="+redis.address)
	must(cmd.StdinPipe())
	address, kill := start(t, cmd, "http://")
	return &replica{must(url.Parse(address)), cmd.Process.Pid, kill, dial(t, address)}
}

func dial(t *testing.T, address string) *dispatch.Client {
	config := dispatch.ClientConfig{Info: mcptypes.Implementation{Name: "test", Version: "1"}}
	config.Wire.OnError = func(context.Context, error) {} // each failure to listen again
	if err := ext.Declare(&config.Capabilities, tasks.Extension, &tasks.Settings{}); err != nil {
		t.Fatal(err)
	}
	client := dispatch.NewClient(must(tables.Core().With(tasks.Rows())), must(streamable.NewCarrier(address, streamable.CarrierOptions{})), config)
	dispatch.Answer(client, tables.Elicit, func(context.Context, mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
		return &mcptypes.ElicitResult{Action: mcptypes.ElicitActionAccept}, nil
	})
	t.Cleanup(func() { client.Close() })
	must(client.Connect(within(t)))
	return client
}

// A balancer is a round-robin proxy. It knows nothing of health, and answers 502 for a replica that is dead.
type balancer struct {
	replicas []*replica
	turn     atomic.Int64
	last     atomic.Pointer[replica]
}

func (b *balancer) start(t *testing.T) *dispatch.Client {
	proxy := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			to := b.replicas[b.turn.Add(1)%int64(len(b.replicas))]
			b.last.Store(to)
			r.SetURL(to.url)
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Or a quick reply closes the request's body before the proxy has read to its end, which breaks the reply off.
		_ = http.NewResponseController(w).EnableFullDuplex()
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return dial(t, server.URL)
}

func begin(t *testing.T, c *dispatch.Client, arguments string) string {
	t.Helper()
	_, err := dispatch.Do(within(t), c, tables.CallTool, &mcptypes.CallToolRequestParams{Name: "build", Arguments: []byte(arguments)})
	created := tasks.Created(err)
	if created == nil {
		t.Fatalf("got no task, but %v", err)
	}
	return created.TaskID
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > hangsAfter {
			t.Fatalf("hung, waiting for %s", what)
		}
	}
}

func (r *replica) awaitWorking(t *testing.T, builds int64) {
	t.Helper()
	eventually(t, fmt.Sprint(builds, " builds"), func() bool { return must(announceTool.Call(within(t), r.client, struct{}{})) == builds })
}

// listen sends "changed", a task's status, and "ended" or with the option "resumed".
func listen(t *testing.T, c *dispatch.Client, filter mcptypes.SubscriptionFilter, resubscribe bool) <-chan string {
	t.Helper()
	heard := make(chan string, 1024)
	var option dispatch.RequestOption
	if resubscribe {
		option = dispatch.WithResubscribe(func(context.Context, mcptypes.SubscriptionFilter) { heard <- "resumed" })
	}
	feed := must(c.Listen(t.Context(), filter, func(_ context.Context, _ string, params codec.Value) {
		if task, ok := params.(*tasks.TaskStatusNotificationParams); ok {
			heard <- string(task.Status)
		} else {
			heard <- "changed"
		}
	}, option))
	go func() {
		_ = feed.Wait()
		heard <- "ended"
	}()
	return heard
}

func hears(t *testing.T, heard <-chan string, want string) {
	t.Helper()
	for next(t, want, heard) != want {
	}
}

var toolChanges = mcptypes.SubscriptionFilter{ToolsListChanged: new(true)}

func changesOf(t *testing.T, id string) (filter mcptypes.SubscriptionFilter) {
	if err := tasks.SetTaskIDs("2026-07-28", &filter, []string{id}); err != nil {
		t.Fatal(err)
	}
	return filter
}

// wait follows a task in the background.
func wait(t *testing.T, c *dispatch.Client, id string) <-chan error {
	ended := make(chan error, 1)
	go func() {
		_, err := tasks.Wait(t.Context(), c, id)
		ended <- err
	}()
	return ended
}

func TestThreeReplicas(t *testing.T) {
	redis := startRedis(t)
	replicas := []*replica{startReplica(t, redis), startReplica(t, redis), startReplica(t, redis)}
	proxy := &balancer{replicas: replicas}
	client := proxy.start(t)
	// elsewhere checks that the proxy's last request did not go to the replica that began a task.
	elsewhere := func(t *testing.T, origin *replica, result codec.Value, err error) {
		t.Helper()
		if err != nil || proxy.last.Load() == origin {
			t.Fatalf("got %v, %v from process %d, and the task began in %d", result, err, proxy.last.Load().process, origin.process)
		}
	}

	t.Run("a task is polled and answered through the others", func(t *testing.T) {
		id, origin := begin(t, client, `{}`), proxy.last.Load()
		eventually(t, "the question", func() bool {
			return must(dispatch.Do(within(t), origin.client, tasks.Get, &tasks.GetTaskRequestParams{TaskID: id})).Status == tasks.StatusInputRequired
		})
		task, err := dispatch.Do(within(t), client, tasks.Get, &tasks.GetTaskRequestParams{TaskID: id})
		elsewhere(t, origin, task, err)
		updated, err := dispatch.Do(within(t), client, tasks.Update, &tasks.UpdateTaskRequestParams{TaskID: id, InputResponses: must(client.AnswerInput(within(t), task.InputRequests))})
		elsewhere(t, origin, updated, err)
		if got, want := must(tasks.Wait(within(t), client, id)).StructuredContent, fmt.Sprintf(`{"target":"all","process":%d}`, origin.process); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if got := must(buildTool.Call(within(t), client, order{})); got.Target != "all" {
			t.Errorf("a typed call got %+v", got)
		}
	})

	t.Run("a task is followed and cancelled through the others", func(t *testing.T) {
		id, origin := begin(t, client, `{"endless":true}`), proxy.last.Load()
		origin.awaitWorking(t, 1)
		follower := listen(t, client, changesOf(t, id), false)
		elsewhere(t, origin, nil, nil)
		cancelled, err := dispatch.Do(within(t), client, tasks.Cancel, &tasks.CancelTaskRequestParams{TaskID: id})
		elsewhere(t, origin, cancelled, err)
		hears(t, follower, "cancelled")
		origin.awaitWorking(t, 0)
	})

	t.Run("a change reaches listeners on all", func(t *testing.T) {
		for _, origin := range replicas {
			listeners := map[*replica]<-chan string{}
			for range replicas {
				heard := listen(t, client, toolChanges, false)
				listeners[proxy.last.Load()] = heard
			}
			must(announceTool.Call(within(t), origin.client, struct{}{}))
			for _, r := range replicas {
				hears(t, listeners[r], "changed")
			}
		}
	})

	t.Run("nothing hangs after a process is killed", func(t *testing.T) {
		victim, survivor := replicas[0], replicas[1]
		id := begin(t, victim.client, `{"endless":true}`)
		follower, stream, call := listen(t, survivor.client, changesOf(t, id), false), listen(t, victim.client, toolChanges, false), wait(t, client, id)
		victim.kill()
		killed := time.Now()
		hears(t, stream, "ended")
		hears(t, follower, "failed")
		t.Logf("with a lease of %v, the task failed after %v", lease, time.Since(killed).Round(time.Millisecond))
		if err := next(t, "the call", call); err == nil || !strings.Contains(err.Error(), "has stopped") {
			t.Errorf("the call ended with %v", err)
		}
	})

	// The next Redis must last as long as the whole test.
	restartRedis := func() { redis.start(t) }
	t.Run("nothing hangs after Redis restarts", func(t *testing.T) {
		a, b := replicas[1], replicas[2]
		id := begin(t, a.client, `{"endless":true}`)
		a.awaitWorking(t, 1)
		follower, stream, lasting, call := listen(t, b.client, changesOf(t, id), false), listen(t, a.client, toolChanges, false), listen(t, b.client, toolChanges, true), wait(t, client, id)
		redis.kill()
		killed := time.Now()
		hears(t, stream, "ended")
		hears(t, follower, "ended")
		t.Logf("the streams ended after %v", time.Since(killed).Round(time.Millisecond))
		if _, err := buildTool.Call(within(t), a.client, order{}); err == nil || errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("without Redis, a call ended with %v", err)
		}

		restartRedis()
		hears(t, lasting, "resumed")
		if err := next(t, "the call", call); err == nil {
			t.Error("a task that Redis lost has a result")
		}
		a.awaitWorking(t, 0)
		hears(t, lasting, "changed")
		eventually(t, "a new task", func() bool {
			got, _ := buildTool.Call(within(t), client, order{}) // every third gets a 502
			return got.Target == "all"
		})
	})
}
