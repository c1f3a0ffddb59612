package eras

import "slices"

// Negotiate returns a server's answer to initialize: the requested revision if
// it is legacy and served, else the newest legacy revision that is. It never
// offers a modern one, as those have no handshake, and so reports false if
// served holds no legacy revision.
func Negotiate(requested Revision, served []Revision) (Revision, bool) {
	if requested.Era() == Legacy && slices.Contains(served, requested) {
		return requested, true
	}
	return newest(served, func(r Revision) bool { return r.Era() == Legacy })
}

// NewestCommon returns the newest revision that both lists hold, in whatever
// order, and reports whether there is one.
func NewestCommon(ours, theirs []Revision) (Revision, bool) {
	return newest(ours, func(r Revision) bool { return slices.Contains(theirs, r) })
}

func newest(revisions []Revision, fits func(Revision) bool) (best Revision, found bool) {
	for _, r := range revisions {
		if r > best && fits(r) {
			best, found = r, true
		}
	}
	return best, found
}
