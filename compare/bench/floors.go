package main

import (
	"encoding/json"

	"github.com/bytedance/sonic"

	"github.com/mcpwire/mcpwire/codec/genrt"
)

// syntaxScan is our own scanner doing nothing but check that a frame is JSON.
var syntaxScan = library{name: "syntax scan", decode: func(w *workload) (any, error) {
	return nil, genrt.Decode("", w.frame, genrt.Options{}, func(d *genrt.Decoder) { d.Skip() })
}}

// plainSonic is the fastest general decoder, with its JIT and SIMD, reading
// structs that have just these workloads' members and checking no rule.
var plainSonic = library{
	name: "sonic",
	decode: func(w *workload) (any, error) {
		v := new(plainFrame)
		return v, sonic.Unmarshal(w.frame, v)
	},
	encode: func(_ *workload, v any) ([]byte, error) { return sonic.Marshal(v) },
}

type plainFrame struct {
	JSONRPC string       `json:"jsonrpc"`
	ID      int64        `json:"id"`
	Method  string       `json:"method,omitempty"`
	Params  *plainParams `json:"params,omitempty"`
	Result  *plainResult `json:"result,omitempty"`
}

type plainParams struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	Meta      struct {
		Version string `json:"io.modelcontextprotocol/protocolVersion"`
		Info    struct {
			Name    string `json:"name"`
			Version string `json:"version"`
		} `json:"io.modelcontextprotocol/clientInfo"`
		Capabilities  json.RawMessage `json:"io.modelcontextprotocol/clientCapabilities"`
		ProgressToken string          `json:"progressToken"`
	} `json:"_meta"`
}

type plainResult struct {
	ResultType string `json:"resultType"`
	Content    []struct {
		Type     string `json:"type"`
		Text     string `json:"text,omitempty"`
		Data     string `json:"data,omitempty"`
		MIMEType string `json:"mimeType,omitempty"`
	} `json:"content,omitempty"`
	StructuredContent json.RawMessage `json:"structuredContent,omitempty"`
	IsError           *bool           `json:"isError,omitempty"`
	Tools             []struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		InputSchema json.RawMessage `json:"inputSchema"`
		Annotations struct {
			Title      string `json:"title"`
			ReadOnly   bool   `json:"readOnlyHint"`
			Idempotent bool   `json:"idempotentHint"`
		} `json:"annotations"`
	} `json:"tools,omitempty"`
	TTLMs      int64  `json:"ttlMs,omitempty"`
	CacheScope string `json:"cacheScope,omitempty"`
}
