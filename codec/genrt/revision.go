package genrt

import (
	"fmt"
	"math"

	"github.com/mcpwire/mcpwire/eras"
)

// A Date is a revision as a number, such as 20260728. Dates need no shared
// list, so packages generated for different revisions work together.
type Date int32

func (d Date) String() string { return fmt.Sprintf("%04d-%02d-%02d", d/10000, d/100%100, d%100) }

// dateOf returns 0 for text that is not a date.
func dateOf(rev eras.Revision) Date {
	if len(rev) != len("2006-01-02") || rev[4] != '-' || rev[7] != '-' {
		return 0
	}
	century, year, month, day := twoDigits(rev[:2]), twoDigits(rev[2:4]), twoDigits(rev[5:7]), twoDigits(rev[8:])
	if century|year|month|day < 0 {
		return 0
	}
	return century*1e6 + year*1e4 + month*100 + day
}

func twoDigits(s eras.Revision) Date {
	if !isDigit(s[0]) || !isDigit(s[1]) {
		return -1
	}
	return Date(s[0]-'0')*10 + Date(s[1]-'0')
}

// A Window is a run of revisions. A zero end is open.
type Window struct{ Since, Before Date }

// Has reports whether the window holds a revision.
func (w Window) Has(rev eras.Revision) bool { return w.holds(dateOf(rev)) }

func (w Window) holds(date Date) bool {
	return date >= w.Since && (w.Before == 0 || date < w.Before)
}

func (w Window) String() string {
	switch {
	case w.Before == 0:
		return "since " + w.Since.String()
	case w.Since == 0:
		return "before " + w.Before.String()
	}
	return "since " + w.Since.String() + " and before " + w.Before.String()
}

// A scope is the revisions whose rules are in force: one, or all at once. With
// all, whatever some revision allows is allowed.
type scope struct {
	rev            eras.Revision
	date           Date
	oldest, newest Date
}

// enter sets the scope. A pooled coder is mostly used at the revision that it had.
func (s *scope) enter(rev eras.Revision) {
	if rev != s.rev {
		s.rev, s.date = rev, dateOf(rev)
	}
	s.useOwnRevision()
}

func (s *scope) useAllRevisions()       { s.oldest, s.newest = 0, math.MaxInt32 }
func (s *scope) usesAllRevisions() bool { return s.oldest != s.newest }

func (s *scope) useOwnRevision() {
	s.oldest, s.newest = s.date, s.date
	if s.date == 0 {
		s.useAllRevisions()
	}
}

// Since reports whether the rules of date, or of a later revision, are in force.
func (s *scope) Since(date Date) bool { return s.newest >= date }

// Before reports whether the rules of a revision before date are in force.
func (s *scope) Before(date Date) bool { return s.oldest < date }

func (s *scope) overlaps(w Window) bool {
	return s.Since(w.Since) && (w.Before == 0 || s.Before(w.Before))
}

// has reports whether the scope has the name, and otherwise whether any revision does.
func (s *scope) has(names []Name, text string) (here, elsewhere bool) {
	for _, name := range names {
		if name.Text == text {
			if s.overlaps(name.Window) {
				return true, false
			}
			elsewhere = true
		}
	}
	return false, elsewhere
}

// choices lists the names that the scope has, for a message.
func (s *scope) choices(names []Name) string {
	var texts []string
	for _, name := range names {
		if s.overlaps(name.Window) {
			texts = append(texts, name.Text)
		}
	}
	return anyOf(texts)
}
