package stdio_test

import (
	"context"
	"log"
	"strings"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

// A real server leaves In unset, and so reads its standard input.
func ExampleServe() {
	r := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "weather", Version: "1"}})
	in := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n")
	if err := stdio.Serve(context.Background(), r, stdio.Options{In: in}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"jsonrpc":"2.0","id":1,"result":{}}
}
