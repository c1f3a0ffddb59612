package dispatch

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/tables"
)

func (c *Client) probe(ctx context.Context, rev eras.Revision) (*link, error) {
	declared, err := c.capabilities(rev)
	if err != nil {
		return nil, err
	}
	if !c.carrier.HTTP() && c.revisions[0].Era() == eras.Legacy {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.config.ProbeTimeout)
		defer cancel()
	}
	l := c.newLink(rev, declared, false)
	result, err := exchangeAs(ctx, c, l, tables.Discover, nil)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(result.SupportedVersions, string(rev)) {
		return nil, &unlistedVersion{result.SupportedVersions}
	}
	l.Description = descriptionOf(result)
	l.renew(result)
	return l, nil
}

// A probeVerdict is what a failed server/discover says about the server's era.
type probeVerdict int

const (
	notLegacy   probeVerdict = iota // it is modern, or the failure is not about the request
	maybeLegacy                     // either a legacy server's way to fail on an unknown method, or an outage
	surelyLegacy
)

func (c *Client) judgeProbe(err error) probeVerdict {
	_, unlisted := errors.AsType[*unlistedVersion](err)
	fault, undecodable := errors.AsType[*codec.Error](err)
	status, code := httpStatus(err), errorCode(err)
	switch {
	case unlisted, isModernCode(code):
		return notLegacy
	case !c.carrier.HTTP(), isRejection(status), status == statusNotImplemented:
		return surelyLegacy
	case status == 0 && (isAboutRequest(code) || undecodable && fault.Cause != codec.CauseSyntax):
		return surelyLegacy
	case status == 0 && (code != 0 || undecodable), errors.Is(err, ErrStreamBroken):
		return maybeLegacy
	case status == statusServerError, status/100 == 4 && !isAboutAccess(status):
		return maybeLegacy
	}
	return notLegacy
}

// isAboutRequest reports that an error code blames the request, and not the server's state.
func isAboutRequest(code int64) bool {
	return code == tables.CodeInvalidRequest || code == tables.CodeMethodNotFound || code == tables.CodeInvalidParams
}

// isAboutAccess reports that a 4xx status asks for credentials, payment or a later try.
func isAboutAccess(status int) bool {
	return slices.Contains([]int{401, 402, 403, 407, 408, 421, 425, 429}, status)
}

func isModernCode(code int64) bool { return slices.Contains(features.ModernCodes, code) }

// fallBack initializes a server whose probe at a modern revision failed as a legacy one's does.
func (c *Client) fallBack(ctx context.Context, probed eras.Revision, probeErr error) (*link, error) {
	verdict := c.judgeProbe(probeErr)
	rev, ok := eras.Negotiate("", c.revisions)
	if verdict == notLegacy || !ok || ctx.Err() != nil || c.ctx.Err() != nil {
		return nil, probeErr
	}
	var probeAgain func() (*link, error)
	if verdict == maybeLegacy {
		probeAgain = func() (*link, error) { return c.probe(ctx, probed) }
	}
	l, err := c.initialize(ctx, rev, probeAgain)
	// Many older servers exit at a first message other than initialize, some after answering it.
	if errors.Is(err, ErrClosed) && c.restart(ctx) == nil {
		l, err = c.initialize(ctx, rev, nil)
	}
	if err != nil {
		return nil, fmt.Errorf("%w (after %s failed: %v)", err, tables.MethodDiscover, probeErr)
	}
	return l, nil
}
