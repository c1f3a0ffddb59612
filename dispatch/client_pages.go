package dispatch

import (
	"context"
	"fmt"
	"iter"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/tables"
)

// Pages yields the pages of a list, starting at params, which may be nil. An
// error is the last thing yielded. A cursor that comes round again is one.
func Pages[P, R codec.Value](ctx context.Context, from Peer, m tables.Request[P, R], params P, opts ...RequestOption) iter.Seq2[R, error] {
	return func(yield func(R, error) bool) {
		var none R
		seen := map[string]bool{}
		for params := params; ; {
			page, err := Do(ctx, from, m, params, opts...)
			if !yield(page, err) || err != nil {
				return
			}
			next := field[*string](page, fieldNextCursor)
			if next == nil || *next == nil {
				return
			}
			cursor := **next
			if params = shallowCopy(params).(P); !setField(params, fieldCursor, &cursor) || seen[cursor] {
				yield(none, fmt.Errorf("dispatch: %s cannot go on from the cursor %s", m.Method(), peertext.Quote(cursor)))
				return
			}
			seen[cursor] = true
		}
	}
}
