package mcpotel_test

import (
	"context"
	"fmt"
	"io"
	"log"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	mcpotel "github.com/mcpwire/mcpwire/contrib/otel"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

// overPipes returns a carrier to a router in this process.
func overPipes(r *dispatch.Router) dispatch.Carrier {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() {
		serverOut.CloseWithError(stdio.Serve(context.Background(), r, stdio.Options{In: serverIn, Out: serverOut}))
	}()
	return stdio.NewCarrier(clientIn, clientOut, stdio.CarrierOptions{})
}

func ExampleNewHook() {
	spans := tracetest.NewSpanRecorder()
	provider := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans))

	hook, err := mcpotel.NewHook(mcpotel.Options{TracerProvider: provider})
	if err != nil {
		log.Fatal(err)
	}
	wire := dispatch.WireConfig{Hooks: []dispatch.RequestHook{hook}}
	r := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "weather", Version: "1"}, Wire: wire})

	dispatch.Handle(r, tables.CallTool, func(context.Context, *dispatch.Call, *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
		return new(mcptypes.CallToolResult), nil
	})
	client := dispatch.NewClient(nil, overPipes(r), dispatch.ClientConfig{Info: mcptypes.Implementation{Name: "shell", Version: "1"}, Wire: wire})
	defer client.Close()
	if _, err := dispatch.Do(context.Background(), client, tables.CallTool, &mcptypes.CallToolRequestParams{Name: "forecast"}); err != nil {
		log.Fatal(err)
	}
	for _, span := range spans.Ended() {
		fmt.Println(span.SpanKind(), span.Name())
	}
	// Output:
	// server server/discover
	// client server/discover
	// server tools/call forecast
	// client tools/call forecast
}
