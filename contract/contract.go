// Package contract guards what a server offers: its tools, prompts, resources
// and resource templates. It is for servers in any language, since it reads the
// lists that they send.
//
// [Compare] says what a new version breaks for the clients of the old one, and
// proves each break in a schema with a value. [Lint] says which hosts and model
// APIs will refuse a list that is legal MCP. Package contracttest compares a Go
// server with a committed contract in a test.
//
// A contract is one JSON object that merges a server's list results:
//
//	{"tools": [], "prompts": [], "resources": [], "resourceTemplates": []}
//
// Every member is optional, so a tools/list result is a contract. So are a
// response that carries one, and a bare array of tools. `mcpwire probe -contract`
// saves one from a live server.
package contract

import (
	"os"

	"github.com/mcpwire/mcpwire/internal/contractfile"
)

// A Kind is a kind of entry in a contract.
type Kind string

// The kinds.
const (
	KindTool     Kind = "tool"
	KindPrompt   Kind = "prompt"
	KindResource Kind = "resource"
	KindTemplate Kind = "template"
)

// A Rule is the stable name of one kind of change or finding.
type Rule string

// A Contract is what a server offers. It never changes, and is safe for concurrent use.
type Contract struct {
	file *contractfile.File

	_ [0]func() // not comparable, so that it can gain any field
}

// ReadFile reads the contract in a file.
func ReadFile(path string) (*Contract, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads a contract, which messages will call name. The text may be UTF-8 or
// UTF-16, and may have null for an absent member, as Python dumps it. The error has
// a line for each fault in its shape. Whether each entry is valid is for [Lint] to say.
func Parse(name string, data []byte) (*Contract, error) {
	file, err := contractfile.Read(name, data)
	if err != nil {
		return nil, err
	}
	return &Contract{file: file}, nil
}

// IsPartial reports whether the file has a "nextCursor", and so is one page of a longer list.
func (c *Contract) IsPartial() bool { return c.file.NextCursor.Exists() }
