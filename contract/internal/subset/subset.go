// Package subset decides whether a reader's JSON Schema accepts all that a
// writer's lets it send. It answers with a proof or a witness, or else says that
// it does not know.
//
// Each schema becomes a formula (build.go), and a solver looks for a value that
// meets the writer's and fails the reader's (solver.go, branch.go). It has an
// exact method for each kind of value: intervals and multiples for numbers,
// automata for strings, and for arrays and objects a search for the item or
// member at fault. If it runs out of possibilities, there is no such value.
//
// A writer is taken to send only the members that it declares: by name, by
// pattern, or as a map with a schema for its values. A free-form object may also
// hold names that neither schema mentions. That is one whose
// "additionalProperties" is true, or one below the root that declares no member.
// One that is both is a map of anything.
package subset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/toolschema"
	"github.com/mcpwire/mcpwire/schema/validate"
)

// A Schema is a tool's schema, ready to compare.
type Schema struct {
	// Root has the references resolved. It is to read, not to validate with.
	Root       *jsonschema.Schema
	subschemas []*jsonschema.Schema
	size       int // in bytes
	// validator is compiled only to confirm a witness. It cannot share Root, which it would change.
	validator func() (*validate.Schema, error)
}

// Compile accepts what [validate.Compile] does.
func Compile(source []byte) (*Schema, error) {
	s := &Schema{size: len(source), validator: sync.OnceValues(func() (*validate.Schema, error) { return validate.Compile(source) })}
	if err := s.compile(source); err != nil {
		_, worded := s.validator()
		return nil, cmp.Or(worded, err)
	}
	return s, nil
}

func (s *Schema) compile(source []byte) error {
	if len(source) > toolschema.DefaultBytes {
		return errors.New("it is too long")
	}
	document, err := jsonvalue.Parse(source, toolschema.DefaultDepth)
	if err != nil {
		return err
	}
	s.Root, s.subschemas, err = toolschema.Compile(document.Root, func(source string) (jsonschema.Regexp, error) {
		_, err := toolschema.Regexp(source)
		return patternSource(source), err
	})
	return err
}

// A patternSource stands in for a pattern that is known to compile.
type patternSource string

func (p patternSource) String() string        { return string(p) }
func (patternSource) MatchString(string) bool { return true }

// A Break is one reason for which the reader refuses what the writer may send.
type Break struct {
	Pointer string          // of the keyword in the reader's schema
	Witness json.RawMessage // a whole value, which the validator confirms
	Path    []string        // to the part of the witness that is at fault
	Fault   validate.Fault  // what the validator says of it
	// IsClosed says that the fault is a member for which the reader has no place.
	IsClosed bool
}

// A Result is a comparison. With no break and no doubt, the reader accepts all.
type Result struct {
	Breaks []Break
	Doubt  string // why there may be breaks that are not listed
	// IsSame says that the schemas differ only in annotations, order and references.
	IsSame bool
}

const maxBreaks = 50

// Compare finds each reason for which reader refuses a value that writer may send.
func Compare(writer, reader *Schema, budget *Budget) (r Result) {
	s := &solver{budget: budget, allowedSteps: budget.Steps(writer, reader), patterns: map[string]*pattern{}, writerNames: map[string]bool{}}
	defer func() {
		budget.Spend(writer, reader, s.steps)
		switch reason := recover().(type) {
		case nil:
		case abandoned:
			r.Doubt = string(reason)
		default:
			panic(reason)
		}
	}()
	sent, read := s.build(writer, true), s.build(reader, false)
	for _, n := range reachable([]*node{sent}, always) {
		s.writerNames[n.name] = s.writerNames[n.name] || n.op == opProperty
	}
	for len(r.Breaks) < maxBreaks {
		s.classify(sent, read)
		r.IsSame = r.Breaks == nil && sent.class == read.class
		s.goals, s.failed = map[string]*attempt{}, nil
		found := s.solve(goal{demands: []literal{{sent, false}, {read, true}}, isRoot: true})
		if found.found != yes {
			r.Doubt = found.reason
			return r
		}
		c := s.findCause(read, found.value, nil)
		b, confirmed := s.confirm(writer, reader, found.value, c)
		if !confirmed {
			r.Doubt = "the validator did not confirm the one witness that was found"
			return r
		}
		if !slices.ContainsFunc(r.Breaks, b.hasSameCause) {
			r.Breaks = append(r.Breaks, b)
		}
		c.relax()
	}
	r.Doubt = fmt.Sprintf("the comparison stops at %d breaks", maxBreaks)
	return r
}

func (b Break) hasSameCause(other Break) bool {
	return b.Pointer == other.Pointer && (b.Fault.Pointer == other.Fault.Pointer || !b.IsClosed && !strings.HasSuffix(b.Pointer, "/required"))
}

func (s *solver) validate(schema *Schema, value []byte) error {
	validator, err := schema.validator()
	if err != nil {
		giveUp(err.Error())
	}
	run := func() { err = validator.Validate(value) }
	if len(s.patterns) > 0 {
		s.timePatterns(run)
	} else {
		run()
	}
	if _, isCostly := errors.AsType[*validate.LimitError](err); isCostly {
		s.steps = s.allowedSteps
	}
	return err
}

// confirm asks the validator, which shares no code with the solver.
func (s *solver) confirm(writer, reader *Schema, value any, c cause) (b Break, confirmed bool) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return b, false
	}
	b = Break{Pointer: c.pointer, Witness: []byte(strings.TrimSpace(text.String())), Path: c.path, IsClosed: c.op == opMembers}
	refusal, refused := errors.AsType[*validate.Error](s.validate(reader, b.Witness))
	if !refused || s.validate(writer, b.Witness) != nil {
		return b, false
	}
	// The witness may have other faults too: take the one nearest to the cause.
	place := jsonptr.Join(c.path) + "/"
	distance := func(f validate.Fault) int {
		if at := f.Pointer + "/"; strings.HasPrefix(place, at) || strings.HasPrefix(at, place) {
			return max(len(place)-len(at), len(at)-len(place))
		}
		return maxWitnessSize
	}
	b.Fault = slices.MinFunc(refusal.Faults, func(x, y validate.Fault) int { return distance(x) - distance(y) })
	if isUnion := c.keyword == "anyOf" || c.keyword == "oneOf"; isUnion && b.Fault.Pointer+"/" != place {
		// The validator speaks of the nearest arm, which the value is not meant for.
		b.Fault = validate.Fault{Pointer: jsonptr.Join(c.path), Message: fmt.Sprintf("fits no arm of %q", c.keyword)}
	}
	return b, true
}
