package dispatch

import (
	"context"
	"slices"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// gate makes the checks that come before any handler, in the documented order.
// An error comes with its HTTP status.
func (j *Job) gate(ctx context.Context, m *jsonrpc.Message) (status int, err error) {
	c, r := &j.call, j.call.conn.router
	defer func() {
		if err == errPanicked {
			status = statusOK
		}
	}()
	defer r.recoverPanic(ctx, m.Method, &err)
	env := envelopeOf(m.Params, j.params)
	rev, err := j.revisionOf(m, &env)
	if err != nil {
		return statusBadRequest, err
	}
	c.setRoute(r.route(m.Method, rev), &env)
	if rev != j.paramsAt {
		j.params = nil
	}
	j.params, err = c.admit(m, &env, j.params)
	switch {
	case err == nil:
	case rev.Era() == eras.Legacy:
		return statusOK, err
	case errorObject(err).Code == jsonrpc.CodeMethodNotFound:
		return statusNotFound, err
	default:
		return statusBadRequest, err
	}
	if c.route.onArrival != nil {
		c.route.onArrival(ctx, c, j.params)
	}
	limit := executionLimit{r.config.Limits.Calls, r.config.Limits.CallBytes}
	if c.route.onArrival != nil && m.Kind == jsonrpc.KindNotification {
		limit.count += min(limit.count, defaultCalls) // a full Conn must still take a cancellation for each call
	}
	j.execution, err = c.conn.running.start(ctx, m.ID, len(m.Params), limit)
	return statusOK, err
}

// revisionOf finds the served revision that a message speaks.
func (j *Job) revisionOf(m *jsonrpc.Message, env *envelope) (eras.Revision, error) {
	conn, r := j.call.conn, j.call.conn.router
	version, err := versionHeader(j.call.header)
	modern := isModern(version) || env.hasVersion && (env.version == "" || isModern(env.version))
	switch {
	case m.Kind == jsonrpc.KindNotification:
		return conn.guessRevision(version, modern), conn.checkDelivery(j.call.header, modern)
	case j.batched && (modern || m.Method == tables.MethodInitialize):
		return "", Errorf(jsonrpc.CodeInvalidRequest, "a batch may hold neither initialize nor a modern request")
	case err != nil:
		return "", headerMismatch(err)
	case modern:
		return r.modernRevision(j.call.header, m.Method, version, env)
	case m.Method == tables.MethodInitialize:
		return conn.negotiate(m.Params)
	}
	rev, known := conn.legacyRevision(version)
	switch {
	case !r.serves(eras.Legacy):
		return "", missingMeta(keyProtocolVersion)
	case version != "" && !slices.Contains(r.revisions, eras.Revision(version)):
		return "", r.unsupportedVersion(version)
	case known && !slices.Contains(r.revisions, rev):
		return "", r.unsupportedVersion(string(rev))
	case known:
		return rev, nil
	case m.Method == tables.MethodPing: // which may come before initialize
		rev, _ = eras.Negotiate("", r.revisions)
		return rev, nil
	case r.serves(eras.Modern):
		return "", Errorf(jsonrpc.CodeInvalidParams, "send initialize first, or name the revision in _meta under %s", keyProtocolVersion)
	}
	return "", Errorf(jsonrpc.CodeInvalidRequest, "send initialize first")
}

func (r *Router) modernRevision(h map[string][]string, method, version string, env *envelope) (eras.Revision, error) {
	switch {
	case !r.serves(eras.Modern) && isModern(version):
		return "", r.unsupportedVersion(version)
	case !r.serves(eras.Modern):
		return "", r.unsupportedVersion(env.version)
	case !env.hasVersion && version != "" && !eras.Revision(version).Known():
		// Most likely a legacy client has sent a version that it was not given.
		return "", Errorf(jsonrpc.CodeInvalidParams, "params._meta must have %s, as the header %s is %s, which is no legacy revision",
			keyProtocolVersion, headers.ProtocolVersion, peertext.Quote(version))
	case !env.hasVersion:
		return "", missingMeta(keyProtocolVersion)
	case !env.hasCapabilities:
		return "", missingMeta(keyClientCapabilities)
	}
	if h != nil && (version != env.version || version == "") {
		if err := verify(h, headers.ProtocolVersion, env.version); err != nil {
			return "", err
		}
	}
	if !slices.Contains(r.revisions, eras.Revision(env.version)) {
		return "", r.unsupportedVersion(env.version)
	}
	return eras.Revision(env.version), verify(h, headers.Method, method)
}

func verify(h map[string][]string, name, body string) error {
	if h == nil {
		return nil
	}
	if err := headers.Verify(h, name, body); err != nil {
		return headerMismatch(err)
	}
	return nil
}

func missingMeta(key string) error {
	return Errorf(jsonrpc.CodeInvalidParams, "params._meta must have %s", key)
}

// negotiate picks the revision that answers an initialize.
func (conn *Conn) negotiate(params []byte) (eras.Revision, error) {
	if conn.session.Load() != nil && !conn.stateless {
		return "", Errorf(jsonrpc.CodeInvalidRequest, "the session is already initialized")
	}
	requested, _ := stringMember(params, "protocolVersion")
	rev, ok := eras.Negotiate(eras.Revision(requested), conn.router.revisions)
	if !ok {
		return "", conn.router.unsupportedVersion(requested)
	}
	return rev, nil
}

// legacyRevision returns the revision of a legacy request, if the Conn can tell.
func (conn *Conn) legacyRevision(version string) (rev eras.Revision, known bool) {
	switch session := conn.session.Load(); {
	case session != nil:
		return session.Revision, true
	case !conn.stateless:
		return "", false
	case version != "":
		return eras.Revision(version), true
	case conn.router.revisions[0] < batchRevision && !slices.Contains(conn.router.revisions, batchRevision):
		return conn.router.revisions[0], true // it has no version header either
	}
	return batchRevision, true
}

// likelyRevision guesses the revision of a frame that has not been read.
func (conn *Conn) likelyRevision(h map[string][]string) eras.Revision {
	if session := conn.session.Load(); session != nil {
		return session.Revision
	}
	if version, _ := versionHeader(h); version != "" {
		return eras.Revision(version)
	}
	return conn.router.newest()
}

// checkDelivery makes the checks that a notification or a response, which need
// not name a revision, can fail over HTTP.
func (conn *Conn) checkDelivery(h map[string][]string, modern bool) error {
	version, err := versionHeader(h)
	switch r := conn.router; {
	case err != nil:
		return headerMismatch(err)
	case version != "" && !slices.Contains(r.revisions, eras.Revision(version)):
		return r.unsupportedVersion(version)
	case h != nil && !modern && !conn.stateless && conn.session.Load() == nil:
		return Errorf(jsonrpc.CodeInvalidRequest, "send initialize first, and then name the session in the header %s", headers.SessionID)
	}
	return nil
}

// guessRevision returns a served revision for a frame that need not name one.
func (conn *Conn) guessRevision(version string, modern bool) eras.Revision {
	served := conn.router.revisions
	if rev, _ := conn.legacyRevision(version); !modern && slices.Contains(served, rev) {
		return rev
	}
	if slices.Contains(served, eras.Revision(version)) {
		return eras.Revision(version)
	}
	return conn.router.newest()
}
