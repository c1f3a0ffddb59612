package soak

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

var duration = flag.Duration("soak", 0, "after one round of every fault, go on with random ones for this long")

const (
	mostClients      = 50
	callersPerClient = 2
	// heapAllowance covers the runtime's arrays of timers and threads, which grow with the load but not with time.
	heapAllowance = 192 << 10
)

var (
	legacyOnly = []eras.Revision{eras.V20251125}
	modernOnly = []eras.Revision{eras.V20260728}
	bothEras   = eras.All()
)

type fault struct {
	name   string
	inject func(h *host)
}

func redeploy(name string, stop func(*host), outage time.Duration, revisions []eras.Revision) fault {
	return fault{name, func(h *host) {
		stop(h)
		time.Sleep(outage)
		h.start(revisions)
	}}
}

var (
	dropAll  = fault{"drop every connection", func(h *host) { h.dropConnections(func() bool { return true }) }}
	dropHalf = fault{"drop half the connections", func(h *host) { h.dropConnections(func() bool { return rand.N(2) == 0 }) }}

	// faults are in an order that puts each kind to a server of each era.
	faults = []fault{
		dropHalf,
		redeploy("kill, and restart modern", (*host).kill, 0, modernOnly),
		redeploy("shut down, and restart legacy", (*host).shutDown, 0, legacyOnly),
		dropAll,
		redeploy("kill, and later restart legacy", (*host).kill, 200*time.Millisecond, legacyOnly),
		redeploy("shut down, and later restart modern", (*host).shutDown, 200*time.Millisecond, modernOnly),
		redeploy("kill, and restart in both eras", (*host).kill, 0, bothEras),
	}
)

func TestSoak(t *testing.T) {
	goroutines := runtime.NumGoroutine()
	warmUp()
	heap := liveHeap()
	soak(t)
	for deadline := time.Now().Add(wiretest.Patience); runtime.NumGoroutine() > goroutines; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			pprof.Lookup("goroutine").WriteTo(t.Output(), 1)
			t.Fatalf("there are %d goroutines, and were %d", runtime.NumGoroutine(), goroutines)
		}
	}
	after := liveHeap()
	t.Logf("goroutines: %d before, %d after; live heap: %d KiB before, %d KiB after", goroutines, runtime.NumGoroutine(), heap>>10, after>>10)
	if after > heap+heapAllowance {
		t.Error("the heap has not shrunk back")
	}
}

// warmUp allocates what a process never frees: the core table, and the runtime's
// record of each goroutine, for more of them than the soak has at once.
func warmUp() {
	tables.Core()
	var all sync.WaitGroup
	started := make(chan struct{})
	for range 100 * mostClients {
		all.Go(func() { <-started })
	}
	close(started)
	all.Wait()
}

func liveHeap() uint64 {
	runtime.GC()
	runtime.GC() // which empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func soak(t *testing.T) {
	h := newHost(t)
	defer h.listener.Close()
	h.start(bothEras)
	defer h.kill()

	var users []*user
	for i := range testenv.Size(10, mostClients) {
		u := newUser(t, fmt.Sprintf("user%02d", i), "http://"+h.listener.Addr().String())
		defer u.close()
		users = append(users, u)
	}
	calling, stop := context.WithCancel(t.Context())
	var callers sync.WaitGroup
	var pause sync.RWMutex
	defer callers.Wait()
	defer stop()
	for _, u := range users {
		for caller := range callersPerClient {
			callers.Go(func() { u.keepCalling(calling, caller, &pause) })
		}
	}

	injected := len(faults)
	for _, f := range faults {
		f.inject(h)
		awaitRecovery(t, h, users, f.name)
	}
	// A leak that ends with its client would not show once they are closed.
	measure := func() (goroutines int, heap uint64) {
		pause.Lock() // what calls allocate during a collection would count as live
		defer pause.Unlock()
		heap = liveHeap()
		return runtime.NumGoroutine(), heap
	}
	goroutines, heap := measure()
	for end := time.Now().Add(*duration); time.Now().Before(end) && !t.Failed(); {
		var names []string
		for range 1 + rand.N(3) { // so that some strike during a recovery
			time.Sleep(rand.N(150 * time.Millisecond))
			f := faults[rand.N(len(faults))]
			f.inject(h)
			names = append(names, f.name)
		}
		injected += len(names)
		awaitRecovery(t, h, users, strings.Join(names, "; "))
	}
	if *duration > 0 {
		faults[len(faults)-1].inject(h)
		awaitRecovery(t, h, users, "the last restart")
		nowGoroutines, nowHeap := measure()
		t.Logf("with the clients open: %d goroutines and %d KiB after the first round, %d and %d KiB at the end", goroutines, heap>>10, nowGoroutines, nowHeap>>10)
		if nowGoroutines > goroutines*3/2 || nowHeap > heap*3/2 {
			t.Error("the clients grow while they run")
		}
	}

	var served, failed, resubscribed int64
	for _, u := range users {
		served, failed, resubscribed = served+u.served.Load(), failed+u.failed.Load(), resubscribed+u.resubscribed.Load()
	}
	t.Logf("%d faults; %d requests served and %d failed; %d new subscriptions", injected, served, failed, resubscribed)
}

// awaitRecovery waits until every user has been served again, and has heard of a new change.
func awaitRecovery(t *testing.T, h *host, users []*user, after string) {
	// So many may have been on their way before the fault.
	const onTheirWay = callersPerClient
	served, changes := map[*user]int64{}, map[*user]int64{}
	for _, u := range users {
		served[u], changes[u] = u.served.Load()+onTheirWay, u.changes.Load()+onTheirWay
	}
	for deadline := time.Now().Add(2 * wiretest.Patience); ; time.Sleep(50 * time.Millisecond) {
		if err := dispatch.Publish(t.Context(), h.server().router, tables.ResourceUpdated, &mcptypes.ResourceUpdatedNotificationParams{URI: watchedURI}); err != nil {
			t.Fatal(err)
		}
		i := slices.IndexFunc(users, func(u *user) bool { return u.served.Load() <= served[u] || u.changes.Load() <= changes[u] })
		if i < 0 {
			return
		}
		if u := users[i]; time.Now().After(deadline) {
			t.Fatalf("after %q, %s was served %d times and heard of %d changes", after, u.name, u.served.Load()-served[u]+onTheirWay, u.changes.Load()-changes[u]+onTheirWay)
		}
	}
}
