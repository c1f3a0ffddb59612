package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

// A streamsCarrier leads to a function that serves a pair of streams in this process.
type streamsCarrier struct {
	dispatch.Carrier
	output   io.Closer
	cancel   context.CancelFunc
	returned chan error
}

func startStreams(ctx context.Context, serve func(context.Context, io.ReadCloser, io.WriteCloser) error) *streamsCarrier {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	s := &streamsCarrier{Carrier: stdio.NewCarrier(clientIn, clientOut, stdio.CarrierOptions{ReuseBuffer: true}), output: clientIn, returned: make(chan error, 1)}
	ctx, s.cancel = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		err := serve(ctx, serverIn, serverOut)
		serverOut.CloseWithError(err)
		serverIn.Close()
		s.returned <- err
	}()
	return s
}

// Close waits a little for the server, since some serve only one connection at a time.
func (s *streamsCarrier) Close() error {
	const grace = 2 * time.Second
	defer s.output.Close() // the ends of a pipe cannot fail to close
	s.Carrier.Close()
	s.cancel()
	select {
	case err := <-s.returned:
		if errors.Is(err, context.Canceled) || errors.Is(err, io.EOF) {
			return nil // as it was told to
		}
		return err
	case <-time.After(grace):
		return fmt.Errorf("the server still runs %v after its input ended", grace)
	}
}
