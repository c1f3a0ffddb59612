package main

import (
	"context"
	"errors"
	"log"
	"maps"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

const (
	taskTTL      = 10 * time.Minute
	pollInterval = 250 * time.Millisecond
	maxTasks     = 1024
)

type (
	forms   = map[string]mcptypes.ElicitRequestParams
	answers = map[string]*mcptypes.ElicitResult

	// A job is a tool's work, written to run in a task or in the call itself.
	// It must return any error of ask, and use no key twice.
	job func(ctx context.Context, ask askFunc) (*toolResult, error)
	// An askFunc shows the user all of the forms, and returns the answers under the same keys.
	askFunc func(forms) (answers, error)
)

// A taskStore runs jobs and keeps their tasks in memory. Knowing a task's
// random id is all that it takes to reach it: a server that has users must also
// check whose it is.
type taskStore struct {
	watchers *tasks.Watchers

	mu      sync.Mutex
	entries map[string]*taskEntry
}

type taskEntry struct {
	task     *tasks.DetailedTask
	stop     context.CancelFunc
	answers  answers      // so far, in this round
	answered chan answers // has room for the one round that the job waits for
}

func newTaskStore(r *dispatch.Router) *taskStore {
	s := &taskStore{entries: map[string]*taskEntry{}}
	tasks.Register(r, s)
	s.watchers = tasks.Watch(r, func(_ context.Context, _ *dispatch.Call, id string) bool {
		return s.with(id, func(*taskEntry) error { return nil }) == nil
	})
	return s
}

// start begins a task, and returns the interim result that tells the client of it.
func (s *taskStore) start(ctx context.Context, rev eras.Revision, work job) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.entries) >= maxTasks {
		return dispatch.Errorf(tables.CodeInternalError, "the server holds %d tasks already; each is kept for %v", maxTasks, taskTTL)
	}
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx)) // the task outlives the call
	e := &taskEntry{task: tasks.NewTask(taskTTL, pollInterval), stop: stop, answered: make(chan answers, 1)}
	id := e.task.TaskID
	s.entries[id] = e
	time.AfterFunc(taskTTL, func() { s.forget(id) })
	go func() {
		defer stop()
		result, err := work(ctx, func(f forms) (answers, error) { return s.ask(ctx, e, f) })
		s.finish(ctx, e, rev, result, err)
	}()
	return e.task.Interim()
}

// ask parks a job until the client has answered every form.
func (s *taskStore) ask(ctx context.Context, e *taskEntry, f forms) (answers, error) {
	requests := mcptypes.InputRequests{}
	for key, form := range f {
		requests[key] = &mcptypes.ElicitRequest{Params: form}
	}
	s.mu.Lock()
	err := e.task.NeedInput(requests)
	if err == nil {
		e.answers = answers{}
		s.announce(ctx, e)
	}
	s.mu.Unlock()
	if err != nil {
		return nil, err
	}
	select {
	case all := <-e.answered:
		return all, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *taskStore) finish(ctx context.Context, e *taskEntry, rev eras.Revision, result *toolResult, cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// Any other error is the task's own by now, for the client to read.
	if err := e.task.Finish(rev, result, cause); !errors.Is(err, tasks.ErrEnded) {
		s.announce(ctx, e)
	}
}

// announce tells those who follow a task. It needs the lock, which keeps the states in order.
func (s *taskStore) announce(ctx context.Context, e *taskEntry) {
	if err := s.watchers.Publish(ctx, e.task); err != nil {
		log.Printf("announcing a task: %v", err)
	}
}

func (s *taskStore) forget(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries[id].stop()
	delete(s.entries, id)
}

// with calls f under the lock.
func (s *taskStore) with(id string, f func(*taskEntry) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.entries[id]
	if e == nil {
		return tasks.NotFound(id)
	}
	return f(e)
}

func (s *taskStore) Get(_ context.Context, _ *dispatch.Call, p *tasks.GetTaskRequestParams) (result *tasks.GetTaskResult, err error) {
	err = s.with(p.TaskID, func(e *taskEntry) error {
		result = e.task.AsResult()
		return nil
	})
	return result, err
}

func (s *taskStore) Update(ctx context.Context, c *dispatch.Call, p *tasks.UpdateTaskRequestParams) (*tasks.UpdateTaskResult, error) {
	return &tasks.UpdateTaskResult{}, s.with(p.TaskID, func(e *taskEntry) error {
		updated := *e.task // a bad answer must leave the task as it was
		fresh, err := decodeAnswers(c.Revision(), updated.Answer(p.InputResponses))
		if err != nil || len(fresh) == 0 {
			return err
		}
		*e.task = updated
		maps.Copy(e.answers, fresh)
		if e.task.Status == tasks.StatusWorking {
			e.answered <- e.answers
		}
		s.announce(ctx, e)
		return nil
	})
}

func decodeAnswers(rev eras.Revision, responses mcptypes.InputResponses) (answers, error) {
	decoded := answers{}
	for key, text := range responses {
		decoded[key] = new(mcptypes.ElicitResult)
		if err := codec.Unmarshal(rev, text, decoded[key]); err != nil {
			return nil, dispatch.Errorf(tables.CodeInvalidParams, "the input response %q is not valid: %v", key, err)
		}
	}
	return decoded, nil
}

func (s *taskStore) Cancel(ctx context.Context, _ *dispatch.Call, p *tasks.CancelTaskRequestParams) (*tasks.CancelTaskResult, error) {
	return &tasks.CancelTaskResult{}, s.with(p.TaskID, func(e *taskEntry) error {
		if e.task.Cancel() == nil { // it is no fault to cancel a task that has ended
			e.stop()
			s.announce(ctx, e)
		}
		return nil
	})
}
