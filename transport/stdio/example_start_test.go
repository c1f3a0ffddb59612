package stdio_test

import (
	"context"
	"fmt"
	"log"
	"os/exec"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

// A client starts its server as a child process.
func ExampleStart() {
	cmd := exec.Command("go", "run", "../../examples/hello")

	carrier, err := stdio.Start(cmd, stdio.CarrierOptions{})
	if err != nil {
		log.Fatal(err)
	}
	client := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{Info: mcptypes.Implementation{Name: "shell", Version: "1"}})
	defer client.Close()

	server, err := client.Connect(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(server.Info.Name)
	// Output: hello
}
