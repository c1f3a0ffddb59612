package validate

import (
	"cmp"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// An arm is what one alternative of a union found wrong.
type arm []finding

// chooseArm reports a value that fits no arm by the arm that its sender meant:
// the one of its JSON kind, with its tags, that lacks the fewest members.
func (v *validation) chooseArm(path []string, failures []*jsonschema.ValidationError) []finding {
	arms := make([]arm, len(failures))
	for i, failure := range failures {
		v.checkClock()
		arms[i] = v.collect(nil, failure)
	}
	for _, place := range discriminators(path, arms) {
		fitting := slices.DeleteFunc(slices.Clone(arms), func(a arm) bool { return a.mismatchAt(place) >= 0 })
		if len(fitting) > 0 {
			arms = fitting
		} else if merged, differ := v.mergeMismatches(place, arms); differ {
			return []finding{merged}
		}
	}
	distance := func(a, b arm) int {
		return cmp.Or(cmp.Compare(a.countAt(path), b.countAt(path)), cmp.Compare(len(a), len(b)))
	}
	best := slices.MinFunc(arms, distance)
	if len(best) == 1 && best.lacksOnly(path) {
		return []finding{mergeMissing(path, arms)}
	}
	return best
}

// discriminators lists the places that tell arms apart: the value itself, then each
// member that some arm holds to a constant.
func discriminators(path []string, arms []arm) [][]string {
	const most = 8 // real unions have one or two tags; each costs a pass over the arms
	tags := map[string]bool{}
	for _, a := range arms {
		for _, f := range a {
			if f.tag && len(f.path) == len(path)+1 {
				tags[f.path[len(path)]] = true
			}
		}
	}
	places := [][]string{path}
	for _, name := range jsonvalue.Names(tags)[:min(len(tags), most)] {
		places = append(places, append(slices.Clip(path), name))
	}
	return places
}

// mismatchAt returns the index of the finding that refuses the type or value at
// place, or -1.
func (a arm) mismatchAt(place []string) int {
	return slices.IndexFunc(a, func(f finding) bool { return f.isMismatch() && slices.Equal(f.path, place) })
}

// countAt counts the findings about the union's value as a whole, such as a
// missing member. They suggest another arm; deeper ones suggest a mistake within it.
func (a arm) countAt(path []string) (n int) {
	for _, f := range a {
		if len(f.path) == len(path) {
			n++
		}
	}
	return n
}

func (a arm) lacksOnly(path []string) bool {
	return len(a) == 1 && a[0].missing != nil && len(a[0].path) == len(path)
}

// mergeMismatches joins what every arm would accept at place, and reports
// whether the arms differ there.
func (v *validation) mergeMismatches(place []string, arms []arm) (merged finding, differ bool) {
	merged.path = place
	seen, fewest := map[string]bool{}, -1
	for _, a := range arms {
		v.checkClock()
		f := a[a.mismatchAt(place)]
		merged.tag = merged.tag || f.tag
		merged.types = appendNew(merged.types, f.types)
		for _, value := range f.values {
			if key := jsonvalue.Key(value); !seen[key] {
				seen[key] = true
				merged.values = append(merged.values, value)
			}
		}
		if n := len(f.types) + len(f.values); fewest < 0 || n < fewest {
			fewest = n
		}
	}
	return merged, len(merged.types)+len(merged.values) > fewest
}

// mergeMissing joins the arms that one more member would satisfy.
func mergeMissing(path []string, arms []arm) finding {
	merged := finding{path: path}
	for _, a := range arms {
		if a.lacksOnly(path) && len(merged.missing) <= maxListed {
			merged.missing = appendNew(merged.missing, a[0].missing)
		}
	}
	return merged
}

func appendNew(list, more []string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
