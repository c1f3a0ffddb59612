package proof

import (
	"encoding/json"
	"flag"
	"slices"
	"sync"
	"testing"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/schemagen"
	"github.com/mcpwire/mcpwire/schema"
	"github.com/mcpwire/mcpwire/tables"
)

var seed = flag.Uint64("seed", 1, "the seed of the generated values")

var documents = sync.OnceValues(func() (map[eras.Revision]*schemagen.Document, error) {
	docs := map[eras.Revision]*schemagen.Document{}
	for _, rev := range eras.All() {
		source, err := schema.Source(string(rev))
		if err != nil {
			return nil, err
		}
		if docs[rev], err = schemagen.Load(source); err != nil {
			return nil, err
		}
	}
	return docs, nil
})

// A corpus makes the values of one revision.
type corpus struct {
	*schemagen.Generator
	t        testing.TB
	rev      eras.Revision
	doc      *schemagen.Document
	donors   []*schemagen.Generator // of the other revisions
	requests []tables.Row
	turn     int
}

func newCorpus(t testing.TB, rev eras.Revision) *corpus {
	docs, err := documents()
	if err != nil {
		t.Fatal(err)
	}
	c := &corpus{Generator: docs[rev].Generator(*seed), t: t, rev: rev, doc: docs[rev]}
	for _, other := range eras.All() {
		if other != rev {
			c.donors = append(c.donors, docs[other].Generator(*seed))
		}
	}
	for row := range tables.Core().At(rev).Rows() {
		if row.Live() && row.Kind == tables.KindRequest {
			c.requests = append(c.requests, row)
		}
	}
	return c
}

// inTurn spreads a choice evenly.
func inTurn[T any](c *corpus, choices []T) T {
	c.turn++
	return choices[c.turn%len(choices)]
}

func (c *corpus) valid(name string) any {
	value, err := c.Value(name)
	if err != nil {
		c.t.Fatal(err)
	}
	return value
}

// donor returns a value of the definition at another revision, if any has it.
func (c *corpus) donor(name string) any {
	for range c.donors {
		if value, err := inTurn(c, c.donors).Value(name); err == nil {
			return value
		}
	}
	return nil
}

// A sample is a value and the way to read it.
type sample struct {
	subject subject
	value   any
	donor   any
}

// sample draws from a definition. One that has no Go type describes a message or
// a part of one, and is read in a frame.
func (c *corpus) sample(name string) sample {
	value, donor := c.valid(name), c.donor(name)
	if d := (definition{c.rev, name}); d.hasType() {
		return sample{d, value, donor}
	}
	row := inTurn(c, c.requests)
	if i := slices.IndexFunc(c.requests, func(r tables.Row) bool { return r.ResponseDefinition == name }); i >= 0 {
		row = c.requests[i]
	}
	f := c.answering(row)
	if method, ok := asObject(value)["method"].(string); ok {
		f.sender = senderOf(c.rev, method)
	}
	return sample{f, framed(value), framed(donor)}
}

// response draws a response to a request, with one of the results it may have.
func (c *corpus) response(row tables.Row) sample {
	name := inTurn(c, row.Results()).Type.String()
	respond := func(result any) any { return framed(map[string]any{"result": result}) }
	return sample{c.answering(row), respond(c.valid(name)), respond(c.donor(name))}
}

func (c *corpus) answering(row tables.Row) frame {
	return frame{rev: c.rev, sender: row.Sender.Peer(), request: c.Marshal(framed(c.valid(row.Definition)))}
}

func asObject(value any) map[string]any {
	object, _ := value.(map[string]any)
	return object
}

// framed adds to a message, result or error what it lacks to be a frame.
func framed(value any) any {
	message := asObject(value)
	method, isCall := message["method"].(string)
	switch {
	case message == nil || message["jsonrpc"] != nil:
		return value
	case message["code"] != nil:
		message = map[string]any{"error": value}
	case !isCall && message["result"] == nil:
		message = map[string]any{"result": value}
	}
	message["jsonrpc"] = "2.0"
	if !isNotification(method) {
		message["id"] = json.Number("1")
	}
	return message
}

func isNotification(method string) bool {
	return slices.ContainsFunc(eras.All(), func(rev eras.Revision) bool {
		row, _ := tables.Core().Lookup(method, rev, senderOf(rev, method))
		return row.Kind == tables.KindNotification
	})
}

// senderOf returns a side that may send the method, if any may.
func senderOf(rev eras.Revision, method string) tables.Sender {
	if row, _ := tables.Core().Lookup(method, rev, tables.Server); row.Live() {
		return tables.Server
	}
	return tables.Client
}
