package mcpwire_test

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/mcpwire/mcpwire"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/dispatch/dispatchtest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/resourceset"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/toolset/infer"
)

type Query struct {
	Word  string `json:"word" jsonschema:"What to look for."`
	Limit *int   `json:"limit"`
}

type Found struct {
	IDs []int `json:"ids"`
}

type NoteID struct {
	ID int `json:"id"`
}

type Review struct {
	Tone string `json:"tone,omitzero"`
}

var notes = []string{"Water the plants.", "Pay the rent."}

func search(_ context.Context, _ *mcpwire.Call, q Query) (found Found, _ error) {
	for id, note := range notes {
		if strings.Contains(note, q.Word) && (q.Limit == nil || len(found.IDs) < *q.Limit) {
			found.IDs = append(found.IDs, id)
		}
	}
	return found, nil
}

func readNote(_ context.Context, _ *mcpwire.Call, note NoteID) (string, error) {
	if note.ID < 0 || note.ID >= len(notes) {
		return "", mcpwire.ErrNotFound
	}
	return notes[note.ID], nil
}

func review(_ context.Context, _ *mcpwire.Call, r Review) (string, error) {
	return "Review my notes. Be " + cmp.Or(r.Tone, "kind") + ".", nil
}

func Example() {
	ctx := context.Background()
	server := mcpwire.NewServer("notes", "1.0.0", mcpwire.Config{PageSize: 100},
		mcpwire.Tool("search", "Finds the notes that have a word.", search),
		mcpwire.Resource("notes://{id}", "note", "One note.", readNote).MIMEType("text/plain"),
		mcpwire.Prompt("review", "Asks for a review.", review).Complete("tone", dispatch.CompleteFrom("kind", "blunt")),
	)

	client := dispatchtest.NewClient(server.Router, dispatch.ClientConfig{}) // a program would call server.ServeStdio
	defer client.Close()
	found, err := infer.Define[Query, Found](mcptypes.Tool{Name: "search"}).Call(ctx, client, Query{Word: "rent"})
	if err != nil {
		log.Fatal(err)
	}
	note := resourceset.DefineTemplate[NoteID](`{"name": "note", "uriTemplate": "notes://{id}"}`)
	result, err := note.Read(ctx, client, NoteID{found.IDs[0]})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output: Pay the rent.
}

type roleKey struct{}

// A tool comes while the server runs, and only some callers see it.
func ExampleServer() {
	server := mcpwire.NewServer("notes", "1.0.0", mcpwire.Config{})
	client := dispatchtest.NewClient(server.Router, dispatch.ClientConfig{})
	defer client.Close()

	isAdmin := func(ctx context.Context, _ *mcpwire.Call) bool { return ctx.Value(roleKey{}) == "admin" }
	if err := server.Tools.Add(mcpwire.Tool("search_all", "Searches everybody's notes.", search).VisibleIf(isAdmin)); err != nil {
		log.Fatal(err)
	}

	for _, role := range []string{"admin", "guest"} {
		ctx := context.WithValue(context.Background(), roleKey{}, role) // as HTTP middleware would
		list, err := dispatch.Do(ctx, client, tables.ListTools, nil)
		fmt.Println(role, len(list.Tools), err)
	}
	// Output:
	// admin 1 <nil>
	// guest 0 <nil>
}
