package tools

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

// A subject is what a Go name names. Its path says so in the contract's own
// words, and is the key by which mcpwire.json refers to it:
//
//	tools/list                 a tool; likewise prompts/, resources/ and resourceTemplates/
//	tools/list/input           the type of its arguments; likewise output
//	$defs/Addr                 a definition
//	PATH/op, PATH|string       a member of the type at PATH, and an arm of it
//	PATH/op:type               the type that is declared for a member or an arm
//	PATH[], PATH{}, PATH=asc   its items, its values, and a constant
type subject struct {
	path string
	json jsonfile.Value
}

const (
	typeStep   = ":type"
	getterStep = ":get" // its name follows its field's
)

// step quotes a name that could be taken for more than one step of a path.
func step(name string) string {
	if name == "" || name == "$defs" || strings.ContainsAny(name, `/|:[{=`) {
		return strconv.Quote(name)
	}
	return lastStep(name)
}

// lastStep quotes only what would not survive in a line of text.
func lastStep(name string) string {
	if quoted := strconv.Quote(name); quoted[1:len(quoted)-1] != strings.TrimSpace(name) {
		return quoted
	}
	return name
}

// A scope is the names that are taken in a package or a struct.
type scope struct {
	model     *toolModel
	qualifier string             // a struct's name and a dot
	taken     map[string]subject // a reserved name has no path
	numbered  map[string]int     // the last number that a name was given
}

func (m *toolModel) newScope(qualifier string, reserved ...string) *scope {
	s := &scope{m, qualifier, map[string]subject{}, map[string]int{}}
	for _, name := range reserved {
		s.taken[name] = subject{}
	}
	return s
}

// structScope reserves what a generated struct has besides its members.
func (m *toolModel) structScope(t *namedType) *scope {
	return m.newScope(t.name+".", "Extra", "WireType", "DecodeWire", "EncodeWire", "MarshalJSON", "UnmarshalJSON")
}

// claim returns the name for a subject: the one that mcpwire.json gives, or else
// the one proposed. In a contract, a reserved name gets the suffix.
func (s *scope) claim(name string, of subject, suffixIfReserved string) string {
	if holder, taken := s.taken[name]; taken && holder.path == "" && s.model.isContract {
		name += suffixIfReserved
	}
	if renamed, ok := s.model.settings.renamed(of.path); ok {
		name = renamed
	}
	return s.take(name, of, "")
}

// take takes stem with each suffix, and returns the stem. If one is another's,
// a list of tools numbers the stem from 2, and a contract has a fault.
func (s *scope) take(stem string, of subject, suffixes ...string) string {
	m, free := s.model, stem
	isTaken := func(suffix string) bool {
		holder, taken := s.taken[free+suffix]
		return taken && (holder.path != of.path || !m.isContract) // tools may repeat a definition
	}
	if i := slices.IndexFunc(suffixes, isTaken); i >= 0 && m.isContract {
		m.noteClash(s.qualifier+stem+suffixes[i], s.taken[stem+suffixes[i]], of)
		free += "_" + of.path // never printed, and keeps the names below from clashing too
	}
	for key := stem + strings.Join(suffixes, " "); slices.ContainsFunc(suffixes, isTaken); {
		s.numbered[key] = max(s.numbered[key], 1) + 1
		free = stem + strconv.Itoa(s.numbered[key])
	}
	for _, suffix := range suffixes {
		s.taken[free+suffix] = of
	}
	m.meanings[s.qualifier+free+suffixes[0]] = of
	return free
}

func (m *toolModel) noteClash(name string, holder, other subject) {
	cause := holder.path + " and " + other.path + " would both be called " + name
	if holder.path == "" {
		cause = other.path + " would be called " + name + ", which generated code uses"
	}
	culprit := strings.TrimSuffix(other.path, getterStep)
	m.clashes.add(other.json.At().String() + ": " + cause + "; " + renameAdvice(culprit))
}

func renameAdvice(path string) string {
	return fmt.Sprintf(`give one another name in mcpwire.json: "rename": {%s: "NewName"}`, gocode.JSONString(path))
}

func (m *toolModel) nameFaults() (faults []error) {
	for _, text := range m.clashes.list {
		faults = append(faults, errors.New(text))
	}
	return faults
}

// An orderedSet is texts in the order in which each was first added.
type orderedSet struct {
	list []string
	has  map[string]bool
}

func (s *orderedSet) add(texts ...string) {
	if s.has == nil {
		s.has = map[string]bool{}
	}
	for _, text := range texts {
		if !s.has[text] {
			s.has[text], s.list = true, append(s.list, text)
		}
	}
}
