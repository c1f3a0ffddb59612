package check

import (
	"hash/maphash"
	"slices"

	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// retries is what input-required results have asked clients to repeat. Texts
// are kept as hashes, since they may be long.
type retries struct {
	awaited map[callHash][]awaitedRetry
	issued  map[issuedState]bool // so that a retry may be sent twice
}

// A callHash stands for a method and what it is about.
type callHash uint64

type awaitedRetry struct {
	state uint64 // zero if there is none
	id    jsonrpc.ID
	line  int
}

type issuedState struct {
	call  callHash
	state uint64
}

func (r *request) hash() callHash {
	return callHash(maphash.Comparable(hashSeed, [2]string{r.method, r.subject}))
}

func hashText(value []byte) uint64 {
	if value == nil {
		return 0
	}
	return maphash.String(hashSeed, rawjson.Text(value)) | 1
}

// awaitRetry takes a valid input-required result.
func (c *Conversation) awaitRetry(m *message, r *request) {
	const limit = 16 // calls of one tool that wait at once
	state := hashText(rawjson.Find(m.Result, "requestState"))
	call := r.hash()
	awaited := c.retries.awaited[call]
	putBounded(c.retries.awaited, call, append(awaited[max(len(awaited)-limit, 0):], awaitedRetry{state, r.id, c.frame.Line}))
	putBounded(c.retries.issued, issuedState{call, state}, true)
}

// checkRetry checks a request that repeats one which needed input.
func (c *Conversation) checkRetry(m *message, r *request) {
	call := r.hash()
	awaited := c.retries.awaited[call]
	if len(awaited) == 0 {
		return
	}
	state := hashText(rawjson.Find(m.Params, "requestState"))
	if state == 0 && rawjson.Find(m.Params, "inputResponses") == nil {
		return // a new call, as a client need not retry
	}
	i := slices.IndexFunc(awaited, func(a awaitedRetry) bool { return a.state == state })
	switch last := awaited[len(awaited)-1]; {
	case i >= 0:
		if awaited[i].id == r.id && !c.manyClients {
			c.errorf(RuleRetry, "/id", "is that of the request which this retries (answered on line %d): give the retry its own", awaited[i].line)
		}
		c.retries.awaited[call] = slices.Delete(awaited, i, i+1)
	case c.retries.issued[issuedState{call, state}] || !c.seesAll():
	case last.state == 0:
		c.errorf(RuleRetry, "/params/requestState", "was not in the result on line %d: send none", last.line)
	default:
		c.errorf(RuleRetry, "/params/requestState", "is not that of the result on line %d: send it back unchanged", last.line)
	}
}

var hashSeed = maphash.MakeSeed()
