// Gateway serves every revision of the Model Context Protocol on standard input
// and output, in front of a command that speaks any one of them.
//
//	gateway COMMAND [ARGUMENT]...
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"os/exec"

	"github.com/mcpwire/mcpwire/proxy"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: gateway COMMAND [ARGUMENT]...")
	}
	server := proxy.Command(func() *exec.Cmd { return exec.Command(os.Args[1], os.Args[2:]...) })
	p, err := proxy.New(server, proxy.Config{KeepPing: true})
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(p.ServeStdio(context.Background()), p.Close()); err != nil {
		log.Fatal(err)
	}
}
