package dispatch_test

import (
	"context"
	"fmt"
	"log"
	"sync"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func ExampleHandle() {
	r := dispatch.NewRouter(tables.Core(), dispatch.Config{Info: mcptypes.Implementation{Name: "greeter", Version: "1"}})
	dispatch.Handle(r, tables.CallTool,
		func(ctx context.Context, c *dispatch.Call, p *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
			return &mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{&mcptypes.TextContent{Text: "hello"}}}, nil
		})
	if err := r.Err(); err != nil { // a mistake in Config or in a registration
		log.Fatal(err)
	}

	client := connect(r, eras.Latest())
	defer client.Close()
	fmt.Println(callTool(context.Background(), client, "greet"))
	// Output: hello <nil>
}

func deploy(_ context.Context, c *dispatch.Call, _ *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
	answer, err := c.Elicit("target", &mcptypes.ElicitRequestFormParams{
		Message: "Where should this go?",
		RequestedSchema: mcptypes.RequestedSchema{
			Properties: map[string]mcptypes.PrimitiveSchemaDefinition{
				"environment": &mcptypes.UntitledSingleSelectEnumSchema{Enum: []string{"dev", "staging"}},
				"replicas":    &mcptypes.NumberSchema{Type: mcptypes.NumberTypeInteger, Minimum: new(1.0), Maximum: new(5.0)},
			},
			Required: []string{"environment"},
		},
	})
	if err != nil {
		return nil, err // the first time, this asks; the handler is then called again
	}
	text := "nothing was deployed"
	if answer.Action == mcptypes.ElicitActionAccept {
		environment, _ := answer.Content["environment"].AsString() // "dev" or "staging"
		replicas, given := answer.Content["replicas"].AsInt()
		if !given {
			replicas = 1
		}
		text = fmt.Sprintf("deployed %d to %s", replicas, environment)
	}
	return &mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{&mcptypes.TextContent{Text: text}}}, nil
}

func ExampleCall_Elicit_form() {
	r := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "deployer", Version: "1"}})
	dispatch.Handle(r, tables.CallTool, deploy)

	for _, typed := range []string{"staging", "prod"} {
		client := connect(r, eras.Latest())
		dispatch.Answer(client, tables.Elicit, func(context.Context, mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
			content := map[string]mcptypes.ElicitValue{"environment": mcptypes.StringElicitValue(typed)}
			return &mcptypes.ElicitResult{Action: mcptypes.ElicitActionAccept, Content: content}, nil
		})
		if text, err := callTool(context.Background(), client, "deploy"); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(text)
		}
		client.Close()
	}
	// Output:
	// deployed 1 to staging
	// the answer does not fit the form: the field "environment" must be one of "dev, staging" (code -32602)
}

func ExamplePublish() {
	ctx := context.Background()
	r := dispatch.NewRouter(nil, dispatch.Config{
		Info:         mcptypes.Implementation{Name: "files", Version: "1"},
		Capabilities: mcptypes.ServerCapabilities{Resources: &mcptypes.ResourcesCapability{Subscribe: new(true)}},
	})
	dispatch.Handle(r, tables.ReadResource, func(context.Context, *dispatch.Call, *mcptypes.ReadResourceRequestParams) (*mcptypes.ReadResourceResult, error) {
		return new(mcptypes.ReadResourceResult), nil
	})
	sent := make(chan []byte)
	conn := r.NewConn(dispatch.ConnOptions{
		Session: &dispatch.Session{Revision: eras.V20251125},
		Send:    func(_ context.Context, frame []byte) error { sent <- frame; return nil },
	})
	defer conn.Close()
	conn.Serve(ctx, dispatch.Inbound{Frame: []byte(`{"jsonrpc":"2.0","id":1,"method":"resources/subscribe","params":{"uri":"file:///a%20b"}}`)})

	err := dispatch.Publish(ctx, r, tables.ResourceUpdated, &mcptypes.ResourceUpdatedNotificationParams{URI: "file:///a b"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", <-sent)
	// Output: {"jsonrpc":"2.0","method":"notifications/resources/updated","params":{"uri":"file:///a%20b"}}
}

func serveFrames(ctx context.Context, r *dispatch.Router, frames <-chan []byte, send dispatch.SendFunc) {
	conn := r.NewConn(dispatch.ConnOptions{Send: send})
	defer conn.Close()
	var running sync.WaitGroup
	for frame := range frames {
		job := conn.Accept(ctx, dispatch.Inbound{Frame: frame}) // in the order of arrival
		running.Go(func() {
			if reply := job.Run(); reply.Frame != nil {
				if err := send(ctx, reply.Frame); err != nil {
					conn.Close()
				}
			}
		})
	}
	conn.Drain()
	running.Wait()
}

func ExampleConn_Accept() {
	frames := make(chan []byte, 1)
	frames <- []byte(`{"jsonrpc":"2.0","id":1,"method":"ping"}`)
	close(frames)
	r := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "idle", Version: "1"}})
	serveFrames(context.Background(), r, frames, func(_ context.Context, frame []byte) error {
		_, err := fmt.Printf("%s\n", frame)
		return err
	})
	// Output: {"jsonrpc":"2.0","id":1,"result":{}}
}

func ExampleRequestHook() {
	hook := dispatch.RequestHook{Done: func(_ context.Context, r *dispatch.RequestInfo) {
		fmt.Println(r.Method, r.Revision, r.Outcome)
	}}

	r := dispatch.NewRouter(nil, dispatch.Config{
		Info: mcptypes.Implementation{Name: "idle", Version: "1"},
		Wire: dispatch.WireConfig{Hooks: []dispatch.RequestHook{hook}},
	})
	client := connect(r, eras.V20260728)
	defer client.Close()
	if _, err := dispatch.Do(context.Background(), client, tables.ListTools, nil); err == nil {
		log.Fatal("a server without tools listed them")
	}
	// Output:
	// server/discover 2026-07-28 ok
	// tools/list 2026-07-28 refused
}
