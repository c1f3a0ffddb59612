package stdio_test

import (
	"context"
	"io"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

// pipeTo serves r on pipes. The channel gets what Serve returns.
func pipeTo(ctx context.Context, r *dispatch.Router, serving stdio.Options, calling stdio.CarrierOptions) (*stdio.Carrier, <-chan error) {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	serving.In, serving.Out = serverIn, serverOut
	served := make(chan error, 1)
	go func() {
		served <- stdio.Serve(ctx, r, serving)
		serverOut.Close()
		serverIn.Close()
	}()
	return stdio.NewCarrier(clientIn, clientOut, calling), served
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
