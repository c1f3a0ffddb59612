package tasks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"
	"weak"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// Config describes a [Runner]. A field that is zero takes its default.
type Config struct {
	// Store keeps the tasks. The default is a new [MemoryStore].
	Store Store
	// TTL is how long a task exists, from its start. Work that is not done by then
	// is stopped. A client of 2025-11-25 may ask for less. The default is an hour.
	TTL time.Duration
	// PollInterval is the pause that clients are asked to leave between polls. The
	// default is half a second.
	PollInterval time.Duration
	// Lease is how long a task's process may be silent before the task fails. The
	// replicas' clocks must agree to within a third of it. The default is 15 seconds.
	Lease time.Duration
	// MaxRunning bounds the tasks at work in this process. The default is 4,096,
	// so that one user, who may have [StoreLimits.TasksPerOwner], cannot take them all.
	MaxRunning int
	// MaxBytes bounds one stored task, with its result or its questions and
	// answers. The default is 16 MiB.
	MaxBytes int

	_ [0]func() // not comparable, so that it can gain any field
}

// A Runner does tools' work as tasks, and answers the requests about them, both
// in this extension and in the core protocol of 2025-11-25. Only the user who began
// a task sees it: see [dispatch.Call.Principal]. It is safe for concurrent use.
type Runner struct {
	config    Config
	configErr error
	routers   sync.Map // a set of weak.Pointer[dispatch.Router]
	waiters   byTask[chan struct{}]
	followers followers

	mu       sync.Mutex
	jobs     map[string]*job
	stopping bool
	working  sync.WaitGroup
}

// NewRunner returns a Runner. A mistake in the config goes to the
// [dispatch.Router.Err] of each router that it is registered with.
func NewRunner(config Config) *Runner {
	r := &Runner{jobs: map[string]*job{}, config: Config{
		Store:        config.Store,
		TTL:          cmp.Or(config.TTL, time.Hour),
		PollInterval: cmp.Or(config.PollInterval, 500*time.Millisecond),
		Lease:        cmp.Or(config.Lease, 15*time.Second),
		MaxRunning:   cmp.Or(config.MaxRunning, 4096),
		MaxBytes:     cmp.Or(config.MaxBytes, 16<<20),
	}}
	if config.Store == nil {
		r.config.Store = new(MemoryStore)
	}
	switch c := r.config; {
	case min(c.TTL, c.PollInterval, c.Lease) < time.Millisecond:
		r.configErr = fmt.Errorf("tasks: TTL (%v), PollInterval (%v) and Lease (%v) must each be a millisecond or more", c.TTL, c.PollInterval, c.Lease)
	case c.MaxRunning < 0 || c.MaxBytes < smallTask:
		r.configErr = fmt.Errorf("tasks: MaxRunning (%d) must be positive, and MaxBytes (%d) at least %d", c.MaxRunning, c.MaxBytes, smallTask)
	}
	return r
}

// checkInterval is how often the store is asked about a task whose change the bus may not have told of.
func (r *Runner) checkInterval() time.Duration {
	return min(max(r.config.PollInterval, minInterval), r.config.Lease/3)
}

// Register has a router, which does not serve yet, declare tasks and answer the
// requests about them. It adds [Rows] to a table that lacks them. A second call
// does nothing, and package toolset makes the first for the tools that it registers.
func (r *Runner) Register(router *dispatch.Router) {
	key := weak.Make(router)
	if _, done := r.routers.LoadOrStore(key, true); done {
		return
	}
	runtime.AddCleanup(router, r.routers.Delete, any(key))
	router.AddError(r.configErr)
	router.OnBroadcast(Extension, func(id []byte) { r.wake(string(id)) })
	coreHandler{r}.register(router)
	if !slices.ContainsFunc(router.Revisions(), func(rev eras.Revision) bool { return rev.Era() == eras.Modern }) {
		return
	}
	if !slices.Contains(router.Table().Methods(), MethodUpdate) {
		router.AddRows(Rows())
	}
	Register(router, extensionHandler{r})
	router.OnSubscribe(r.subscribe)
}

// Accepted reports whether the client that makes a call takes a task for an answer:
// it has declared the extension, or at 2025-11-25 has asked for a task.
func Accepted(c *dispatch.Call, params *mcptypes.CallToolRequestParams) bool {
	if c.Revision().Era() == eras.Modern {
		return ext.Declared(c.ClientCapabilities(), Extension)
	}
	return c.Revision() == coreRevision && params.Task != nil
}

// Work is what a task does. It is written as a handler of tools/call is, and may
// use [dispatch.Ask]. The message of its progress becomes the task's statusMessage.
// Its context has the request's values, and ends when the task does.
type Work func(ctx context.Context, c *dispatch.Call) (*mcptypes.CallToolResult, error)

// Start answers a tools/call with a task, if that is [Accepted], and otherwise
// does the work at once. The handler returns what Start returns.
func (r *Runner) Start(ctx context.Context, c *dispatch.Call, params *mcptypes.CallToolRequestParams, work Work) (*mcptypes.CallToolResult, error) {
	if !Accepted(c, params) {
		return work(ctx, c)
	}
	if _, ok := r.routers.Load(weak.Make(c.Router())); !ok {
		return nil, errors.New("tasks: the router does not know this Runner: call its Register before serving")
	}
	ttl := r.config.TTL
	if asked := params.Task.GetTTL(); c.Revision() == coreRevision && asked > 0 && asked < ttl.Milliseconds() {
		ttl = time.Duration(asked) * time.Millisecond
	}
	rec := &record{Revision: c.Revision(), Owner: []byte(c.Principal(ctx)), Task: NewTask(ttl, r.config.PollInterval)}
	j := r.newJob(ctx, c.Router(), rec.Task.TaskID, ttl)
	err := r.admit(j)
	if err != nil {
		j.stop(err)
		return nil, err
	}
	if err := r.create(ctx, rec, ttl); err != nil {
		r.release(j)
		return nil, err
	}
	go j.run(j.detach(c, work))
	if c.Revision() == coreRevision {
		return nil, &tables.Interim{Result: &mcptypes.CreateTaskResult{Task: rec.coreTask()}}
	}
	return nil, rec.Task.Interim()
}

func (r *Runner) admit(j *job) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.stopping:
		return dispatch.Errorf(tables.CodeInternalError, "the server is shutting down, and starts no task")
	case len(r.jobs) >= r.config.MaxRunning:
		return dispatch.Errorf(tables.CodeInternalError, "the server has too many tasks at work: the limit is %d", r.config.MaxRunning)
	}
	r.jobs[j.id] = j
	r.working.Add(1)
	return nil
}

// release frees a job's place, once its work has returned or will not begin.
func (r *Runner) release(j *job) {
	j.stop(nil)
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.jobs, j.id)
	r.working.Done()
}

// runs is false once a job has been stopped, for nothing more of its work will be stored.
func (r *Runner) runs(id string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	j := r.jobs[id]
	return j != nil && j.ctx.Err() == nil
}

// Shutdown starts no more tasks, and waits for those at work in this process. When
// ctx is done it fails them, so that their clients need not wait for the lease to
// run out, and returns ctx's error.
func (r *Runner) Shutdown(ctx context.Context) error {
	r.mu.Lock()
	r.stopping = true
	r.mu.Unlock()
	idle := make(chan struct{})
	go func() {
		r.working.Wait()
		close(idle)
	}()
	select {
	case <-idle:
		return nil
	case <-ctx.Done():
	}
	var failing sync.WaitGroup
	r.mu.Lock()
	for _, j := range r.jobs {
		failing.Go(func() {
			j.abort(dispatch.Errorf(tables.CodeInternalError, "the server shut down before the task was done"))
		})
	}
	r.mu.Unlock()
	failing.Wait()
	return ctx.Err()
}

func report(ctx context.Context, router *dispatch.Router, id string, err error) {
	router.OnError(ctx, fmt.Errorf("tasks: task %s: %w", id, err))
}
