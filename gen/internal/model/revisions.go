package model

import (
	"iter"
	"math/bits"
)

// A Set is a set of revisions: bit i stands for Model.Revisions[i].
type Set uint64

// Only returns the set that holds revision i alone.
func Only(i int) Set { return 1 << i }

// Has reports whether s holds revision i.
func (s Set) Has(i int) bool { return s&Only(i) != 0 }

// Covers reports whether s holds all of other.
func (s Set) Covers(other Set) bool { return other&^s == 0 }

// Oldest returns the first revision of a set that is not empty.
func (s Set) Oldest() int { return bits.TrailingZeros64(uint64(s)) }

// Newest returns the last revision of a set that is not empty.
func (s Set) Newest() int { return bits.Len64(uint64(s)) - 1 }

// All yields the revisions, oldest first.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; s != 0 && yield(s.Oldest()); s &= s - 1 {
		}
	}
}
