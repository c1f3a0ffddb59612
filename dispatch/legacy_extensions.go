package dispatch

import (
	"encoding/json"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

const keyExtensions = "extensions"

// withLegacyExtensions returns the Extra of legacy capabilities, with those of
// the declared extensions that are chosen. No legacy revision defines the
// member, so it is legal there as an unknown one.
func withLegacyExtensions(extra codec.Extra, declared map[string]json.RawMessage, chosen []string) codec.Extra {
	var object []byte
	for _, id := range slices.Sorted(slices.Values(chosen)) {
		if settings, ok := declared[id]; ok {
			object = rawjson.With(object, settings, id)
		}
	}
	if object != nil {
		extra.Set(keyExtensions, object)
	}
	return extra
}
