package mcpredis_test

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/mcpwire/mcpwire"
	mcpredis "github.com/mcpwire/mcpwire/contrib/redis"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/dispatch/requestlog"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// serve is one replica of a server. The test of three replicas runs it.
func serve(ctx context.Context, listener net.Listener, redisAddress string, stateKey []byte, logger *slog.Logger) error {
	client := redis.NewClient(&redis.Options{Addr: redisAddress, ContextTimeoutEnabled: true})
	defer client.Close()
	runner := tasks.NewRunner(tasks.Config{Store: mcpredis.NewStore(client, "builds", tasks.StoreLimits{}), Lease: lease})

	server := mcpwire.NewServer("builds", "1.0.0", mcpwire.Config{
		State: dispatch.StateConfig{Keys: [][]byte{stateKey}},
		Wire: dispatch.WireConfig{
			HideErrors: true,
			Hooks:      []dispatch.RequestHook{requestlog.NewHook(logger)},
			OnError:    func(ctx context.Context, err error) { logger.ErrorContext(ctx, "fault", "error", err) },
		},
	},
		mcpwire.Tool("build", "Builds a target that the user picks.", build).AsTask(runner),
		mcpwire.Tool("announce", "Says that the tools have changed.", announce),
	)
	leave := server.Router.JoinBus(mcpredis.NewBus(client, "builds"))
	defer leave()

	handler, err := streamable.NewHandler(server.Router, streamable.Options{})
	if err != nil {
		return err
	}
	web := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	web.RegisterOnShutdown(handler.Drain)
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	return errors.Join(err, web.Shutdown(grace), runner.Shutdown(grace))
}

// This needs a Redis, so it is only compiled.
func Example() {
	client := redis.NewClient(&redis.Options{Addr: "localhost:6379", ContextTimeoutEnabled: true})
	defer client.Close()
	runner := tasks.NewRunner(tasks.Config{Store: mcpredis.NewStore(client, "builds", tasks.StoreLimits{})})
	server := mcpwire.NewServer("builds", "1.0.0", mcpwire.Config{}, mcpwire.Tool("build", "Builds a target.", build).AsTask(runner))
	leave := server.Router.JoinBus(mcpredis.NewBus(client, "builds"))
	defer leave()
}
