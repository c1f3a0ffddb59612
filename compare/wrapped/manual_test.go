package wrapped

import (
	"context"
	"io"
	"net/http"

	mcpgo "github.com/mark3labs/mcp-go/server"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpwire/mcpwire/proxy"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

// The manual shows these lines.

func wrapHandler(mux *http.ServeMux, handler http.Handler) (*proxy.Proxy, error) {
	p, err := proxy.New(proxy.Handler(handler), proxy.Config{KeepPing: true, ForwardHeaders: []string{"Authorization"}})
	if err != nil {
		return nil, err
	}
	mux.Handle("/mcp", p) // in place of handler
	return p, nil
}

func goSDKStreams(server *mcp.Server) proxy.Upstream {
	upstream := proxy.Streams(func(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
		return server.Run(ctx, &mcp.IOTransport{Reader: in, Writer: out})
	})
	return upstream
}

func mcpGoStreams(server *mcpgo.MCPServer) proxy.Upstream {
	upstream := proxy.Streams(func(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
		return mcpgo.NewStdioServer(server).Listen(ctx, in, out)
	})
	return upstream
}

func serveWrapped(ctx context.Context, upstream proxy.Upstream, opts stdio.Options) error {
	p, err := proxy.New(upstream, proxy.Config{KeepPing: true})
	if err != nil {
		return err
	}
	defer p.Close()
	return p.ServeStreams(ctx, opts) // or p.ServeStdio(ctx), on standard input and output
}
