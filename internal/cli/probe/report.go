package probe

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/contractfile"
	"github.com/mcpwire/mcpwire/tables"
)

const reportVersion = 1

// A Report is all that a probe found. No part of it holds the target's secrets.
type Report struct {
	Version   int        `json:"version"`
	Name      string     `json:"name,omitempty"` // in a configuration
	Target    string     `json:"target"`
	Revisions []Revision `json:"revisions"` // oldest first
	// Findings has one finding for each cause.
	Findings []Finding `json:"-"`
	// Occurrences has one for each revision and method, by which programs select them.
	Occurrences []Finding `json:"findings"`

	transcript [][]byte
}

// A Revision is what came of trying one.
type Revision struct {
	Revision eras.Revision `json:"revision"`
	Outcome  Outcome       `json:"outcome"`
	// Offered is the revision that answered initialize, or those that a modern server lists.
	Offered      []string        `json:"offered,omitempty"`
	ServerInfo   json.RawMessage `json:"serverInfo,omitempty"`
	Capabilities json.RawMessage `json:"capabilities,omitempty"`
	Methods      []Method        `json:"methods"`

	lists map[string][][]byte // the entries of each list that was read whole, by its method
}

// An Outcome says whether a server speaks a revision.
type Outcome string

// The outcomes.
const (
	Spoken   Outcome = "spoken"
	Declined Outcome = "declined" // it offered another, or refused the opening request
	Failed   Outcome = "failed"   // the opening request got no answer
	NotTried Outcome = "not-tried"
)

// A Method is what came of one request, or of all the pages of a list.
type Method struct {
	Method  string  `json:"method"`
	Promise Promise `json:"promise"`
	Answer  Answer  `json:"answer"`
	// Code and Message are a JSON-RPC error's.
	Code       *int64 `json:"code,omitempty"`
	Message    string `json:"message,omitempty"`
	HTTPStatus int    `json:"httpStatus,omitempty"` // unless it is a success
	Items      *int   `json:"items,omitempty"`
	Pages      int    `json:"pages,omitempty"`
	// Bytes is the size of the results' frames as they came.
	Bytes int `json:"bytes,omitempty"`
}

// A Promise is what the table and the server's capabilities say of a method.
type Promise string

// The promises.
const (
	Promised   Promise = "promised"
	Undeclared Promise = "undeclared" // the server lacks the capability
	Removed    Promise = "removed"
	NotYet     Promise = "not-yet"
	Opening    Promise = "opening" // of a revision that the server does not speak
)

// An Answer is the kind of response that a request got.
type Answer string

// The answers.
const (
	Result  Answer = "result"
	Refusal Answer = "error"
	None    Answer = "none"
)

// asPromised reports whether the answer is the one to expect.
func (m Method) asPromised() bool {
	return m.Answer != None && (m.Promise == Opening || (m.Answer == Result) == (m.Promise == Promised))
}

// A Finding is one of package check's, or one of the probe's own.
type Finding struct {
	Revision eras.Revision `json:"revision,omitempty"`
	Method   string        `json:"method,omitempty"`
	// Line is that of the frame in the transcript, or zero.
	Line     int            `json:"line,omitempty"`
	Severity check.Severity `json:"severity"`
	Rule     check.Rule     `json:"rule"`
	Pointer  string         `json:"pointer"`
	Message  string         `json:"message"`
	// Repeat says that an earlier occurrence has the same cause.
	Repeat bool `json:"repeat,omitempty"`
	// AlsoAt and AlsoFor are the other revisions and methods at which the same cause showed.
	AlsoAt  []eras.Revision `json:"-"`
	AlsoFor []string        `json:"-"`

	advice        string // ends the message, unless the other revisions call for another
	failedRequest bool   // the HTTP client gave up on the response
}

func (f Finding) order() int {
	if i := slices.Index(eras.All(), f.Revision); i >= 0 {
		return i
	}
	return len(eras.All())
}

// The probe's own rules.
const (
	RuleHang       check.Rule = "hang"
	RuleExit       check.Rule = "exit"
	RuleJunk       check.Rule = "junk"
	RuleFlood      check.Rule = "flood"
	RuleHTTP                  = check.RuleHTTP
	RulePromise    check.Rule = "promise"
	RulePaging     check.Rule = "paging"
	RuleStart      check.Rule = "start"
	RuleNoRevision check.Rule = "no-revision"
)

// Frames returns how many frames were sent and received.
func (r *Report) Frames() int { return len(r.transcript) }

// Transcript returns every frame, one a line, the newest revision's first.
func (r *Report) Transcript() (text []byte) {
	for _, frame := range r.transcript {
		text = append(append(text, frame...), '\n')
	}
	return text
}

// Tools returns one tools/list result with all the pages of the newest revision
// that gave them all. It fails if none did.
func (r *Report) Tools() ([]byte, error) {
	for _, rev := range slices.Backward(r.Revisions) {
		if tools, whole := rev.lists[tables.MethodListTools]; whole {
			return contractfile.Format(map[contractfile.Kind][][]byte{contractfile.Tool: tools})
		}
	}
	return nil, errors.New("the server gave no whole list of tools")
}
