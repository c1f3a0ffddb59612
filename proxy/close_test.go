package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"testing"
	"testing/synctest"
)

func TestCloseSaysHowTheServerEnded(t *testing.T) {
	for want, afterInput := range map[string]func(ctx context.Context, released <-chan struct{}) error{
		"<nil>": func(ctx context.Context, _ <-chan struct{}) error {
			<-ctx.Done()
			return ctx.Err()
		},
		"proxy: closing a connection: disk full": func(context.Context, <-chan struct{}) error { return errors.New("disk full") },
		"proxy: closing a connection: the server still runs 2s after its input ended": func(_ context.Context, released <-chan struct{}) error {
			<-released
			return nil
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := newRigOn(t, func(*rig) Upstream {
				return Streams(func(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
					must(t, (&script{ctx: ctx, out: out}).serve(in, nil))
					return afterInput(ctx, t.Context().Done())
				})
			})
			contains(t, r.converse(modernRequest("server/discover", "")), `"result"`)
			equal(t, fmt.Sprint(r.proxy.Close()), want)
			equal(t, fmt.Sprint(r.proxy.Close()), want)
		})
	}
}
