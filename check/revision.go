package check

import (
	"bytes"
	"cmp"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// revisions is what a conversation has said about its revision.
type revisions struct {
	current      eras.Revision // of the latest request or handshake
	agreed       eras.Revision // by the handshake, for requests that name none
	waiting      []entry       // for current to be known
	waitingBytes int
}

// revision returns the revision of a message that names none.
func (c *Conversation) revision() eras.Revision { return cmp.Or(c.frame.Revision, c.current) }

func (c *Conversation) awaitRevision(frame entry) error {
	const maxBytes = 4 << 20
	if c.waitingBytes > maxBytes {
		return ErrNoRevision
	}
	frame.Data = bytes.Clone(frame.Data)
	c.waiting, c.waitingBytes = append(c.waiting, frame), c.waitingBytes+len(frame.Data)
	return nil
}

// revision returns the known revision that a frame implies, if any.
func (p *parsedFrame) revision() eras.Revision {
	for _, item := range append([]jsonrpc.BatchItem{p.single}, p.batch...) {
		method, params := rawjson.Text(rawjson.Find(item.Text, "method")), rawjson.Find(item.Text, "params")
		if version := versionAt(params, "_meta", features.KeyProtocolVersion); version != "" {
			return nearest(version, version.Era())
		}
		if method == tables.MethodInitialize {
			return nearest(versionAt(params, "protocolVersion"), eras.Legacy)
		}
		if method == tables.MethodDiscover || rawjson.Find(item.Text, "result", "supportedVersions") != nil {
			return nearest("", eras.Modern)
		}
		if version := versionAt(item.Text, "result", "protocolVersion"); version != "" {
			return nearest(version, eras.Legacy)
		}
	}
	return ""
}

func versionAt(text []byte, path ...string) eras.Revision {
	return eras.Revision(rawjson.Text(rawjson.Find(text, path...)))
}

// nearest returns the newest revision of an era that is not after a version.
// Without one it returns the era's oldest, and for no version its newest.
func nearest(version eras.Revision, era eras.Era) eras.Revision {
	if version.Known() && version.Era() == era {
		return version
	}
	known := era.Revisions()
	best := known[0]
	for _, rev := range known {
		if rev <= version || version == "" {
			best = rev
		}
	}
	return best
}

// setCallRevision sets the revision of a request or notification.
func (c *Conversation) setCallRevision(m *message, meta *meta) {
	version := versionAt(meta.version)
	switch {
	case c.frame.Revision != "":
	case version != "" && (version.Era() == eras.Modern || c.agreed == ""):
		m.rev = nearest(version, version.Era())
		if m.rev != version {
			c.warnUnknown(version, m.rev, "/params/_meta"+jsonptr.Step(features.KeyProtocolVersion))
		}
	case m.Method == tables.MethodInitialize:
		// A client may offer any version: only the answer must be one that exists.
		m.rev = nearest(versionAt(m.Params, "protocolVersion"), eras.Legacy)
	case m.Kind == jsonrpc.KindRequest:
		m.rev = cmp.Or(c.agreed, m.rev)
	case m.rev.Era() == eras.Legacy:
		if r := c.subscriptionOf(meta); r != nil {
			m.rev = r.rev
		}
	}
	if m.Kind == jsonrpc.KindRequest {
		c.current = m.rev
	}
}

// setAgreedRevision takes the revision from the result of initialize.
func (c *Conversation) setAgreedRevision(m *message) {
	const pointer = "/result/protocolVersion"
	if version := versionAt(m.Result, "protocolVersion"); version != "" {
		m.rev = nearest(version, eras.Legacy)
		if version.Known() && version != m.rev {
			c.errorf(RuleRevision, pointer, "%s has no handshake: answer initialize with %s or older", version, m.rev)
		} else if version != m.rev {
			c.warnUnknown(version, m.rev, pointer)
		}
	}
	c.current, c.agreed = m.rev, m.rev
}

func (c *Conversation) warnUnknown(version, checkedAs eras.Revision, pointer string) {
	if c.isNew(RuleRevision, "", peertext.Quote(string(version))) {
		c.warnf(RuleRevision, pointer, "%s is no known revision, so it is checked as %s: name one that the peer supports", peertext.Quote(string(version)), checkedAs)
	}
}
