package proof

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/schemagen"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// alwaysCarried are the types that every revision can carry after Downgrade.
var alwaysCarried = []string{
	"ListToolsResult", "Tool", "CallToolResult",
	"ListPromptsResult", "Prompt", "GetPromptResult", "PromptMessage",
	"ListResourcesResult", "Resource", "ListResourceTemplatesResult", "ResourceTemplate", "ReadResourceResult",
}

func TestEveryPairOfRevisions(t *testing.T) {
	var seen tally
	eachRevision(t, func(t *testing.T, c *corpus) {
		for _, name := range c.doc.Definitions() {
			from, rounds := definition{c.rev, name}, testenv.Size(3, 12)
			if slices.Contains(alwaysCarried, name) {
				rounds = testenv.Size(9, 90)
			}
			for i := 0; i < rounds && from.hasType(); i++ {
				data := c.Marshal(c.variant(name, i))
				v, err := from.unmarshal(data, codec.Lenient(nil))
				if err != nil {
					continue
				}
				if err := checkEverywhere(v, &seen); err != nil {
					t.Errorf("%v\nread as %s:\n%s", err, from, data)
					break
				}
			}
		}
	})
	t.Log(seen.counts)
	for _, outcome := range []string{"written", "refused", "written after Downgrade"} {
		if seen.counts[outcome] == 0 {
			t.Errorf("no value was %s", outcome)
		}
	}
}

// variant draws, in turn, a valid value, one with a part from another revision,
// and one with any mutation, which Lenient may mend.
func (c *corpus) variant(name string, round int) any {
	value, m := c.valid(name), schemagen.Graft
	if round%3 == 0 {
		return value
	}
	if round%3 == 2 {
		m = inTurn(c, schemagen.Mutations())
	}
	if mutant, ok := c.Mutate(m, value, c.donor(name)); ok {
		return mutant
	}
	return value
}

// checkEverywhere encodes v at each revision, as it is and after Downgrade.
func checkEverywhere(v codec.Value, seen *tally) error {
	stored, _ := genrt.MarshalJSON(v) // every member that is set
	for _, rev := range eras.All() {
		outcome, err := checkAt(rev, v)
		if err != nil {
			return fmt.Errorf("to %s: %w", rev, err)
		}
		seen.add("all", outcome)
	}
	if after, _ := genrt.MarshalJSON(v); !bytes.Equal(stored, after) {
		return fmt.Errorf("encoding or Downgrade changed its argument to %s", after)
	}
	return nil
}

func checkAt(rev eras.Revision, v codec.Value) (outcome string, err error) {
	plain, plainErr := codec.Marshal(rev, v)
	if err := checkEncoding(rev, v, plain, plainErr); err != nil {
		return "", err
	}
	lower, changes := mcptypes.Downgrade(rev, v)
	lossy, lossyErr := codec.Marshal(rev, lower)
	switch {
	case len(changes) == 0 && !bytes.Equal(plain, lossy):
		return "", fmt.Errorf("no change is listed, but Downgrade gave %s", lossy)
	case lossyErr != nil && slices.Contains(alwaysCarried, v.WireType().Name) && !isExcused(lossyErr):
		return "", fmt.Errorf("after Downgrade: %w", lossyErr)
	case len(changes) > 0:
		err = checkEncoding(rev, lower, lossy, lossyErr)
	}
	switch {
	case plainErr == nil:
		return "written", err
	case lossyErr == nil:
		return "written after Downgrade", err
	}
	return "refused", err
}

// isExcused reports a failure that Downgrade is not meant to mend: an input
// schema that the revision refuses, or an Extra key that it defines.
func isExcused(err error) bool {
	e, _ := errors.AsType[*codec.Error](err)
	return e != nil && (strings.Contains(e.Pointer, "/inputSchema/") || e.Cause == codec.CauseDuplicate)
}

// checkEncoding wants valid JSON, or an error that says where.
func checkEncoding(rev eras.Revision, v codec.Value, written []byte, failure error) error {
	to, exists := definitionsByType()[rev][v.WireType().Name]
	if parent, inlined := inlinedIn[v.WireType().Name]; failure == nil && !exists && inlined {
		return checkWritten(definition{rev, parent.definition}, fmt.Appendf(nil, parent.format, written))
	}
	if failure == nil && !exists {
		return fmt.Errorf("%s is written though the revision has no %s", written, v.WireType().Name)
	}
	if failure == nil {
		return checkWritten(to, written)
	}
	// The root's pointer is empty. It is at fault for its type or a choice of members.
	e, _ := errors.AsType[*codec.Error](failure)
	if e == nil || e.Revision != rev || e.Pointer == "" && exists && e.Cause != codec.CauseUnsupported && e.Cause != codec.CauseMissing {
		return fmt.Errorf("the error names no place: %w", failure)
	}
	return nil
}

// inlinedIn gives the enclosing definition of each type that some revision leaves unnamed.
var inlinedIn = map[string]struct{ definition, format string }{
	"Annotations":                 {"TextContent", `{"type":"text","text":"","annotations":%s}`},
	"ElicitRequestFormParams":     {"ElicitRequest", `{"method":"elicitation/create","params":%s}`},
	"ElicitRequestParams":         {"ElicitRequest", `{"method":"elicitation/create","params":%s}`},
	"MetaObject":                  {"Result", `{"_meta":%s}`},
	"NotificationMetaObject":      {"NotificationParams", `{"_meta":%s}`},
	"RequestMetaObject":           {"RequestParams", `{"_meta":%s}`},
	"ResultMetaObject":            {"Result", `{"_meta":%s}`},
	"SamplingMessageContentBlock": {"SamplingMessage", `{"role":"user","content":%s}`},
}

// definitionsByType follows a Go type through the renames of its definition.
var definitionsByType = sync.OnceValue(func() map[eras.Revision]map[string]definition {
	docs, _ := documents() // newCorpus reports the error
	index := map[eras.Revision]map[string]definition{}
	for rev, doc := range docs {
		index[rev] = map[string]definition{}
		for _, name := range doc.Definitions() {
			if v, ok := mcptypes.New(rev, name); ok {
				index[rev][v.WireType().Name] = definition{rev, name}
			}
		}
	}
	return index
})
