package httpserver

import (
	"bytes"
	"net/http"
)

// Usage is what sessions take of a [Quota].
type Usage struct {
	Sessions int
	Bytes    int // the [DecodedSize] of their initialize frames
}

func (u Usage) plus(more Usage) Usage { return Usage{u.Sessions + more.Sessions, u.Bytes + more.Bytes} }

// DecodedSize estimates the memory that a frame takes once it is decoded. Many
// small values take several times their text.
func DecodedSize(frame []byte) int {
	const perValue = 48
	return len(frame) + perValue*(bytes.Count(frame, []byte(","))+bytes.Count(frame, []byte("{")))
}

// A Quota counts a handler's sessions against its limits. The caller locks it.
type Quota struct {
	limits      Options
	total       Usage
	byPrincipal map[string]Usage
}

// NewQuota returns an empty quota with the gate's limits.
func (g *Gate) NewQuota() *Quota { return &Quota{limits: g.Options, byPrincipal: map[string]Usage{}} }

// Add counts more for a principal, or with negative numbers less.
func (q *Quota) Add(principal string, more Usage) {
	q.total = q.total.plus(more)
	q.byPrincipal[principal] = q.byPrincipal[principal].plus(more)
	if q.byPrincipal[principal].Sessions == 0 {
		delete(q.byPrincipal, principal)
	}
}

// share is the most bytes for one session, or one principal. A few huge sessions
// must not be enough to push out all the others.
func (q *Quota) share() int { return q.limits.SessionBytes / 16 }

// CheckSize refuses an initialize of that [DecodedSize] if no session may be so large.
func (q *Quota) CheckSize(size int) *Refusal {
	if size > q.share() {
		return Refuse(http.StatusRequestEntityTooLarge, "a session would keep about %d bytes of this initialize: the limit is %d", size, q.share())
	}
	return nil
}

// CheckPrincipal refuses more for a user who has no room for it. Those without a name are not one user.
func (q *Quota) CheckPrincipal(principal string, more Usage) *Refusal {
	most, after := q.limits.SessionsPerPrincipal, q.byPrincipal[principal].plus(more)
	if most > 0 && principal != "" && (after.Sessions > most || after.Bytes > q.share()) {
		return Refuse(http.StatusTooManyRequests, "this user has too many sessions in use: the limit is %d, or %d bytes", most, q.share())
	}
	return nil
}

// CheckTotal refuses more if the server has no room for it.
func (q *Quota) CheckTotal(more Usage) *Refusal {
	if after := q.total.plus(more); after.Sessions > q.limits.MaxSessions || after.Bytes > q.limits.SessionBytes {
		return Refuse(http.StatusServiceUnavailable, "the server has too many sessions in use: the limit is %d, or %d bytes", q.limits.MaxSessions, q.limits.SessionBytes)
	}
	return nil
}
