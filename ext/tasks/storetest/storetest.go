// Package storetest tests an implementation of [tasks.Store]. Call [Run] from a test.
package storetest

import (
	"errors"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/ext/tasks"
)

// Run checks all that a [tasks.Runner] relies on. For each subtest, open must
// return an empty store with the given limits.
func Run(t *testing.T, open func(t *testing.T, limits tasks.StoreLimits) tasks.Store) {
	for _, test := range []struct {
		name   string
		limits tasks.StoreLimits
		run    func(store)
	}{
		{"KeepsBytes", tasks.StoreLimits{}, keepsBytes},
		{"UnknownID", tasks.StoreLimits{}, unknownID},
		{"RepeatedCreate", tasks.StoreLimits{Tasks: 1}, repeatedCreate},
		{"StaleUpdate", tasks.StoreLimits{}, staleUpdate},
		{"ConcurrentUpdates", tasks.StoreLimits{}, concurrentUpdates},
		{"Limits", tasks.StoreLimits{Tasks: 6, TasksPerOwner: 2}, limits},
		{"Expiry", tasks.StoreLimits{Tasks: 2, TasksPerOwner: 1}, expiry},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(store{open(t, test.limits), t}) })
	}
}

// A store fails its test unless each call gives what is wanted.
type store struct {
	tasks.Store
	t *testing.T
}

func (s store) create(id, owner, data string, want error) {
	s.t.Helper()
	if err := s.Create(s.t.Context(), id, owner, []byte(data), time.Hour); !errors.Is(err, want) {
		s.t.Fatalf("Create(%q, %q) = %v, want %v", id, owner, err, want)
	}
}

func (s store) update(id string, version int64, data string, want error) {
	s.t.Helper()
	if err := s.Update(s.t.Context(), id, version, []byte(data)); !errors.Is(err, want) {
		s.t.Fatalf("Update(%q, %d) = %v, want %v", id, version, err, want)
	}
}

func (s store) holds(id string, wantVersion int64, want string) {
	s.t.Helper()
	if data, version, err := s.Load(s.t.Context(), id); err != nil || version != wantVersion || string(data) != want {
		s.t.Fatalf("Load(%q) = %.40q, %d, %v; want %.40q, %d", id, data, version, err, want, wantVersion)
	}
}

func keepsBytes(s store) {
	const binary = "\x00\xff\r\n\"é"
	large := strings.Repeat(binary, 1<<17)
	s.create("a", binary, binary, nil)
	s.create("A", "", "other", nil)
	s.holds("a", 1, binary)
	s.update("a", 1, large, nil)
	s.holds("a", 2, large)
	s.holds("A", 1, "other")
}

func unknownID(s store) {
	s.create("a", "ann", "data", nil)
	for _, id := range []string{"b", "", "*", "ann", "a ", "\x00"} {
		s.update(id, 1, "data", tasks.ErrNotFound)
		if _, _, err := s.Load(s.t.Context(), id); !errors.Is(err, tasks.ErrNotFound) {
			s.t.Errorf("Load(%q) = %v, want ErrNotFound", id, err)
		}
	}
}

func repeatedCreate(s store) {
	s.create("a", "", "first", nil)
	s.update("a", 1, "second", nil)
	s.create("a", "", "first", nil)
	s.holds("a", 2, "second")
}

func staleUpdate(s store) {
	s.create("a", "", "first", nil)
	s.update("a", 1, "second", nil)
	s.update("a", 1, "stale", tasks.ErrConflict)
	s.update("a", 3, "early", tasks.ErrConflict)
	s.holds("a", 2, "second")
}

func concurrentUpdates(s store) {
	const writers, each = 8, 10
	s.create("a", "", "0", nil)
	var running sync.WaitGroup
	for range writers {
		running.Go(func() {
			for done := 0; done < each; {
				data, version, err := s.Load(s.t.Context(), "a")
				if count, _ := strconv.Atoi(string(data)); err == nil {
					err = s.Update(s.t.Context(), "a", version, []byte(strconv.Itoa(count+1)))
				}
				if err == nil {
					done++
				} else if !errors.Is(err, tasks.ErrConflict) {
					s.t.Error(err)
					return
				}
			}
		})
	}
	running.Wait()
	s.holds("a", 1+writers*each, strconv.Itoa(writers*each))
}

func limits(s store) {
	s.create("1", "ann", "data", nil)
	s.create("2", "ann", "data", nil)
	s.create("refused", "ann", "data", tasks.ErrFull)
	s.create("3", "bo", "data", nil)
	for _, id := range []string{"4", "5", "6"} {
		s.create(id, "", "data", nil) // those without a name are not one owner
	}
	s.create("refused", "bo", "data", tasks.ErrFull)
	s.update("refused", 1, "data", tasks.ErrNotFound)
	s.update("1", 1, "a full store still takes updates", nil)
}

func expiry(s store) {
	const ttl = 300 * time.Millisecond
	s.create("lasting", "bo", "data", nil)
	start := time.Now()
	if err := s.Create(s.t.Context(), "brief", "ann", []byte("data"), ttl); err != nil {
		s.t.Fatal(err)
	}
	for version := int64(1); ; version++ { // no update may put the end off
		err := s.Update(s.t.Context(), "brief", version, []byte("data"))
		if errors.Is(err, tasks.ErrNotFound) {
			break
		}
		if err != nil || time.Since(start) > 100*ttl {
			s.t.Fatalf("after %v, a task with a time to live of %v gives %v", time.Since(start), ttl, err)
		}
		time.Sleep(ttl / 10)
	}
	if took := time.Since(start); took < ttl*9/10 {
		s.t.Errorf("a task with a time to live of %v was gone after %v", ttl, took)
	}
	s.holds("lasting", 1, "data")
	s.create("next", "ann", "data", nil) // its room is free again
}
