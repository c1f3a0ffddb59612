package tables

import (
	"iter"
	"slices"
	"sync"

	"github.com/mcpwire/mcpwire/eras"
)

// A Table holds a row for every method, revision and sender, and each
// revision's error codes. It never changes. The zero Table is empty.
type Table struct {
	contents
	// A narrowed table shares its contents, and shows revisions[from:to] of them.
	includes func(eras.Revision) bool
	from, to int
}

type contents struct {
	revisions    []eras.Revision // oldest first
	methods      []string        // sorted
	rows         map[string][]Row
	buckets      *buckets // the values of rows, by the hash of their method
	codes        []ErrorCode
	reserved     []ReservedCodes
	deprecations []Deprecation
	hasCore      bool // some row is no extension's
}

// A method's rows go by revision, with the client's before the server's.
const rowsPerRevision = 2

var core struct {
	once  sync.Once
	table *Table
}

// Core returns the table of the core protocol, without extensions. The first
// call builds it.
func Core() *Table {
	core.once.Do(func() {
		table, err := New(coreRows())
		if err != nil {
			panic(err) // the generator checks all that New does
		}
		core.table = table
	})
	return core.table
}

// Lookup returns a row. It reports false only if the table does not know the
// method, the revision or the sender. It does not allocate.
func (t *Table) Lookup(method string, revision eras.Revision, sender Sender) (row Row, known bool) {
	// This much is inlined, which spares the caller two copies of a large struct.
	if found := t.find(method, revision, sender); found != nil {
		return *found, true
	}
	return
}

func (t *Table) find(method string, revision eras.Revision, sender Sender) *Row {
	return t.row(rowsNamed(t, method), revision, sender)
}

// rowsNamed is t.rows[method], with a hash that is much quicker than a map's.
func rowsNamed[T string | []byte](t *Table, method T) []Row {
	if t.buckets != nil {
		for _, rows := range t.buckets[hash(method)] {
			if rows[0].Method == string(method) {
				return rows
			}
		}
	}
	return nil
}

// hash tells most methods apart.
func hash[T string | []byte](method T) byte {
	if len(method) == 0 {
		return 0
	}
	return byte(len(method))<<3 + method[0] + method[len(method)-1]
}

type buckets [256][][]Row

func newBuckets(rows map[string][]Row) *buckets {
	var b buckets
	for method, its := range rows {
		b[hash(method)] = append(b[hash(method)], its)
	}
	return &b
}

// row picks among one method's rows. It returns nil if there is no such row.
func (t *Table) row(rows []Row, revision eras.Revision, sender Sender) *Row {
	i := t.to - 1
	for i >= t.from && t.revisions[i] != revision {
		i--
	}
	if rows == nil || i < t.from {
		return nil
	}
	switch i *= rowsPerRevision; sender {
	case Client:
		return &rows[i]
	case Server:
		return &rows[i+1]
	}
	return nil
}

// Rows yields every row, by method, then revision, then sender.
func (t *Table) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, method := range t.methods {
			for _, row := range t.rowsOf(method) {
				if !yield(row) {
					return
				}
			}
		}
	}
}

func (t *Table) rowsOf(method string) []Row {
	return t.rows[method][t.from*rowsPerRevision : t.to*rowsPerRevision]
}

// Methods returns, sorted, the methods that are live in some row.
func (t *Table) Methods() []string {
	return slices.DeleteFunc(slices.Clone(t.methods), func(method string) bool {
		return !slices.ContainsFunc(t.rowsOf(method), Row.Live)
	})
}

// Revisions returns the table's revisions, oldest first.
func (t *Table) Revisions() []eras.Revision { return slices.Clone(t.revisions[t.from:t.to]) }

// Era returns the part of the table that is about one era.
func (t *Table) Era(era eras.Era) *Table {
	return t.narrow(func(r eras.Revision) bool { return r.Era() == era })
}

// At returns the part of the table that is about one revision.
func (t *Table) At(revision eras.Revision) *Table {
	return t.narrow(func(r eras.Revision) bool { return r == revision })
}

func (t *Table) narrow(includes func(eras.Revision) bool) *Table {
	if t.includes == nil {
		return view(t.contents, includes)
	}
	return view(t.contents, func(r eras.Revision) bool { return t.includes(r) && includes(r) })
}

// view returns a table that shows one run of the revisions, or all if shows is nil.
func view(c contents, includes func(eras.Revision) bool) *Table {
	t := &Table{contents: c, includes: includes, to: len(c.revisions)}
	for includes != nil && t.from < t.to && !includes(c.revisions[t.from]) {
		t.from++
	}
	for includes != nil && t.from < t.to && !includes(c.revisions[t.to-1]) {
		t.to--
	}
	return t
}

// A Deprecation is a feature that still works but that new code should avoid.
// As a [Change] it joins a table's list.
type Deprecation struct {
	Feature string
	Since   eras.Revision
	Advice  string
}

// Deprecations returns the features that the table's newest revision deprecates.
func (t *Table) Deprecations() []Deprecation {
	return slices.DeleteFunc(slices.Clone(t.deprecations), func(d Deprecation) bool {
		return t.from == t.to || d.Since > t.revisions[t.to-1]
	})
}

func (d Deprecation) apply(b *builder) error {
	if !slices.Contains(b.deprecations, d) {
		b.deprecations = append(b.deprecations, d)
	}
	return nil
}
