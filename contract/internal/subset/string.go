package subset

import (
	"cmp"
	"encoding/binary"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/internal/peertext"
)

func (b *branch) solveString() result {
	least, most := b.sizeRange()
	if least > most {
		return impossible
	} else if least > maxWitnessSize {
		return tooLarge
	}
	var automata, stricter []automaton
	var excluded []string
	var inexact *pattern
	for _, l := range b.atoms {
		switch p := l.pattern; {
		case l.op == opEnum:
			for _, value := range l.values {
				if text, ok := value.(string); ok {
					excluded = append(excluded, regexp.QuoteMeta(text))
				}
			}
		case l.op != opPattern:
		case p.exact != nil:
			automata = append(automata, automaton{p.program, l.negated})
		default:
			// To leave a demand out, or to weaken it, cannot hide a solution.
			if inexact = p; p.program != nil && !l.negated {
				automata = append(automata, automaton{program: p.program})
			} else if p.program != nil {
				stricter = append(stricter, automaton{p.program, true})
			}
		}
	}
	b.spend(len(excluded))
	for _, text := range []string{"a", "b", "a" + strconv.Itoa(len(excluded)), "", "A", "0", "-", " ", "."} {
		b.spend(least / bytesPerStep)
		if r := b.firstOf(text + strings.Repeat("a", max(0, least-len(text)))); r.found == yes {
			return r
		}
	}
	if excluded != nil {
		source := "^(?:" + strings.Join(excluded, "|") + ")$"
		b.spend(len(source))
		program := compileProgram(source)
		if program == nil {
			return undecided("an enum is too large to compare with a pattern")
		}
		automata = append(automata, automaton{program, true})
	}
	r := b.shortestString(automata, b.alphabet(automata, ""), least, most)
	if r.found == unknown && stricter != nil { // what a pattern refuses without its look-around, it refuses with it
		stricter = append(stricter, automata...)
		r.or(b.shortestString(stricter, b.alphabet(stricter, ""), least, most))
	}
	// A look-around most often forbids the characters that it names.
	if r.found == unknown && inexact != nil && !r.or(b.shortestString(automata, b.alphabet(automata, inexact.source), least, most)) {
		return undecided("the pattern %s has features that are not compared", peertext.Quote(inexact.source))
	}
	return r
}

// An automaton is a pattern that a string must match, or must not.
type automaton struct {
	program *syntax.Prog
	negated bool
}

// A state is where every automaton is after some text.
type state struct {
	threads  [][]uint32 // for each automaton, the instructions that wait for a character or the end; nil once it has matched
	next     []*state   // by letter, once known
	accepted bool       // if the text ends here
}

// A product runs several automata side by side, and makes its states as it needs them.
type product struct {
	*solver
	automata []automaton
	letters  []rune
	states   map[string]*state
}

// shortestString searches breadth first, so it has seen every string when it runs out of states.
func (b *branch) shortestString(automata []automaton, letters []rune, least, most int) result {
	const maxRefused = 50
	p := &product{solver: b.solver, automata: automata, letters: letters, states: map[string]*state{}}
	type position struct {
		state  *state
		length int // counted only up to least, for a longer text is then no better
	}
	type prefix struct {
		state          *state
		length, parent int
		letter         rune
	}
	queue := []prefix{{state: p.advance(nil, 0)}}
	seen := map[position]bool{{queue[0].state, 0}: true}
	refused := 0
	for i := 0; i < len(queue) && refused < maxRefused; i++ {
		at := queue[i]
		if at.state.accepted && at.length >= least {
			text := make([]rune, at.length)
			b.spend(at.length / 8)
			for j := i; j > 0; j = queue[j].parent {
				text[queue[j].length-1] = queue[j].letter
			}
			if r := b.firstOf(string(text)); r.found != no {
				return r
			}
			refused++
		}
		if at.length == most {
			continue
		}
		b.spend(1 + len(p.letters)/4)
		for letter, next := range p.successors(at.state) {
			if to := (position{next, min(at.length+1, least)}); next != nil && !seen[to] {
				seen[to], queue = true, append(queue, prefix{next, at.length + 1, i, p.letters[letter]})
			}
		}
	}
	if refused > 0 {
		return undecided("no string was found that meets the patterns")
	}
	return impossible
}

// successors returns the state after each letter, or nil where no text can be accepted any more.
func (p *product) successors(from *state) []*state {
	if from.next == nil {
		from.next = make([]*state, len(p.letters))
		for i, letter := range p.letters {
			from.next[i] = p.advance(from, letter)
			for j, a := range p.automata {
				if hasMatched := from.next[i].threads[j] == nil; a.negated && hasMatched || !a.negated && !hasMatched && len(from.next[i].threads[j]) == 0 {
					from.next[i] = nil
					break
				}
			}
		}
	}
	return from.next
}

// advance returns the state after a letter, or with no state the first one.
func (p *product) advance(from *state, letter rune) *state {
	to := &state{threads: make([][]uint32, len(p.automata)), accepted: true}
	context := syntax.EmptyOp(0)
	if from == nil {
		context = syntax.EmptyBeginText
	}
	key := []byte{byte(context)}
	for i, a := range p.automata {
		if from == nil || from.threads[i] != nil {
			starts := []uint32{uint32(a.program.Start)} // a match may begin anywhere
			if from != nil {
				for _, pc := range from.threads[i] {
					if inst := &a.program.Inst[pc]; inst.Op != syntax.InstEmptyWidth && inst.MatchRune(letter) {
						starts = append(starts, inst.Out)
					}
				}
			}
			to.threads[i] = p.closure(a.program, starts, context)
		}
		matches := to.threads[i] == nil || p.closure(a.program, slices.Clone(to.threads[i]), context|syntax.EmptyEndText) == nil
		to.accepted = to.accepted && matches != a.negated
		if to.threads[i] != nil {
			key = binary.AppendUvarint(key, uint64(len(to.threads[i])+1))
		} else {
			key = append(key, 0)
		}
		for _, pc := range to.threads[i] {
			key = binary.AppendUvarint(key, uint64(pc))
		}
	}
	if p.states[string(key)] == nil {
		p.states[string(key)] = to
	}
	return p.states[string(key)]
}

// closure follows the instructions that read nothing. It returns those that wait,
// or nil if it comes to a match.
func (p *product) closure(program *syntax.Prog, stack []uint32, context syntax.EmptyOp) []uint32 {
	waiting, seen := []uint32{}, map[uint32]bool{}
	for len(stack) > 0 {
		p.spend(1)
		pc := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return nil
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstNop, syntax.InstCapture:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if needs := syntax.EmptyOp(inst.Arg) &^ context; needs == 0 {
				stack = append(stack, inst.Out)
			} else if needs == syntax.EmptyEndText {
				waiting = append(waiting, pc)
			}
		default:
			waiting = append(waiting, pc)
		}
	}
	slices.Sort(waiting)
	return waiting
}

// alphabet returns one character from each set that the automata treat alike, the most readable
// first. It takes a character in avoid only if its set has no other.
func (s *solver) alphabet(automata []automaton, avoid string) []rune {
	starts := []rune{0, ' ', '0', 'A', 'a', 0xe000}
	for _, r := range avoid {
		starts = append(starts, r+1)
	}
	var readers []syntax.Inst
	for _, a := range automata {
		for _, inst := range a.program.Inst {
			s.spend(1 + len(inst.Rune)/4)
			if len(inst.Rune) > 0 {
				readers = append(readers, inst)
			}
			for i, r := range inst.Rune {
				if len(inst.Rune) > 1 { // pairs of first and last
					starts = append(starts, r+rune(i%2))
					continue
				}
				starts = append(starts, r, r+1)
				for other := unicode.SimpleFold(r); other != r && syntax.Flags(inst.Arg)&syntax.FoldCase != 0; other = unicode.SimpleFold(other) {
					starts = append(starts, other, other+1) // the parser reads [Aa] as a folded letter
				}
			}
		}
	}
	slices.Sort(starts)
	letters := slices.DeleteFunc(slices.Compact(starts), func(r rune) bool { return !utf8.ValidRune(r) })
	rank := func(r rune) int {
		if strings.ContainsRune(avoid, r) {
			return unicode.MaxRune
		}
		return slices.Index([]bool{'a' <= r && r <= 'z', unicode.IsDigit(r), unicode.IsLetter(r), unicode.IsGraphic(r), true}, true)
	}
	slices.SortStableFunc(letters, func(a, b rune) int { return cmp.Compare(rank(a), rank(b)) })
	seen := map[string]bool{}
	return slices.DeleteFunc(letters, func(r rune) bool {
		s.spend(1 + len(readers)/8)
		matches := make([]byte, len(readers))
		for i, inst := range readers {
			if inst.MatchRune(r) {
				matches[i] = 1
			}
		}
		isRepeat := seen[string(matches)]
		seen[string(matches)] = true
		return isRepeat
	})
}
