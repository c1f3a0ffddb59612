package main

import (
	"fmt"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// A library reads a whole frame into its typed value, and writes that back.
type library struct {
	name   string
	decode func(w *workload) (any, error)
	encode func(w *workload, decoded any) ([]byte, error) // nil for one that only reads
}

var (
	// ours writes as our transports do: a request in a new buffer, and a result in a reused one.
	ours = library{"mcpwire", decodeOurs, func(w *workload, v any) ([]byte, error) {
		if w.shape == callRequest {
			return oursAllocating.encode(w, v)
		}
		return oursReusing.encode(w, v)
	}}
	oursAllocating = library{"new buffer", decodeOurs, func(w *workload, v any) ([]byte, error) { return appendOurs(nil, w, v) }}

	reusedBuffer []byte
	oursReusing  = library{"reused buffer", decodeOurs, func(w *workload, v any) (_ []byte, err error) {
		reusedBuffer, err = appendOurs(reusedBuffer[:0], w, v)
		return reusedBuffer, err
	}}
)

func decodeOurs(w *workload) (any, error) {
	sender := tables.Server
	if w.shape == callRequest {
		sender = tables.Client
	}
	pending := func(id jsonrpc.ID) (string, codec.Value, bool) { return w.shape.method(), nil, id == jsonrpc.IntID(41) }
	_, v, err := tables.Core().Decode(revision, sender, w.frame, pending)
	return v, err
}

// twoPasses is how a program reads a frame if it must see the envelope first.
var twoPasses = library{name: "two passes", decode: decodeInTwoPasses}

func decodeInTwoPasses(w *workload) (any, error) {
	m, err := jsonrpc.Parse(w.frame)
	if err != nil {
		return nil, err
	}
	method := m.Method
	if m.Kind == jsonrpc.KindResult {
		method = w.shape.method()
	}
	row, known := tables.Core().Lookup(method, revision, tables.Client)
	switch {
	case !known:
		return nil, fmt.Errorf("no row for %s", method)
	case w.shape == callRequest:
		return tables.CallTool.DecodeParams(row, m.Params)
	case w.shape == callResult:
		return tables.CallTool.DecodeResult(row, nil, m.Result)
	}
	return tables.ListTools.DecodeResult(row, nil, m.Result)
}

func appendOurs(dst []byte, w *workload, v any) ([]byte, error) {
	row, _ := tables.Core().Lookup(w.shape.method(), revision, tables.Client)
	if w.shape == callRequest {
		return row.AppendRequest(dst, jsonrpc.IntID(41), v.(codec.Value))
	}
	return row.AppendResponse(dst, jsonrpc.IntID(41), v.(codec.Value))
}
