package dispatch_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
)

func TestPipelinedSubscriptionsKeepTheirOrder(t *testing.T) {
	r := newPublisher(t, changing())
	var made []*dispatch.Subscription
	r.OnSubscribe(func(_ context.Context, _ *dispatch.Call, s *dispatch.Subscription) error {
		made = append(made, s)
		return nil
	})
	s := newScript(t, r, sessionAt(eras.V20251125))
	var jobs []*dispatch.Job
	for id, step := range []string{"subscribe a:1", "unsubscribe a:1", "unsubscribe a:2", "subscribe a:2"} {
		method, uri, _ := strings.Cut(step, " ")
		frame := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":"resources/%s","params":{"uri":%q}}`, id, method, uri)
		jobs = append(jobs, s.conn.Accept(t.Context(), dispatch.Inbound{Frame: frame}))
	}
	for id, job := range slices.Backward(jobs) { // as a lone worker might
		wantReply(t, job.Run(), 200, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{}}`, id))
	}
	var states []string
	for _, sub := range made {
		states = append(states, fmt.Sprint(sub.Granted.ResourceSubscriptions, sub.Context().Err() == nil))
	}
	wantEqual(t, strings.Join(states, ", "), "[a:1] false, [a:2] true")
}
