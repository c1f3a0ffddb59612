package check

import (
	"bytes"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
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
	case c.manyClients:
		return nil
	}
	return c.declared.client
}

// lacks reports whether a capability is known not to have been declared.
func (c *Conversation) lacks(need features.Capability, r *request) bool {
	declared := c.declaredBy(need.Owner, r)
	if declared == nil {
		return false
	}
	// Call after call asks the same of the same text.
	last, known := c.lookups[need]
	if !known || !bytes.Equal(last.text, declared) {
		last = lookup{declared, !need.In(declared)}
		c.lookups[need] = last
	}
	return last.lacks
}

// firstLacking returns the outermost of a row's needs that is known not to have been declared.
func (c *Conversation) firstLacking(row *tables.Row, r *request) (features.Capability, bool) {
	for need := range features.Needs(row) {
		if c.lacks(need, r) {
			return need, true
		}
	}
	return features.Capability{}, false
}

// checkCapabilities checks that a call, at a pointer, uses only what was declared.
func (c *Conversation) checkCapabilities(r *request, row *tables.Row, at string, params []byte) {
	if need, lacking := c.firstLacking(row, r); lacking {
		if r.sender == "" {
			other, _ := c.table.Lookup(row.Method, r.rev, row.Sender.Peer())
			if _, lacking := c.firstLacking(&other, r); !lacking && other.Live() {
				return
			}
		}
		c.reportUndeclared(r, need, at+"/method", row.Method)
	} else if need, ok := features.NeedOfParams(row.Method, params, c.declaredBy(row.Sender.Peer(), r)); ok && r.rev >= need.Since && c.lacks(need.Capability, r) {
		c.reportUndeclared(r, need.Capability, at+"/params/"+need.Member, "this form of "+row.Method)
	}
}

// checkResultDeclared checks what a result needs beyond its method, as a task does.
func (c *Conversation) checkResultDeclared(r *request, value codec.Value) {
	result, _ := r.row.ResultOf(value)
	if need, lacking := c.firstLacking(&tables.Row{Capability: result.Capability, Extension: result.Extension}, r); lacking {
		c.reportUndeclared(r, need, "/result", result.Type.String())
	}
}

func (c *Conversation) reportUndeclared(r *request, need features.Capability, pointer, user string) {
	what := "capability " + need.String()
	severity := SeverityError
	switch {
	case need.Extension != "" && need.Path != "":
		what = "setting " + need.Path + " of " + need.Extension
	case need.Extension != "":
		what = "extension " + need.Extension
	// Until 2025-06-18 the rule is a SHOULD. A modern client need not discover a
	// server's capabilities at all, but a server that logs must still say so.
	case r.rev < eras.V20250618 || r.rev.Era() == eras.Modern && need.Owner == tables.Server && need.Path != "logging":
		severity = SeverityWarning
	}
	c.reportf(severity, RuleCapability, pointer, "%s needs the %s, which the %s did not declare: declare it, or do without", user, what, need.Owner)
}
