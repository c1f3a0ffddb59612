package check

import (
	"bytes"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/tables"
)

// declarations holds each side's capabilities as JSON, or nil until they are seen.
type declarations struct {
	client, server []byte // by a handshake or discovery
	latest         []byte // the client's, in the last modern request
}

// A lookup is the last search for one capability in a declaration.
type lookup struct {
	text  []byte
	lacks bool
}

// declaredBy returns a side's capabilities as they stand for a request.
func (c *Conversation) declaredBy(owner tables.Sender, r *request) []byte {
	switch {
	case owner == tables.Server:
		return c.declared.server
	case r.rev.Era() == eras.Modern:
		return r.capabilities
	}
	return c.declared.client
}

// lacks reports whether a capability is known not to have been declared.
func (c *Conversation) lacks(need tables.Capability, r *request) bool {
	value := c.declaredBy(need.Owner, r)
	if need.Path == "" || value == nil {
		return false
	}
	// Call after call asks the same of the same text.
	last, known := c.lookups[need]
	if !known || !bytes.Equal(last.text, value) {
		last.text = value
		for name := range strings.SplitSeq(need.Path, ".") {
			value = rawjson.Find(value, name)
		}
		last.lacks = value == nil || string(value) == "false" || string(value) == "null"
		c.lookups[need] = last
	}
	return last.lacks
}

// checkCapabilities checks that a call, at a pointer, uses only what was declared.
func (c *Conversation) checkCapabilities(r *request, row *tables.Row, at string, params []byte) {
	c.requireExtension(r, row.Extension, at+"/method", row.Method)
	if c.lacks(row.Capability, r) {
		if r.sender == "" {
			if other, _ := c.table.Lookup(row.Method, r.rev, row.Sender.Peer()); !c.lacks(other.Capability, r) {
				return
			}
		}
		c.reportUndeclared(r, row.Capability, at+"/method", row.Method)
	} else if r.rev >= eras.V20251125 {
		member, path := c.subCapability(r, row.Method, params)
		if need := (tables.Capability{Owner: tables.Client, Path: path}); c.lacks(need, r) {
			c.reportUndeclared(r, need, at+"/params/"+member, "this form of "+row.Method)
		}
	}
}

// subCapability returns the client's capability that a member of the params needs, if any.
func (c *Conversation) subCapability(r *request, method string, params []byte) (member, path string) {
	switch method {
	case tables.MethodElicit:
		if rawjson.Text(rawjson.Find(params, "mode")) == "url" {
			return "mode", "elicitation.url"
		}
		// A client that names no mode supports forms.
		if rawjson.Find(c.declaredBy(tables.Client, r), "elicitation", "url") != nil {
			return "mode", "elicitation.form"
		}
	case tables.MethodCreateMessage:
		for _, member := range []string{"tools", "toolChoice"} {
			if rawjson.Find(params, member) != nil {
				return member, "sampling.tools"
			}
		}
	}
	return "", ""
}

// checkResultDeclared checks what a result needs beyond its method, as a task does.
func (c *Conversation) checkResultDeclared(r *request, value codec.Value) {
	result, _ := r.row.ResultOf(value)
	c.requireExtension(r, result.Extension, "/result", result.Type.String())
	if c.lacks(result.Capability, r) {
		c.reportUndeclared(r, result.Capability, "/result", result.Type.String())
	}
}

func (c *Conversation) requireExtension(r *request, extension, pointer, user string) {
	declared := c.declaredBy(tables.Client, r)
	if extension != "" && declared != nil && rawjson.Find(declared, "extensions", extension) == nil {
		c.errorf(RuleCapability, pointer, "%s needs the extension %s, which the client did not declare: declare it, or do without", user, extension)
	}
}

func (c *Conversation) reportUndeclared(r *request, need tables.Capability, pointer, user string) {
	// Until 2025-06-18 the rule is a SHOULD. A modern client need not discover a
	// server's capabilities at all, but a server that logs must still say so.
	severity := SeverityError
	if r.rev < eras.V20250618 || r.rev.Era() == eras.Modern && need.Owner == tables.Server && need.Path != "logging" {
		severity = SeverityWarning
	}
	c.reportf(severity, RuleCapability, pointer, "%s needs the capability %s, which the %s did not declare: declare it, or do without", user, need.Path, need.Owner)
}
