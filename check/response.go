package check

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/skills"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// checkResponse checks a result or an error. fault is what is wrong with its envelope.
func (c *Conversation) checkResponse(m *message, fault error) {
	r := c.pair(m)
	if r != nil {
		m.rev = r.rev
		if m.sender == "" && r.sender != "" {
			m.sender = r.sender.Peer()
		}
		if r.method == tables.MethodInitialize {
			c.offered, c.clientOnly = false, false
			c.checkHandshakeAnswer(m)
		}
		if r.method == tables.MethodInitialize && m.Result != nil {
			c.setAgreedRevision(m)
			r.row, _ = c.table.Lookup(r.method, m.rev, tables.Client)
		}
	}
	if fault != nil {
		c.reportInvalid(m, cmp.Or(m.sender, tables.Server), r, fault)
	}
	c.checkPost(m, nil)
	c.checkResponseStatus(m)
	switch {
	case m.Error != nil:
		c.checkError(m, r)
	case m.Result == nil:
	case r == nil || r.row.Method == "" || r.params == nil && rawjson.Find(m.Result, "task") != nil: // unread params may have asked for one
		c.checkAnyResult(m)
	case !r.row.Live() || r.row.Kind == tables.KindInputRequest:
		c.warnf(RuleAnswer, "/result", "this answers %s (line %d), which is no request in %s: answer with error %d", r.method, r.line, m.rev, tables.CodeMethodNotFound)
	case r.row.Kind == tables.KindNotification:
		c.errorf(RuleAnswer, "/result", "this answers %s (line %d), a notification: send no result", r.method, r.line)
	default:
		c.checkResult(m, r)
	}
}

// checkAnyResult holds a result of no known method to what all results share.
func (c *Conversation) checkAnyResult(m *message) {
	if rawjson.Text(rawjson.Find(m.Result, "resultType")) != "" {
		return // whoever defined the method may have defined the tag
	}
	if err := codec.Unmarshal(m.rev, m.Result, new(mcptypes.EmptyResult)); err != nil && !m.reported {
		c.reportCodecFault(m, "/result", err)
	}
}

func (c *Conversation) checkResult(m *message, r *request) {
	result, err := c.decode(m, "/result", m.Result, r.decodeResult)
	if err != nil {
		c.reportInvalid(m, r.row.Sender.Peer(), r, err)
	}
	switch r.method {
	case tables.MethodInitialize, tables.MethodDiscover:
		c.declared.server = bytes.Clone(rawjson.Find(m.Result, "capabilities"))
	case tables.MethodListTools:
		c.checkTools(m.rev, "/result", m.Result, result)
	}
	if result != nil {
		c.checkResultDeclared(r, result)
		c.checkOutcome(m, r, result)
		if m.rev.Era() == eras.Modern && strings.HasSuffix(r.method, "/list") {
			c.checkPage(m, r)
		}
	}
}

func (r *request) decodeResult(text []byte, opts ...codec.Option) (codec.Value, error) {
	return r.row.DecodeResult(r.params, text, opts...)
}

// checkOutcome applies the rules for a valid result of r.
func (c *Conversation) checkOutcome(m *message, r *request, result codec.Value) {
	switch result := result.(type) {
	case *mcptypes.CallToolResult:
		c.checkOutput(r, result)
	case *mcptypes.ListRootsResult:
		c.checkRoots("/result", result)
	case *mcptypes.InputRequiredResult:
		c.awaitRetry(m, r)
		c.checkInputRequests(m, r)
	case *mcptypes.SubscriptionsListenResult:
		if id := result.Meta.SubscriptionID; id != m.ID {
			c.errorf(RuleSubscription, "/result"+subscriptionPointer, "is %s, but must be %s, the id of the request that it ends", id, m.ID)
		}
	case *mcptypes.CreateTaskResult:
		putBounded(c.tasks, result.Task.TaskID, &request{method: r.method, rev: r.rev, row: r.row, subject: r.subject, tool: r.tool})
		if !r.token.IsZero() {
			// The token lasts as long as the task.
			putBounded(c.tokens, r.token, []*request{{sender: r.sender, progress: r.progress, hasProgress: r.hasProgress}})
		}
	case *skills.ListSkillsResult:
		c.checkSkills(result)
	case *skills.GetSkillResult:
		c.checkGotSkill(r, &result.Skill)
	case *mcptypes.ReadResourceResult:
		c.checkSkillFile(r, result)
	case *tasks.GetTaskResult:
		c.checkTask(m, "/result", result.Task())
	case *mcptypes.GetTaskPayloadResult:
		if origin := c.tasks[r.subject]; origin != nil {
			c.checkResult(m, origin)
		}
	}
}

func (c *Conversation) checkError(m *message, r *request) {
	code := m.Error.Code
	defined, known := c.table.LookupError(code, m.rev)
	switch {
	case r != nil && r.method == tables.MethodDiscover && code != tables.CodeUnsupportedProtocolVersion:
		// A legacy server answers it with any error that it likes.
	case c.table.ForbidsCode(code, m.rev):
		c.errorf(RuleErrorCode, "/error/code", "%s forbids code %d, which is reserved or retired: send %d, or a code outside -32768 to -32000",
			m.rev, code, c.table.TranslateError(m.Error, m.rev).Code)
	case known:
		if _, err := defined.DecodeData(m.Error.Data); err != nil {
			c.reportInvalid(m, cmp.Or(m.sender, tables.Server), nil, err)
		}
	case code >= -32768 && code < -32099:
		c.warnf(RuleErrorCode, "/error/code", "JSON-RPC reserves code %d and gives it no meaning: send a defined code, or one outside -32768 to -32000", code)
	}
}
