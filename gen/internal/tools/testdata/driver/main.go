// The driver serves generated packages: each line of its input is a package's
// name and a frame. The test writes sets.go beside it.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/toolset"
)

// echo answers with the arguments as their Go type writes them, or with the
// output that the request's _meta asks for. It uses an error for the former,
// as that needs no structured content.
func echo[In, Out any](t *toolset.Tool[In, Out]) toolset.Entry {
	return t.Handle(func(_ context.Context, c *dispatch.Call, args In) (Out, error) {
		var out toolset.Nullable[Out] // which, unlike encoding/json, takes 1.0 for an integer
		err := answer(c, args, &out)
		return out.Value(), err
	})
}

func answer(c *dispatch.Call, args any, out json.Unmarshaler) error {
	if wanted := c.Meta().Extra.Get("output"); wanted != nil {
		return out.UnmarshalJSON(wanted)
	}
	text, err := json.Marshal(args)
	if err != nil {
		return err
	}
	return fmt.Errorf("got %s", text)
}

func main() {
	conns := map[string]*dispatch.Conn{}
	for name, entries := range sets {
		set, err := toolset.New(entries...)
		if err != nil {
			log.Fatal(err)
		}
		conns[name] = set.NewRouter(dispatch.Config{Info: mcptypes.Implementation{Name: name, Version: "1"}}).NewConn(dispatch.ConnOptions{})
	}
	lines, out := bufio.NewScanner(os.Stdin), bufio.NewWriter(os.Stdout)
	defer out.Flush()
	for lines.Buffer(nil, 1<<24); lines.Scan(); {
		name, frame, _ := strings.Cut(lines.Text(), " ")
		fmt.Fprintf(out, "%s\n", conns[name].Serve(context.Background(), dispatch.Inbound{Frame: []byte(frame)}).Frame)
	}
}
