package dispatch

import (
	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// An envelope is what the gate must know of a request's params before it knows
// the revision at which to decode them. Its text is part of the frame.
type envelope struct {
	meta            []byte
	version         string // from _meta
	hasVersion      bool
	hasCapabilities bool
	hasInput        bool // requestState or inputResponses
}

// envelopeOf spares the commonest request a second pass, if it has been decoded
// already. A legacy revision drops capabilities that do not fit, so a version
// without them needs the text.
func envelopeOf(text []byte, decoded codec.Value) envelope {
	p, _ := decoded.(*mcptypes.CallToolRequestParams)
	if p == nil {
		return readEnvelope(text)
	}
	env := envelope{hasInput: p.RequestState != nil || p.InputResponses != nil}
	if p.Meta != nil && p.Meta.ProtocolVersion != nil {
		if p.Meta.ClientCapabilities == nil {
			return readEnvelope(text)
		}
		env.version, env.hasVersion, env.hasCapabilities = *p.Meta.ProtocolVersion, true, true
	}
	return env
}

// readEnvelope is given params that the frame's parser has accepted.
func readEnvelope(params []byte) (env envelope) {
	if params == nil {
		return env
	}
	unlimited := genrt.Options{MaxBytes: len(params), MaxDepth: len(params)}
	_ = genrt.Decode("", params, unlimited, func(d *genrt.Decoder) { // decoding them finds any fault
		for o := d.Object(); d.Next(&o); {
			switch name := o.Key; {
			case string(name) == keyMeta && d.Peek() == '{':
				start := d.Pos()
				env.readMeta(d)
				env.meta = params[start:d.Pos()]
				continue
			case string(name) == keyRequestState, string(name) == keyInputResponses:
				env.hasInput = true
			}
			d.Skip()
		}
	})
	return env
}

func (env *envelope) readMeta(d *genrt.Decoder) {
	for o := d.Object(); d.Next(&o); {
		if string(o.Key) == keyProtocolVersion && d.Peek() == '"' {
			env.version, env.hasVersion = versionText(d.TextBytes()), true
			continue
		}
		env.hasCapabilities = env.hasCapabilities || string(o.Key) == keyClientCapabilities
		d.Skip()
	}
}

// versionText spares the usual version an allocation.
func versionText(text []byte) string {
	if latest := string(eras.Latest()); string(text) == latest {
		return latest
	}
	return string(text)
}

// stringMember returns a member of the params, and reports whether it is a string.
func stringMember(params []byte, name string) (value string, ok bool) {
	text := rawjson.Find(params, name)
	return rawjson.Text(text), len(text) > 0 && text[0] == '"'
}

// versionHeader returns "" for a header that is not there.
func versionHeader(h map[string][]string) (string, error) {
	if h == nil {
		return "", nil
	}
	version, _, err := headers.Get(h, headers.ProtocolVersion)
	return version, err
}

// isModern reports whether version is given and is no legacy revision.
func isModern(version string) bool {
	rev := eras.Revision(version)
	return version != "" && !(rev.Era() == eras.Legacy && rev.Known())
}
