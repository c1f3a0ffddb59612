package main

import (
	"bytes"
	"encoding/json"
	_ "unsafe" // for go:linkname

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var goSDK = library{"go-sdk", decodeGoSDK, encodeGoSDK}

// sdkUnmarshal is the decoder that go-sdk uses for params and results.
//
//go:linkname sdkUnmarshal github.com/modelcontextprotocol/go-sdk/internal/json.Unmarshal
func sdkUnmarshal(data []byte, v any) error

// decodeGoSDK leaves out the second pass that its server makes over _meta.
func decodeGoSDK(w *workload) (any, error) {
	m, err := jsonrpc.DecodeMessage(w.frame)
	if err != nil {
		return nil, err
	}
	switch w.shape {
	case callRequest:
		v := new(mcp.CallToolParamsRaw)
		return v, sdkUnmarshal(m.(*jsonrpc.Request).Params, v)
	case callResult:
		v := new(mcp.CallToolResult)
		return v, sdkUnmarshal(m.(*jsonrpc.Response).Result, v)
	}
	v := new(mcp.ListToolsResult)
	return v, sdkUnmarshal(m.(*jsonrpc.Response).Result, v)
}

func encodeGoSDK(w *workload, v any) ([]byte, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return nil, err
	}
	id, err := jsonrpc.MakeID(41.0)
	if err != nil {
		return nil, err
	}
	if w.shape == callRequest {
		return jsonrpc.EncodeMessage(&jsonrpc.Request{ID: id, Method: w.shape.method(), Params: body.Bytes()})
	}
	return jsonrpc.EncodeMessage(&jsonrpc.Response{ID: id, Result: body.Bytes()})
}
