package check

import (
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
	used       idSet               // by any request so far
	tasks      map[string]*request // the request that started each task
	inputs     map[input]tables.Row
	retries    retries
	pageScopes map[pageKey]string              // the cacheScope that each next page must have
	tools      map[string]*listedTool          // by name
	skillFiles map[string]skills.SkillResource // by the key of their URI
	declared   declarations
	handshake  handshake
	reusable   *request // closed, and free for the next call

	sides
	sawAnswer        bool   // the transcript has a request with its response
	unreadable       int    // requests too broken to show their ids, or forgotten
	excused          int    // the requests up to this number may go unanswered
	lastNotification string // its method, if the last call was one and was well formed
}

func newSession() session {
	return session{
		open: index{}, tokens: index{}, used: idSet{}, tasks: map[string]*request{}, inputs: map[input]tables.Row{},
		retries:    retries{awaited: map[callHash][]awaitedRetry{}, issued: map[issuedState]bool{}},
		pageScopes: map[pageKey]string{}, tools: map[string]*listedTool{}, skillFiles: map[string]skills.SkillResource{},
	}
}

// A request is what the check of a response needs to know.
type request struct {
	id       jsonrpc.ID
	line     int
	number   int       // among all requests
	size     int       // of its text
	exchange *exchange // that carried it, if known
	wording  uint64    // of its line in a log
	method   string
	rev      eras.Revision
	sender   tables.Sender // empty if either side may have sent it
	row      tables.Row    // zero for a vendor's method
	params   codec.Value   // nil if they were refused

	subject      string        // the name, URI or task that it is about
	capabilities []byte        // the client's, if the request declares them
	tool         *listedTool   // that it calls
	cacheScope   string        // of the page before the one that it asks for
	subscription *subscription // that it opens
	wantsLogs    bool

	token       jsonrpc.ID
	progress    float64
	hasProgress bool

	noAnswerDue   bool // it was cancelled, or refused by other means than a response
	maybeAnswered bool // an error has answered either it or another with its id
}
