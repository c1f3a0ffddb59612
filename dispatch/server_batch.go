package dispatch

import (
	"context"
	"slices"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// batchRevision is the only revision that has batches.
const batchRevision = eras.V20250326

func (conn *Conn) acceptBatch(ctx context.Context, in Inbound) *Job {
	j := conn.newJob(in)
	items, err := jsonrpc.ParseBatch(in.Frame, conn.router.Options...)
	if err != nil {
		j.refuse(ctx, "", jsonrpc.Refusal(err), statusBadRequest)
		return j
	}
	version, _ := versionHeader(in.Header)
	if rev, _ := conn.legacyRevision(version); rev != batchRevision || isModern(version) {
		j.refuse(ctx, "", Errorf(jsonrpc.CodeInvalidRequest, "only the revision %s has batches", batchRevision), statusBadRequest)
		return j
	}
	for i := range items {
		member := conn.newJob(in)
		member.batched = true
		member.accept(ctx, &items[i].Message, items[i].Err)
		j.members = append(j.members, member)
	}
	if !slices.ContainsFunc(j.members, func(member *Job) bool { return !member.done }) {
		j.runBatch()
	}
	return j
}

// runBatch runs the members in order. A batch that has responses fails only if
// all its members were refused, and one that has none if any was.
func (j *Job) runBatch() {
	var frame []byte
	separator, status, anyRefused := byte('['), statusBadRequest, false
	for _, member := range j.members {
		reply := member.Run()
		status, anyRefused = min(status, reply.Status), anyRefused || reply.Status == statusBadRequest
		if reply.Frame != nil {
			frame, separator = append(append(frame, separator), reply.Frame...), ','
		}
	}
	switch {
	case len(frame) == 0 && status == statusAccepted && anyRefused:
		j.settle(Reply{Status: statusBadRequest})
	case len(frame) == 0:
		j.settle(Reply{Status: status})
	case status == statusAccepted:
		j.settle(Reply{Frame: append(frame, ']'), Status: statusOK})
	default:
		j.settle(Reply{Frame: append(frame, ']'), Status: status})
	}
}
