package sets

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A Kind says what a package's sets hold.
type Kind struct {
	Package, Noun string
	Changed       tables.Descriptor
}

// An Item is a definition with its handler. Its zero value knows its Kind.
type Item interface{ Kind() *Kind }

func kindOf[V Item]() *Kind {
	var zero V
	return zero.Kind()
}

// AnyEntry is the Entry type of any of the three packages, each of which embeds a [Marker].
type AnyEntry interface{ isEntry() }

// A Marker makes a struct an [AnyEntry], and adds nothing to its exported API.
type Marker struct{}

func (Marker) isEntry() {}

// An Entry is an item with its options. Its methods return changed copies.
type Entry[V Item] struct {
	Key   string
	Value V
	Diagnostics

	made       bool // by NewEntry
	err        error
	place      int // in the order of adding
	visible    func(context.Context, *dispatch.Call) bool
	authorize  func(context.Context, *dispatch.Call) error
	completers map[string]dispatch.Completer
}

// NewEntry returns an entry for an item that has a handler, or else a faulty one.
func NewEntry[V Item](key string, value V, diagnostics Diagnostics, hasHandler bool) Entry[V] {
	e := Entry[V]{Key: key, Value: value, Diagnostics: diagnostics, made: true}
	if !hasHandler {
		return e.Fail("a nil handler")
	}
	return e
}

// Faulty returns an entry that no set takes.
func Faulty[V Item](err error) Entry[V] { return Entry[V]{err: err} }

// Fail adds a fault, which is a phrase that "for the tool" can follow. An entry
// from [Faulty] keeps only its first fault, which is the cause of any other.
func (e Entry[V]) Fail(format string, args ...any) Entry[V] {
	if kind := kindOf[V](); e.made {
		e.err = errors.Join(e.err, fmt.Errorf("%s: %s for the %s %q", kind.Package, fmt.Sprintf(format, args...), kind.Noun, e.Key))
	}
	return e
}

// VisibleIf adds a rule without which the entry seems not to exist.
func (e Entry[V]) VisibleIf(rule func(context.Context, *dispatch.Call) bool) Entry[V] {
	if rule == nil {
		return e.Fail("a nil rule in VisibleIf")
	}
	earlier := e.visible
	e.visible = func(ctx context.Context, c *dispatch.Call) bool {
		return (earlier == nil || earlier(ctx, c)) && rule(ctx, c)
	}
	return e
}

// Authorize adds a check that [Entry.Check] makes.
func (e Entry[V]) Authorize(check func(context.Context, *dispatch.Call) error) Entry[V] {
	if check == nil {
		return e.Fail("a nil check in Authorize")
	}
	earlier := e
	e.authorize = func(ctx context.Context, c *dispatch.Call) error {
		if err := earlier.Check(ctx, c); err != nil {
			return err
		}
		return check(ctx, c)
	}
	return e
}

// Check returns the error of the first check that refuses the call.
func (e *Entry[V]) Check(ctx context.Context, c *dispatch.Call) error {
	if e.authorize == nil {
		return nil
	}
	return e.authorize(ctx, c)
}

// Guarded reports whether the entry has a rule or a check of its own.
func (e *Entry[V]) Guarded() bool { return e.visible != nil || e.authorize != nil }

func (e *Entry[V]) shown(ctx context.Context, c *dispatch.Call, setRule func(context.Context, *dispatch.Call, V) bool) bool {
	refused := slices.ContainsFunc(e.refusedBy, func(rev eras.Revision) bool { return c != nil && rev == c.Revision() })
	return !refused && (e.visible == nil || e.visible(ctx, c)) && (setRule == nil || setRule(ctx, c, e.Value))
}

// WithCompleter sets the completer of one of the known names.
func (e Entry[V]) WithCompleter(name string, known []string, completer dispatch.Completer) Entry[V] {
	switch {
	case completer == nil:
		return e.Fail("a nil completer of %q", name)
	case !slices.Contains(known, name):
		return e.Fail("a completer of the unknown name %q%s", name, english.DidYouMean(name, known))
	}
	completers := map[string]dispatch.Completer{}
	maps.Copy(completers, e.completers)
	completers[name] = completer
	e.completers = completers
	return e
}

// Complete answers completion/complete. It asks the fallback, which may be nil,
// about an argument that has no completer.
func (e *Entry[V]) Complete(ctx context.Context, c *dispatch.Call, params *mcptypes.CompleteRequestParams, fallback dispatch.Completer) (*mcptypes.CompleteResult, error) {
	completer, ok := e.completers[params.Argument.Name]
	if !ok {
		completer = fallback
	}
	var values []string
	err := e.Check(ctx, c)
	if err == nil && completer != nil {
		values, err = completer(ctx, c, params.Argument.Value, params.Context.GetArguments())
	}
	if err != nil {
		return nil, err
	}
	return dispatch.CompletionPage(values), nil
}
