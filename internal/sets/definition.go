package sets

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/textfile"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// baseline is the oldest revision at which a definition is read. An older one
// would drop a faulty member that it does not know, and so hide the mistake.
const baseline = eras.V20260728

// Diagnostics are the faults of a definition that can still be served.
type Diagnostics struct {
	Warnings  []error
	refusedBy []eras.Revision
}

// A revisionWarning says that a definition is left out at one revision.
type revisionWarning struct {
	error
	revision eras.Revision
}

// Read decodes a definition, which may be an embedded file, at the newest revision
// that accepts it. A revision that cannot carry it, as when a new one requires a
// new member, stops no program: the definition is left out there, with a warning.
//
// The function names the definition, once it has been read.
func Read[D codec.Value](kind *Kind, source string, into D, name func() string) (Diagnostics, error) {
	var compact bytes.Buffer
	var unreadable map[eras.Revision]error
	err := json.Compact(&compact, textfile.Decode([]byte(source)))
	if err == nil {
		unreadable, err = readNewest(compact.Bytes(), into)
	}
	if err != nil {
		return Diagnostics{}, fmt.Errorf("%s: the definition %.60q: %w", kind.Package, source, err)
	}
	var found Diagnostics
	for _, rev := range eras.All() {
		downgraded, _ := mcptypes.Downgrade(rev, into)
		_, unsendable := codec.Marshal(rev, downgraded)
		if cause := cmp.Or(unreadable[rev], unsendable); cause != nil {
			found.refusedBy = append(found.refusedBy, rev)
			found.Warnings = append(found.Warnings, revisionWarning{fmt.Errorf("%s: the %s %q is not served at %s: %w", kind.Package, kind.Noun, name(), rev, cause), rev})
		}
	}
	return found, nil
}

// readNewest returns the error of each revision that is newer than the one it read at.
func readNewest(text []byte, into codec.Value) (unreadable map[eras.Revision]error, err error) {
	unreadable = map[eras.Revision]error{}
	for _, rev := range slices.Backward(eras.All()) {
		if err = codec.Unmarshal(rev, text, into); err == nil || rev <= baseline {
			break
		}
		unreadable[rev] = err
	}
	return unreadable, err
}

// UnlessEmpty returns text as an optional member of a definition.
func UnlessEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
