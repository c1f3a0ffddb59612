package convert

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// parse reads a frame that must be of one of the kinds.
func (j *job) parse(text []byte, kinds ...jsonrpc.Kind) (jsonrpc.Message, error) {
	m, err := jsonrpc.Parse(text, j.decodeOptions()...)
	if err != nil || slices.Contains(kinds, m.Kind) {
		return m, err
	}
	var names []string
	for _, kind := range kinds {
		names = append(names, kind.String())
	}
	return m, fault(j.From, "", "a message of kind "+strings.Join(names, " or "), "one of kind "+m.Kind.String())
}

// frameOf converts a frame of one of the kinds, whatever its method.
func frameOf(kinds ...jsonrpc.Kind) form {
	return func(j *job, text []byte) ([]byte, error) {
		m, err := j.parse(text, kinds...)
		if err != nil {
			return nil, err
		}
		switch m.Kind {
		case jsonrpc.KindResult:
			m.Result, err = j.within("/result", anyResult, m.Result)
		case jsonrpc.KindError:
			m.Error, err = errorShape{}.convert(j, m.Error)
		default:
			_, err = calls{kind: m.Kind, open: true, framed: true}.params(j, &m)
		}
		if err != nil {
			return nil, err
		}
		return m.Append(nil)
	}
}

func anyMessage(j *job, text []byte) ([]byte, error) {
	if !jsonrpc.IsBatch(text) {
		return frameOf(jsonrpc.KindRequest, jsonrpc.KindNotification, jsonrpc.KindResult, jsonrpc.KindError)(j, text)
	}
	// A batch holds calls or responses, never both.
	if items, err := jsonrpc.ParseBatch(text); err == nil && items[0].Message.Kind.IsResponse() {
		return batchOf(frameOf(jsonrpc.KindResult, jsonrpc.KindError))(j, text)
	}
	return batchOf(frameOf(jsonrpc.KindRequest, jsonrpc.KindNotification))(j, text)
}

func batchOf(member form) form {
	return func(j *job, text []byte) ([]byte, error) {
		items, err := jsonrpc.ParseBatch(text)
		if err != nil {
			return nil, err
		}
		for _, rev := range []eras.Revision{j.From, j.To} {
			if rev != eras.V20250326 {
				return nil, fault(rev, "", "one message", "a batch, which only "+string(eras.V20250326)+" allows")
			}
		}
		members := make([][]byte, len(items))
		for i, item := range items {
			if members[i], err = j.within("/"+strconv.Itoa(i), member, item.Text); err != nil {
				return nil, err
			}
		}
		return slices.Concat([]byte("["), bytes.Join(members, []byte(",")), []byte("]")), nil
	}
}
