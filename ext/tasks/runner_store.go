package tasks

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/tables"
)

// maxIDBytes keeps a peer's long text from the store. Our own ids are shorter.
const maxIDBytes = 64

func (r *Runner) renewLease(rec *record) { rec.LeaseEnds = time.Now().Add(r.config.Lease).UnixMilli() }

// limitWait keeps a store that does not answer from holding up a request, or from using up a lease.
func (r *Runner) limitWait(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, r.config.Lease/3)
}

func (r *Runner) create(ctx context.Context, rec *record, ttl time.Duration) error {
	ctx, cancel := r.limitWait(ctx)
	defer cancel()
	r.renewLease(rec)
	data, err := r.encode(rec)
	if err == nil {
		err = r.config.Store.Create(ctx, rec.Task.TaskID, string(rec.Owner), data, ttl)
	}
	return storeError(err)
}

// storeError makes a full store an error for the peer, which HideErrors lets through.
func storeError(err error) error {
	if errors.Is(err, ErrFull) {
		return dispatch.Errorf(tables.CodeInternalError, "%v", err)
	}
	return err
}

func (r *Runner) encode(rec *record) ([]byte, error) {
	rec.Version = recordVersion
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(rec); err != nil {
		return nil, dispatch.Errorf(tables.CodeInternalError, "the task cannot be stored: %v", err)
	}
	if data.Len() > r.config.MaxBytes {
		return nil, dispatch.Errorf(tables.CodeInternalError, "the task is too large to store: the limit is %d bytes", r.config.MaxBytes)
	}
	return data.Bytes(), nil
}

func (r *Runner) load(ctx context.Context, id string) (rec *record, version int64, err error) {
	if len(id) > maxIDBytes {
		return nil, 0, ErrNotFound
	}
	data, version, err := r.config.Store.Load(ctx, id)
	if err != nil {
		return nil, 0, err
	}
	rec = new(record)
	switch err := json.Unmarshal(data, rec); {
	case err != nil:
		return nil, 0, fmt.Errorf("tasks: the stored task %q cannot be read: %w", id, err)
	case rec.Version != recordVersion || rec.Task == nil:
		return nil, 0, fmt.Errorf("tasks: the stored task %q is not a record of version %d", id, recordVersion)
	}
	return rec, version, nil
}

// change applies an edit to a stored task, and returns the task as it then is.
// Whichever replica first finds that a task's lease has run out fails it here.
func (r *Runner) change(ctx context.Context, router *dispatch.Router, id string, apply edit) (*record, error) {
	ctx, cancel := r.limitWait(ctx)
	defer cancel()
	for ctx.Err() == nil {
		rec, version, err := r.load(ctx, id)
		if err != nil {
			return nil, err
		}
		before := *rec.Task
		abandoned := !before.Status.Terminal() && time.Now().UnixMilli() > rec.LeaseEnds && !r.runs(id)
		if abandoned {
			err = rec.fail(dispatch.Errorf(tables.CodeInternalError, "the server that was working on the task has stopped"))
		} else {
			err = apply(rec)
		}
		if err == errUnchanged {
			return rec, nil
		}
		if err == nil {
			err = r.save(ctx, router, rec, version, &before)
		}
		if err != nil && !errors.Is(err, ErrConflict) {
			return nil, err
		}
		if err == nil && !abandoned {
			return rec, nil
		}
	}
	return nil, ctx.Err()
}

// save stores an edited record and, if clients can see the difference, tells those who wait for it.
func (r *Runner) save(ctx context.Context, router *dispatch.Router, rec *record, version int64, before *DetailedTask) error {
	task := rec.Task
	visible := task.Status != before.Status || len(task.InputRequests) != len(before.InputRequests) || task.GetStatusMessage() != before.GetStatusMessage()
	if visible {
		rec.Changes++
	}
	data, err := r.encode(rec)
	if err == nil {
		err = r.config.Store.Update(ctx, task.TaskID, version, data)
	}
	if err == nil && visible {
		r.followers.notify(ctx, rec)
		r.wake(task.TaskID)
		router.Broadcast(Extension, []byte(task.TaskID))
	}
	return storeError(err)
}

// changeFor is change on behalf of a client, to whom the task of another user,
// or of the other era, does not exist.
func (r *Runner) changeFor(ctx context.Context, c *dispatch.Call, id string, apply edit) (*record, error) {
	caller := c.Principal(ctx)
	rec, err := r.change(ctx, c.Router(), id, func(rec *record) error {
		if string(rec.Owner) != caller || rec.Revision.Era() != c.Revision().Era() {
			return ErrNotFound
		}
		return apply(rec)
	})
	if errors.Is(err, ErrNotFound) {
		return nil, errors.Join(NotFound(id), err) // the peer is sent the first
	}
	return rec, err
}
