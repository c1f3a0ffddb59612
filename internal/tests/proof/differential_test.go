package proof

import (
	"sync"
	"testing"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/schemagen"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
)

// A tally counts outcomes across parallel subtests.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(keys ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	for _, key := range keys {
		t.counts[key]++
	}
}

// eachRevision runs a parallel subtest for each revision, and waits for them.
func eachRevision(t *testing.T, run func(t *testing.T, c *corpus)) {
	t.Run("at", func(t *testing.T) {
		for _, rev := range eras.All() {
			t.Run(string(rev), func(t *testing.T) {
				t.Parallel()
				run(t, newCorpus(t, rev))
			})
		}
	})
}

func TestCodecAgreesWithReference(t *testing.T) {
	rounds := testenv.Size(2, 22)
	var seen tally
	eachRevision(t, func(t *testing.T, c *corpus) {
		for _, name := range c.doc.Definitions() {
			for i := 0; i < rounds && judgeWithMutants(t, c, c.sample(name), &seen); i++ {
			}
		}
		for _, row := range c.requests {
			for i := 0; i < rounds && judgeWithMutants(t, c, c.response(row), &seen); i++ {
			}
		}
		for _, feature := range []schemagen.Feature{schemagen.Definition, schemagen.Member, schemagen.Arm} {
			covered, missed := c.Coverage(feature)
			t.Logf("%d of %d %s", covered, covered+len(missed), feature)
			if missed != nil && testenv.Full() {
				t.Errorf("no value had these %s: %v", feature, missed)
			}
		}
	})
	t.Log(seen.counts)
	if n := seen.counts["all"]; n < testenv.Size(9000, 100_000) {
		t.Errorf("only %d values were judged", n)
	}
	for _, m := range schemagen.Mutations() {
		if seen.counts[string(m)+": valid"] == 0 || seen.counts[string(m)+": invalid"] == 0 {
			t.Errorf("%s did not give both verdicts", m)
		}
	}
}

// judgeWithMutants stops at the first disagreement, and reports whether there was none.
func judgeWithMutants(t *testing.T, c *corpus, s sample, seen *tally) bool {
	agree := func(origin string, value any) bool {
		data := c.Marshal(value)
		verdict, err := judge(s.subject, data, value)
		if err != nil {
			t.Errorf("%v\n%s, %s:\n%s", err, s.subject, origin, data)
		}
		seen.add("all", string(verdict), origin+": "+string(verdict))
		return err == nil
	}
	ok := agree("generated", s.value)
	for _, m := range schemagen.Mutations() {
		if mutant, applies := c.Mutate(m, s.value, s.donor); applies && ok {
			ok = agree(string(m), mutant)
		}
	}
	return ok
}
