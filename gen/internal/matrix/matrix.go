// Package matrix is the generator's model and check stage for methods. From
// the schemas, the facts and the type model it builds a cell for every method,
// revision and sender, or reports every cell that the inputs leave open.
//
// A sender that never sends a method has the status [NotYet] in every
// revision, with no Since: nothing was taken from it, so nothing was removed.
package matrix

// A Matrix is the total table. Its lists are sorted, so the order of the input
// never shows. Only fields named Doc hold prose from the schemas.
type Matrix struct {
	Revisions    []string // oldest first
	Extension    string   // what must be declared to use these rows, if anything
	DeclaredBy   Sender   // who must declare it; empty for the client
	Methods      []*Method
	Additions    []Addition
	Errors       []Error
	Reserved     []Reserved
	Deprecations []Deprecation
}

// A Method is one method's descriptor and cells.
type Method struct {
	Method string
	GoName string
	Doc    string
	Params string // a model type's name
	Result string // the ordinary result's type, or empty for a notification
	Cells  []Cell // by revision, then sender
}

// A Cell is the verdict on a method for one revision and sender.
type Cell struct {
	Revision string
	Sender   Sender
	Kind     Kind
	Status   Status
	// Since is the revision in which the status began or, for NotYet, in which it ends.
	Since       string
	Reason      string
	Replacement string

	// The rest is set in live cells only.

	Definition         string
	ResponseDefinition string
	Params             string
	ParamsRequired     bool
	Results            []Result // the ordinary one first
	Capability         Capability
	Setting            Capability // its path is a member of the extension's settings
	Filter             string
	NameFrom           string
	Paged, Cacheable   bool
}

// Live reports whether the sender may send the method.
func (c Cell) Live() bool { return c.Status == Active || c.Status == Deprecated }

// A Result is one of the results of a request.
type Result struct {
	Type       string // a model type's name
	ShownBy    string // the member that marks it, if any
	Tag        string // that member's value, or empty if its presence is enough
	AskedBy    string // the member of the params that must ask for it, if any
	Capability Capability
}

// An Addition gives a result to a row of another table.
type Addition struct {
	Method   string
	Revision string
	Sender   Sender
	Result   Result
}

// A Capability is a dotted path into one side's capabilities. The zero
// Capability demands nothing.
type Capability struct {
	Owner Sender
	Path  string
}

// An Error is one error and its code in each revision that has it.
type Error struct {
	GoName  string
	Meaning string
	Codes   []Code // oldest first
}

// A Code is an error at one revision.
type Code struct {
	Revision     string
	Code         int64
	Definition   string // empty if the revision's schema has none
	Response     bool   // the definition describes the whole response
	Data         string // a model type's name, or empty if data is open
	DataRequired bool
}

// Reserved is a range of codes closed, at one revision, to all but its own.
type Reserved struct {
	Revision string
	Min, Max int64
}

// A Deprecation is a feature that the protocol discourages.
type Deprecation struct{ Feature, Since, Advice string }

// A Sender is a side of a conversation.
type Sender string

// The senders.
const (
	Client Sender = "client"
	Server Sender = "server"
)

var senders = [...]Sender{Client, Server}

func (s Sender) peer() Sender {
	if s == Client {
		return Server
	}
	return Client
}

// A Kind says how a method travels.
type Kind string

// The kinds.
const (
	Request      Kind = "request"
	Notification Kind = "notification"
	InputRequest Kind = "input-request"
)

// A Status is a cell's verdict.
type Status string

// The statuses.
const (
	NotYet     Status = "not-yet"
	Active     Status = "active"
	Deprecated Status = "deprecated"
	Removed    Status = "removed"
)
