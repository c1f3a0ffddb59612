package probe

import (
	"context"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"
)

// compiling reports whether some goroutine is compiling a tool's schema.
func compiling() bool {
	stacks := make([]byte, 1<<20)
	return strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "toolschema.Limits.Compile")
}

func TestAnInterruptDoesNotWaitForSchemas(t *testing.T) {
	var chain strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&chain, `"d%d":{"$ref":"#/x/d%d"},`, i, i+1)
	}
	server := fake{"tools/list": `"result":{"tools":[{"name":"a","inputSchema":{"type":"object","$ref":"#/x/d0","x":{` + chain.String() + `"d3000":{}}}}]}`}
	target, err := NewTarget(serve(t, http.HandlerFunc(server.ServeHTTP)), nil)
	if err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		defer interrupt()
		for ctx.Err() == nil && !compiling() {
			time.Sleep(5 * time.Millisecond)
		}
	}()
	opts := only(legacy)
	opts.Timeout = time.Minute
	if _, err := Run(ctx, target, opts); err == nil || err.Error() != "interrupted" {
		t.Errorf("got %v", err)
	}
}
