package check

import (
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// An input names an input request by what its retry repeats.
type input struct{ method, subject, state, key string }

func inputOf(r *request, state, key []byte) input {
	return input{r.method, strings.Clone(r.subject), rawjson.Text(state), string(key)}
}

// checkInputRequests checks the requests inside a valid input-required result.
func (c *Conversation) checkInputRequests(m *message, r *request) {
	state := rawjson.Find(m.Result, "requestState")
	for key, embedded := range rawjson.Members(rawjson.Find(m.Result, "inputRequests")) {
		row, _ := c.table.Lookup(rawjson.Text(rawjson.Find(embedded, "method")), m.rev, tables.Server)
		c.checkUse(r, &row, "/result/inputRequests"+jsonptr.Step(string(key)), rawjson.Find(embedded, "params"))
		putBounded(c.inputs, inputOf(r, state, key), row)
	}
}

// checkInputResponses checks each answer in a retry as the result of what was
// asked under its key. A server ignores the others.
func (c *Conversation) checkInputResponses(m *message, r *request) {
	for key, text := range rawjson.Members(rawjson.Find(m.Params, "inputResponses")) {
		asked := inputOf(r, rawjson.Find(m.Params, "requestState"), key)
		row, ok := c.inputs[asked]
		if !ok {
			continue
		}
		delete(c.inputs, asked)
		at, embedded := "/params/inputResponses"+jsonptr.Step(string(key)), request{row: row}
		result, err := c.decode(m, at, text, embedded.decodeResult)
		if err != nil {
			c.reportInvalidValue(m, at, row.Results()[0].Type.String(), text, "/result", err)
		} else if roots, ok := result.(*mcptypes.ListRootsResult); ok {
			c.checkRoots(at, roots)
		}
	}
}

func (c *Conversation) checkRoots(at string, result *mcptypes.ListRootsResult) {
	for i, root := range result.Roots {
		if !strings.HasPrefix(strings.ToLower(root.URI), "file://") {
			c.errorf(RuleRootURI, at+"/roots/"+strconv.Itoa(i)+"/uri", "must start with file://, not be %s", peertext.Quote(root.URI))
		}
	}
}
