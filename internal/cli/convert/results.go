package convert

import (
	"errors"
	"strings"

	"github.com/mcpwire/mcpwire/internal/protocol/shipped"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// responseTo converts a response to a method, with any of its results.
func responseTo(method string, sender tables.Sender) form {
	return func(j *job, text []byte) ([]byte, error) {
		m, err := j.parse(text, jsonrpc.KindResult)
		if err != nil {
			return nil, err
		}
		from, _ := shipped.Table().Lookup(method, j.From, sender)
		to, _ := shipped.Table().Lookup(method, j.To, sender)
		result, err := from.DecodeResult(nil, m.Result, j.decodeOptions()...)
		if err != nil {
			return nil, err
		}
		if m.Result, err = to.AppendResult(nil, j.downgraded("/result", result)); err != nil {
			return nil, err
		}
		return m.Append(nil)
	}
}

// anyResult takes a result whose request is not known. It can be checked for
// what all results share, but to guess its type from its shape, or to pass it
// to another revision unread, would risk invalid output.
func anyResult(j *job, text []byte) ([]byte, error) {
	if j.From != j.To {
		return nil, errors.New("a result does not say what it answers: name its type, such as CallToolResult or CallToolResultResponse")
	}
	return valueForm("Result", j.From)(j, text)
}

// inputResponse takes the result of any input request. Their required members
// tell them apart.
func inputResponse(j *job, text []byte) ([]byte, error) {
	var names []string
	for row := range shipped.Table().At(j.From).Rows() {
		if !row.Live() || row.Kind != tables.KindInputRequest {
			continue
		}
		name := row.Results()[0].Type.String()
		trial := job{Options: j.Options, fromRoot: j.fromRoot} // its notes are thrown away
		if _, err := row.DecodeResult(nil, text, trial.decodeOptions()...); err == nil {
			return valueForm(name, j.From)(j, text)
		}
		names = append(names, name)
	}
	if names == nil {
		return nil, fault(j.From, "", "a revision with input requests", "none")
	}
	return nil, fault(j.From, "", "a valid "+strings.Join(names, " or "), "none of them")
}
