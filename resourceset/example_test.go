package resourceset_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/dispatch/dispatchtest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/resourceset"
)

func Example() {
	type NoteID struct {
		ID int `json:"id"`
	}
	readNote := func(_ context.Context, _ *dispatch.Call, note NoteID) (string, error) {
		if note.ID != 1 {
			return "", resourceset.ErrNotFound
		}
		return "Water the plants.", nil
	}
	manual := fstest.MapFS{"start.md": {Data: []byte("# Start")}}
	router := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "notes", Version: "1.0.0"}})
	resourceset.Register(router,
		resourceset.Func("notes://{id}", "note", "One note.", readNote).MIMEType("text/plain"),
		resourceset.Fixed("about://licence", "licence", "The terms of use.", "Apache-2.0").Cache(dispatch.CacheHint{TTL: time.Hour}),
		resourceset.FS("docs:///", "manual", "The manual's pages.", manual),
	)

	client := dispatchtest.NewClient(router, dispatch.ClientConfig{}) // or any transport
	defer client.Close()
	note := resourceset.DefineTemplate[NoteID](`{"name": "note", "uriTemplate": "notes://{id}"}`)
	result, err := note.Read(context.Background(), client, NoteID{ID: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	_, err = note.Read(context.Background(), client, NoteID{ID: 2})
	fmt.Println(errors.Is(err, resourceset.ErrNotFound))
	// Output:
	// Water the plants.
	// true
}

func ExampleDefine() {
	licence := resourceset.Define(`{"name": "licence", "uri": "about://licence", "mimeType": "text/plain"}`)
	router := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "about", Version: "1.0.0"}})
	resourceset.Register(router, licence.Handle(func(context.Context, *dispatch.Call) (*mcptypes.ReadResourceResult, error) {
		return resourceset.Text("Apache-2.0"), nil
	}))

	client := dispatchtest.NewClient(router, dispatch.ClientConfig{})
	defer client.Close()
	definition, _ := licence.Definition() // Read would return the same error
	result, err := licence.Read(context.Background(), client)
	fmt.Println(definition.URI, result.Text(), err)
	// Output: about://licence Apache-2.0 <nil>
}

func ExampleTemplate_Expand() {
	type Search struct {
		Folder string   `json:"folder"`
		Tags   []string `json:"tag"`
	}
	search := resourceset.DefineTemplate[Search](`{"name": "search", "uriTemplate": "notes://{folder}{?tag*}"}`)
	definition, _ := search.Definition() // Expand would return the same error
	fmt.Println(definition.URITemplate)
	fmt.Println(search.Expand(Search{Folder: "to do", Tags: []string{"home", "urgent"}}))
	// Output:
	// notes://{folder}{?tag*}
	// notes://to%20do?tag=home&tag=urgent <nil>
}
