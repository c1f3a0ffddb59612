package matrix

import (
	"encoding/json"
	"slices"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/model"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// A sentMessage records that a schema lets a sender send a method.
type sentMessage struct {
	kind    Kind
	message model.Message
	pos     load.Pos
}

// readSenders finds who sends what in each revision.
func (b *builder) readSenders() {
	for _, name := range jsonvalue.Names(b.facts.Messages.Unions) {
		b.readUnion(name)
	}
	for _, msg := range b.model.Messages {
		if !b.isUnion(msg.Definition) && !b.isSent(msg.Method, msg.Revision) {
			b.readUnlisted(msg)
		}
	}
}

func (b *builder) isUnion(definition string) bool {
	_, ok := b.facts.Messages.Unions[definition]
	return ok
}

func (b *builder) isSent(method string, revision int) bool {
	return slices.ContainsFunc(senders[:], func(s Sender) bool {
		_, ok := b.sent[cellKey{method, revision, s}]
		return ok
	})
}

func (b *builder) readUnion(name string) {
	fact, pos := b.facts.Messages.Unions[name], b.facts.At("messages", "unions", name)
	sender, kind := b.sender(pos, fact.Sender), b.kind(pos, fact.Kind)
	found := false
	for revision, doc := range b.documents {
		union := doc.Definitions[name]
		if union == nil {
			continue
		}
		found = true
		for _, arm := range arms(union) {
			msg, ok := b.message(constString(property(doc, arm, "method")), revision)
			if !ok {
				b.fail(arm.Pos, "this arm of %s is no definition with a constant method", name)
				continue
			}
			b.addSent(cellKey{msg.Method, revision, sender}, sentMessage{kind, msg, arm.Pos})
		}
	}
	if !found {
		b.fail(pos, "no schema defines %s", name)
	}
}

// readUnlisted reads from the facts who sends a method that no union lists.
func (b *builder) readUnlisted(msg model.Message) {
	fact := b.facts.Methods[msg.Method]
	pos := b.documents[msg.Revision].Definitions[msg.Definition].Pos
	if fact.Kind == "" {
		b.fail(pos, `%s at %s has no sender: list %s in a union of messages.unions, or add "kind" and "since" to methods[%q]`,
			msg.Method, b.model.Revisions[msg.Revision], msg.Definition, msg.Method)
		return
	}
	kind := b.kind(b.facts.At("methods", msg.Method, "kind"), fact.Kind)
	if len(fact.Since) == 0 {
		b.fail(b.facts.At("methods", msg.Method), `%s has no sender: add "since"`, msg.Method)
	}
	for _, s := range senders {
		since, key := forSender(fact.Since, s)
		removal, _ := forSender(fact.Removed, s)
		// An extension's one schema serves many revisions, so its facts say which.
		revision := b.model.Revisions[msg.Revision]
		outside := b.model.Core != nil && (revision < since || removal.In != "" && revision >= removal.In)
		if key != "" && !outside {
			b.addSent(cellKey{msg.Method, msg.Revision, s}, sentMessage{kind, msg, pos})
		}
	}
}

func (b *builder) addSent(at cellKey, s sentMessage) {
	if earlier, ok := b.sent[at]; ok && earlier.kind != s.kind {
		b.failCell(s.pos, at, "it is listed both as %s and as %s", earlier.kind, s.kind)
	}
	b.sent[at] = s
}

// message returns a method's own definition. A union of one may repeat it in
// full, and counts only if there is no other.
func (b *builder) message(method string, revision int) (msg model.Message, ok bool) {
	for _, m := range b.model.Messages {
		if m.Method == method && m.Revision == revision && (!ok || b.isUnion(msg.Definition)) {
			msg, ok = m, true
		}
	}
	return msg, ok
}

func (b *builder) sender(pos load.Pos, text string) Sender {
	if !slices.Contains(senders[:], Sender(text)) {
		b.fail(pos, "unknown sender %q: want %s or %s", text, Client, Server)
	}
	return Sender(text)
}

func (b *builder) kind(pos load.Pos, text string) Kind {
	if !slices.Contains([]Kind{Request, Notification, InputRequest}, Kind(text)) {
		b.fail(pos, "unknown kind %q: want %s, %s or %s", text, Request, Notification, InputRequest)
	}
	return Kind(text)
}

// arms returns a union's arms. Any other schema is a union of one.
func arms(s *load.Schema) []*load.Schema {
	if len(s.AnyOf) > 0 {
		return s.AnyOf
	}
	return []*load.Schema{s}
}

// property returns the most specific schema of a member, or nil.
func property(doc *load.Document, s *load.Schema, name string) *load.Schema {
	seen := map[*load.Schema]bool{}
	var find func(*load.Schema) *load.Schema
	find = func(s *load.Schema) *load.Schema {
		if s == nil || seen[s] {
			return nil
		}
		seen[s] = true
		if p := s.Properties[name]; p != nil {
			return p
		}
		for _, part := range slices.Backward(s.AllOf) {
			if p := find(part); p != nil {
				return p
			}
		}
		return find(doc.Definitions[s.Ref])
	}
	return find(s)
}

// constString returns the string that a schema is fixed to, if it is.
func constString(s *load.Schema) string {
	var text string
	if s == nil || json.Unmarshal(s.Const, &text) != nil {
		return ""
	}
	return text
}
