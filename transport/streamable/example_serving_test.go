package streamable_test

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

const exampleToken = "s3cret"

func authenticate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+exampleToken {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// A server with timeouts and middleware, and a client that sends it a header.
func ExampleNewHandler() {
	router := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "weather", Version: "1"}})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}

	handler, err := streamable.NewHandler(router, streamable.Options{})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/mcp", authenticate(handler))
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute}
	server.RegisterOnShutdown(handler.Drain)
	go server.Serve(listener)
	defer server.Shutdown(context.Background())

	url, token := "http://"+listener.Addr().String()+"/mcp", exampleToken
	carrier, err := streamable.NewCarrier(url, streamable.CarrierOptions{
		Header: http.Header{"Authorization": {"Bearer " + token}},
	})
	if err != nil {
		log.Fatal(err)
	}
	client := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{Info: mcptypes.Implementation{Name: "shell", Version: "1"}})
	defer client.Close()
	found, err := client.Connect(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(found.Info.Name)
	// Output: weather
}
