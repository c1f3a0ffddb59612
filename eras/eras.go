// Package eras names the revisions of the Model Context Protocol, sorts them
// into eras and negotiates between them.
//
// A revision is a date. Revisions of the legacy era open with an initialize
// handshake that fixes the revision for the connection. Those of the modern
// era are stateless: every request names its own.
package eras

import (
	"fmt"
	"slices"
	"strings"
)

// A Revision is a protocol version as it is written on the wire, such as
// "2025-11-25". Revisions compare in time order with < and >.
type Revision string

// Latest returns the newest revision that this module knows.
func Latest() Revision {
	all := All()
	return all[len(all)-1]
}

// Parse returns the known revision that s spells. The error lists them all.
func Parse(s string) (Revision, error) {
	if r := Revision(s); r.Known() {
		return r, nil
	}
	var known []string
	for _, r := range All() {
		known = append(known, string(r))
	}
	return "", fmt.Errorf("unknown revision %q: want one of %s", s, strings.Join(known, ", "))
}

// Known reports whether r is one of [All].
func (r Revision) Known() bool { return slices.Contains(All(), r) }

// Era returns the era that r's date falls in, even if r is not known: every
// date from the first modern revision on is [Modern].
func (r Revision) Era() Era {
	if r >= firstModern {
		return Modern
	}
	return Legacy
}

// An Era is a run of revisions that agree on how a conversation starts.
// The zero Era is neither of them.
type Era int

const (
	// Legacy revisions negotiate once, with initialize.
	Legacy Era = iota + 1
	// Modern revisions carry the version in every request.
	Modern
)

// ParseEra returns the era whose [Era.String] is s.
func ParseEra(s string) (Era, error) {
	for e := Legacy; e <= Modern; e++ {
		if e.String() == s {
			return e, nil
		}
	}
	return 0, fmt.Errorf("unknown era %q: want %s or %s", s, Legacy, Modern)
}

// String returns "legacy" or "modern".
func (e Era) String() string {
	switch e {
	case Legacy:
		return "legacy"
	case Modern:
		return "modern"
	}
	return fmt.Sprintf("Era(%d)", int(e))
}

// Revisions returns the known revisions of e, oldest first, in a new slice.
func (e Era) Revisions() []Revision {
	return slices.DeleteFunc(All(), func(r Revision) bool { return r.Era() != e })
}
