package plan

import (
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// A Failure is a part of a value that does not fit. Either Kind says why, or else
// the reference can, from Schema and Value.
type Failure struct {
	Kind   jsonschema.ErrorKind
	Schema *jsonschema.Schema
	Value  []byte

	locator *locator
}

// Path returns the tokens of the part's JSON pointer. It is good only while the failure is reported.
func (f Failure) Path() []string {
	l := f.locator
	path := make([]string, len(l.path))
	for i := range l.path {
		s := &l.path[i]
		if s.token == "" { // kept, so that all the failures below a long name share it
			s.token = l.token(*s)
		}
		path[i] = s.token
	}
	return path
}

// Locate reports the smallest parts of a well-formed text that do not fit the
// plan, so that the reference need never hold the whole of a large value.
func (c *Checker) Locate(p *Plan, report func(Failure)) {
	c.hashes = c.hashes[:0]
	l := locator{Checker: c, report: report}
	l.locate(p.root, c.space(0))
}

type locator struct {
	*Checker
	report func(Failure)
	path   []pathStep
}

// A pathStep leads to the member whose name is at an offset, or else to an item.
type pathStep struct {
	name, index int
	token       string
}

func (l *locator) token(s pathStep) string {
	if s.name == 0 {
		return strconv.Itoa(s.index)
	}
	name, _ := l.text(s.name)
	return string(name)
}

func (l *locator) fail(why jsonschema.ErrorKind) { l.report(Failure{Kind: why, locator: l}) }

// locate returns the end of the value at i.
func (l *locator) locate(n *node, i int) (end int) {
	l.spend(1)
	switch kind := kindByFirstByte[l.data[i]] & kindContainer; {
	case kind&n.kinds == 0 || n.indivisible || n == anything:
		return l.locateWhole(n, i)
	case n.logic != nil:
		return l.locateInLogic(n, i)
	case kind == kindArray:
		return l.locateInArray(n.array, i)
	}
	return l.locateInObject(n.object, i)
}

func (l *locator) locateWhole(n *node, i int) (end int) {
	if end = l.try(n, i, len(l.path)); end != failed {
		return end
	}
	return l.reportWhole(n, i)
}

func (l *locator) reportWhole(n *node, i int) (end int) {
	end = l.valueEnd(i)
	value := l.data[i:end]
	if kindByFirstByte[value[0]]&kindContainer&^n.kinds != 0 {
		value = []byte{value[0], l.data[end-1]} // its kind is at fault, whatever it holds
	}
	l.report(Failure{Schema: n.source, Value: value, locator: l})
	return end
}

func (l *locator) locateInLogic(n *node, i int) (end int) {
	depth := len(l.path)
	end = failed
	var arms []*node
	for _, u := range []*union{n.logic.anyOf, n.logic.oneOf} {
		if u == nil {
			continue
		}
		if arm := l.soleArm(u, i); arm != nil {
			arms = append(arms, arm)
		} else if l.checkUnion(u, u == n.logic.oneOf, i, depth) == failed {
			return l.reportWhole(n, i)
		}
	}
	if n.logic.not != nil && l.try(n.logic.not, i, depth) != failed {
		l.fail(&kind.Not{})
	}
	for _, cond := range n.logic.conditions {
		if branch := l.branch(cond, i, depth); branch != nil {
			arms = append(arms, branch)
		}
	}
	for _, parts := range [][]*node{n.logic.all, arms} {
		for _, part := range parts {
			end = l.locate(part, i)
		}
	}
	if end == failed {
		return l.valueEnd(i)
	}
	return end
}

// soleArm returns the only arm that has the kind and the tag of the value at i, or nil.
func (l *locator) soleArm(u *union, i int) (sole *node) {
	tag := l.findTag(u, i)
	l.spend(len(u.arms))
	for index, arm := range u.arms {
		if arm.kinds&kindByFirstByte[l.data[i]] != 0 && l.tagFits(u, index, tag, len(l.path)) {
			if sole != nil {
				return nil
			}
			sole = arm
		}
	}
	return sole
}

func (l *locator) locateBelow(step pathStep, n *node, i int) (end int) {
	l.path = append(l.path, step)
	end = l.locate(n, i)
	l.path = l.path[:len(l.path)-1]
	return end
}

func (l *locator) locateInArray(r *arrayRules, i int) (end int) {
	count := 0
	i, more := l.open(i, ']')
	for ; more; count++ {
		i, more = l.next(l.locateBelow(pathStep{index: count}, r.item(count), i))
	}
	if count < r.count.least {
		l.fail(&kind.MinItems{Got: count, Want: r.count.least})
	}
	if count > r.count.most {
		l.fail(&kind.MaxItems{Got: count, Want: r.count.most})
	}
	return i + 1
}

func (l *locator) locateInObject(r *objectRules, i int) (end int) {
	l.spend(r.required / 8)
	count, present := 0, make([]bool, r.required)
	i, more := l.open(i, '}')
	for ; more; count++ {
		_, index, value := l.member(r, i)
		if uint(index) < uint(r.required) {
			present[index] = true
		}
		step := pathStep{name: i}
		if r.names != nil && l.try(r.names, i, 0) == failed {
			l.fail(&kind.PropertyNames{Property: l.token(step)})
		}
		i, more = l.next(l.applyToMember(r, r.declared(index), i, func(n *node) int { return l.locateBelow(step, n, value) }))
	}
	var missing []string
	for index, found := range present {
		if !found {
			missing = append(missing, r.members[index].name)
		}
	}
	if missing != nil {
		l.fail(&kind.Required{Missing: missing})
	}
	if count < r.count.least {
		l.fail(&kind.MinProperties{Got: count, Want: r.count.least})
	}
	if count > r.count.most {
		l.fail(&kind.MaxProperties{Got: count, Want: r.count.most})
	}
	return i + 1
}
