package mcpredis_test

import (
	"bufio"
	"context"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

// hangsAfter is how long anything may take before a test calls it hung.
const hangsAfter = 30 * time.Second

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func within(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), hangsAfter)
	t.Cleanup(cancel)
	return ctx
}

func next[T any](t *testing.T, what string, from <-chan T) T {
	t.Helper()
	select {
	case v := <-from:
		return v
	case <-time.After(hangsAfter):
		t.Fatalf("hung, waiting for %s", what)
		panic("unreachable")
	}
}

// start runs a program until kill or the test's end, and returns the first line of its output that has the mark.
func start(t *testing.T, cmd *exec.Cmd, mark string) (line string, kill func()) {
	t.Helper()
	output := must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	kill = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	t.Cleanup(kill)
	defer time.AfterFunc(hangsAfter, kill).Stop()
	var earlier []string
	for lines := bufio.NewScanner(output); lines.Scan(); earlier = append(earlier, lines.Text()) {
		if strings.Contains(lines.Text(), mark) {
			go io.Copy(io.Discard, output)
			return lines.Text(), kill
		}
	}
	t.Fatalf("%s did not start:\n%s", cmd, strings.Join(earlier, "\n"))
	return "", nil
}

// A redisServer is a test's own, on loopback. It saves nothing.
type redisServer struct {
	address string
	kill    func()
}

func startRedis(t *testing.T) *redisServer {
	t.Helper()
	if _, err := exec.LookPath("redis-server"); err != nil && os.Getenv("MCPWIRE_REDIS") != "" {
		t.Fatalf("MCPWIRE_REDIS is set, but: %v", err)
	} else if err != nil {
		t.Skip("SKIPPED: redis-server is not on PATH")
	}
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	s := &redisServer{address: free.Addr().String()}
	free.Close()
	s.start(t)
	return s
}

func (s *redisServer) start(t *testing.T) {
	t.Helper()
	host, port, _ := net.SplitHostPort(s.address)
	_, s.kill = start(t, exec.Command("redis-server", "--bind", host, "--port", port, "--save", "", "--dir", t.TempDir()), "Ready to accept connections")
}

func (s *redisServer) dial(t *testing.T) *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: s.address, ContextTimeoutEnabled: true})
	t.Cleanup(func() { client.Close() })
	return client
}
