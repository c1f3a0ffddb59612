package dispatch

import (
	"context"
	"testing"

	"github.com/mcpwire/mcpwire/tables"
)

func TestCancellationWinsOverTheErrorThatItCauses(t *testing.T) {
	var p pending
	w, err := p.add(new(request))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p.settle(w.id, outcome{err: Errorf(tables.CodeInternalError, "context canceled"), answered: true})
	if abandoned := p.wait(ctx, w); abandoned || w.err != context.Canceled {
		t.Errorf("got %v, abandoned: %t", w.err, abandoned)
	}
}
