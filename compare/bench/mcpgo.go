package main

import (
	"encoding/json"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

var mcpGo = library{"mcp-go", decodeMCPGo, encodeMCPGo}

// decodeMCPGo makes the passes of its server and of its stdio client: one to
// learn what the frame is, and then those that read it. It leaves out the
// server's check of member names.
func decodeMCPGo(w *workload) (any, error) {
	var head struct {
		JSONRPC, Method string
		ID              *mcp.RequestId
		Params          struct {
			Meta *mcp.Meta `json:"_meta"`
		}
	}
	if err := json.Unmarshal(w.frame, &head); err != nil {
		return nil, err
	}
	if w.shape == callRequest {
		v := new(mcp.CallToolRequest)
		return &v.Params, json.Unmarshal(w.frame, v)
	}
	var response transport.JSONRPCResponse
	if err := json.Unmarshal(w.frame, &response); err != nil {
		return nil, err
	}
	if w.shape == callResult {
		return mcp.ParseCallToolResult(&response.Result)
	}
	v := new(mcp.ListToolsResult)
	return v, json.Unmarshal(response.Result, v)
}

func encodeMCPGo(w *workload, v any) ([]byte, error) {
	id := mcp.NewRequestId(int64(41))
	if w.shape == callRequest {
		return json.Marshal(transport.JSONRPCRequest{JSONRPC: mcp.JSONRPC_VERSION, ID: id, Method: w.shape.method(), Params: v})
	}
	return json.Marshal(mcp.JSONRPCResponse{JSONRPC: mcp.JSONRPC_VERSION, ID: id, Result: v})
}
