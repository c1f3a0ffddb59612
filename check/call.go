package check

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// checkCall checks a request or notification. fault is what is wrong with its envelope.
func (c *Conversation) checkCall(m *message, fault error) {
	meta := new(metaOf(m.Params))
	c.setCallRevision(m, meta)
	c.noteOpening(m.Method, m.ID)
	r := c.newRequest()
	row := &r.row
	c.findRow(m, row)
	c.noteCaller(m)
	c.checkOrder(m)
	r.id, r.line, r.method, r.rev, r.sender = m.ID, c.frame.Line, m.Method, m.rev, m.sender
	c.readMeta(r, meta)

	if c.checkMethod(m, row) {
		r.params = c.checkParams(m, row, fault)
		c.checkUse(r, row, "", m.Params)
	} else if fault != nil {
		c.reportCodecFault(m, "", fault)
	}
	c.lastNotification = ""
	switch {
	case !m.ID.IsZero():
		c.noteRequest(m, r)
		c.checkPost(m, r)
		c.openRequest(r, len(m.text))
	case fault == nil:
		c.lastNotification = m.Method
		c.checkPost(m, r)
		c.checkNotification(m, r.params, meta)
		c.reusable = r
	}
}

// findRow fills in a call's row, and sets its sender if only one side fits.
func (c *Conversation) findRow(m *message, row *tables.Row) {
	*row, _ = c.table.Lookup(m.Method, m.rev, cmp.Or(m.sender, tables.Client))
	if m.sender != "" {
		return
	}
	isModernRequest := m.rev.Era() == eras.Modern && m.Kind == jsonrpc.KindRequest
	if isModernRequest && row.Live() {
		m.sender = tables.Client
		return
	}
	server, _ := c.table.Lookup(m.Method, m.rev, tables.Server)
	switch byClient, byServer := senderRank(row), senderRank(&server); {
	case byServer > byClient:
		m.sender, *row = tables.Server, server
	case byClient > byServer || isModernRequest:
		m.sender = tables.Client
	}
}

// checkMethod reports whether the row lets a call travel as a frame, and if not, why.
func (c *Conversation) checkMethod(m *message, row *tables.Row) bool {
	switch {
	case row.Method == "":
		c.warnVendor(m.Method)
	case row.Status == tables.Removed:
		c.errorf(RuleMethod, "/method", "%s was removed in %s, because %s. In its place: %s", row.Method, row.Since, row.Reason, row.Replacement)
	case row.Status == tables.Outdated:
		c.warnf(RuleMethod, "/method", "%s was not checked, for %s", row.Method, row.Reason)
	case !row.Live() && row.Since != "":
		c.errorf(RuleMethod, "/method", "%s does not exist in %s: send it only to a peer at %s or later", row.Method, m.rev, row.Since)
	case !row.Live():
		c.errorf(RuleMethod, "/method", "a %s never sends %s: leave it to the %s", row.Sender, row.Method, row.Sender.Peer())
	case row.Kind == tables.KindInputRequest:
		c.errorf(RuleMethod, "/method", "%s is no frame in %s: put it in the inputRequests of an input-required result", row.Method, m.rev)
	default:
		return true
	}
	return false
}

func (c *Conversation) warnVendor(method string) {
	known := c.table.Methods()
	c.warnf(RuleMethod, "/method", "%s is not a method of the protocol%s: send it only to a peer that is known to serve it", peertext.Quote(method), english.DidYouMean(method, known))
	for _, name := range known {
		if bytes.Equal(fold(nil, name), fold(nil, method)) {
			c.warnf(RuleCase, "/method", "%s differs from %q only by case, and names match exactly: rename it", peertext.Quote(method), name)
		}
	}
}

// checkParams returns a call's params, or nil if they are refused.
func (c *Conversation) checkParams(m *message, row *tables.Row, fault error) codec.Value {
	params, err := c.decode(m, "/params", m.Params, row.DecodeParams)
	switch isRequest := m.Kind == jsonrpc.KindRequest; {
	case fault != nil:
		c.reportInvalid(m, row.Sender, nil, fault)
	case isRequest != (row.Kind == tables.KindRequest):
		c.reportInvalid(m, row.Sender, nil, &codec.Error{Pointer: "/id", Expected: "an id in a request and none in a notification", Found: "a " + m.Kind.String()})
	case err != nil:
		c.reportInvalid(m, row.Sender, nil, err)
	}
	return params
}

// readMeta notes what a call's _meta asks for and declares.
func (c *Conversation) readMeta(r *request, meta *meta) {
	r.token = idOf(meta.progressToken)
	if r.rev.Era() == eras.Legacy {
		return
	}
	// A client repeats its capabilities in every request, and one copy serves them all.
	if !bytes.Equal(meta.capabilities, c.declared.latest) {
		c.declared.latest = bytes.Clone(meta.capabilities)
	}
	r.capabilities = c.declared.latest
	r.wantsLogs = meta.logLevel != nil
	if r.wantsLogs {
		c.warnFeature("logging", r.rev, "/params/_meta"+jsonptr.Step(features.KeyLogLevel))
	}
}

// noteRequest keeps what the rules will need when the response comes.
func (c *Conversation) noteRequest(m *message, r *request) {
	r.subject, _ = r.row.Name(r.params)
	switch params := r.params.(type) {
	case *mcptypes.CallToolRequestParams:
		r.tool = c.tools[params.Name]
		c.checkArguments(r.tool, params.Arguments)
	case *mcptypes.GetTaskPayloadRequestParams:
		r.subject = params.TaskID
	}
	switch m.Method {
	case tables.MethodInitialize:
		c.declared.client = bytes.Clone(rawjson.Find(m.Params, "capabilities"))
	case tables.MethodSubscriptionsListen:
		r.subscription = &subscription{filter: bytes.Clone(rawjson.Find(m.Params, "notifications"))}
	}
	if len(c.pageScopes) > 0 {
		c.notePage(m, r)
	}
	if r.params != nil && len(c.retries.issued) > 0 {
		c.checkRetry(m, r)
	}
	if r.params != nil && len(c.inputs) > 0 {
		c.checkInputResponses(m, r)
	}
}

// checkUse applies the rules for using a live method, in a frame or, at a
// pointer, as an input request in the answer to r.
func (c *Conversation) checkUse(r *request, row *tables.Row, at string, params []byte) {
	c.checkCapabilities(r, row, at, params)
	if row.Status == tables.Deprecated && c.isNew(RuleDeprecated, "", row.Method) {
		c.warnf(RuleDeprecated, at+"/method", "%s is deprecated since %s: %s", row.Method, row.Since, row.Replacement)
	}
	if row.Method == tables.MethodCreateMessage {
		if context := rawjson.Text(rawjson.Find(params, "includeContext")); context == "thisServer" || context == "allServers" {
			c.warnFeature("includeContext", r.rev, at+"/params/includeContext")
		}
	}
}

// warnFeature warns if the revision deprecates the feature whose name starts with a word.
func (c *Conversation) warnFeature(word string, rev eras.Revision, pointer string) {
	if !c.isNew(RuleDeprecated, string(rev), word) {
		return
	}
	for _, d := range c.table.Deprecations() {
		if strings.HasPrefix(d.Feature, word) && d.Since <= rev {
			c.warnf(RuleDeprecated, pointer, "%s deprecates %s: %s", d.Since, d.Feature, d.Advice)
		}
	}
}
