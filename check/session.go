package check

import (
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/skills"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// A session is what earlier frames mean for later ones. A new handshake starts another.
type session struct {
	open       index               // the requests without a response, by id
	tokens     index               // those that may get progress, by token
	logging    int                 // how many open requests ask for log messages
	tasks      map[string]*request // the request that started each task
	inputs     map[input]tables.Row
	outputs    map[string]*outputSchema        // by tool
	skillFiles map[string]skills.SkillResource // by the key of their URI
	declared   declarations
	reusable   *request // closed, and free for the next call

	sides
	unreadable       int    // requests too broken to show their ids
	lastNotification string // its method, if the last call was one and was well formed
}

func newSession() session {
	return session{
		open: index{}, tokens: index{}, skillFiles: map[string]skills.SkillResource{},
		tasks: map[string]*request{}, inputs: map[input]tables.Row{}, outputs: map[string]*outputSchema{},
	}
}

// A request is what the check of a response needs to know.
type request struct {
	id     jsonrpc.ID
	line   int
	method string
	rev    eras.Revision
	sender tables.Sender // empty if either side may have sent it
	row    tables.Row    // zero for a vendor's method
	params codec.Value   // nil if they were refused

	subject      string        // the name, URI or task that it is about
	capabilities []byte        // the client's, if the request declares them
	output       *outputSchema // of the tool that it calls
	subscription *subscription // that it opens
	wantsLogs    bool

	token       jsonrpc.ID
	progress    float64
	hasProgress bool

	cancelled     bool
	maybeAnswered bool // an error has answered either it or another with its id
}

// An index holds requests by a key that the two sides choose independently.
type index map[jsonrpc.ID][]*request

func (x index) add(key jsonrpc.ID, r *request) {
	// Beyond a few, requests with one key cannot be told apart anyway.
	const limit = 16
	held := x[key]
	x[key] = append(held[max(len(held)-limit, 0):], r)
}

func (x index) remove(key jsonrpc.ID, r *request) {
	if rest := slices.DeleteFunc(x[key], func(other *request) bool { return other == r }); len(rest) > 0 {
		x[key] = rest
	} else {
		delete(x, key)
	}
}

// addressedTo returns the requests under a key that a side, if known, may have received.
func (x index) addressedTo(key jsonrpc.ID, receiver tables.Sender) []*request {
	sentIt := func(r *request) bool { return receiver != "" && r.sender == receiver }
	if !slices.ContainsFunc(x[key], sentIt) {
		return x[key]
	}
	return slices.DeleteFunc(slices.Clone(x[key]), sentIt)
}

func (c *Conversation) newRequest() *request {
	r := c.reusable
	if r == nil {
		return new(request)
	}
	*r, c.reusable = request{}, nil
	return r
}

func (c *Conversation) openRequest(r *request) {
	for _, other := range c.open[r.id] {
		if other.sender != r.sender || r.sender == "" {
			continue
		}
		if other.cancelled || other.maybeAnswered {
			c.closeRequest(other)
		} else {
			c.errorf(RuleDuplicateID, "/id", "the %s already uses id %s for the open request on line %d: give each request its own", r.sender, r.id, other.line)
		}
		break
	}
	c.open.add(r.id, r)
	if !r.token.IsZero() {
		c.tokens.add(r.token, r)
	}
	if r.wantsLogs {
		c.logging++
	}
}

// closeRequest leaves r as it is until the next call, which reuses it.
func (c *Conversation) closeRequest(r *request) {
	c.reusable = r
	c.open.remove(r.id, r)
	if !r.token.IsZero() {
		c.tokens.remove(r.token, r)
	}
	if r.wantsLogs {
		c.logging--
	}
}

// idOf returns the id or token that a JSON value spells, or the zero ID.
func idOf(value []byte) (id jsonrpc.ID) {
	if value == nil || id.UnmarshalJSON(value) != nil {
		return jsonrpc.ID{}
	}
	return id
}
