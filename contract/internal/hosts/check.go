package hosts

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

// A Finding is all that the hosts mind at one place.
type Finding struct {
	Tool      jsonfile.Value // absent if it is about the whole list
	Place     jsonfile.Value
	Construct string // the first that was found there
	Hosts     []string
	IsCertain bool // a maker says that its host refuses it
	Message   string
}

// Check returns what the selected hosts mind in a list of tools.
func Check(tools jsonfile.Value, selected []string, server string) (findings []Finding) {
	t := loadTable()
	byPlace := map[jsonfile.Value]int{}
	for _, o := range scan(tools) {
		f := t.judge(o, selected, utf8.RuneCountInString(server))
		i, isSameCause := byPlace[o.place]
		switch {
		case f.Hosts == nil:
		case isSameCause && o.tool.Exists():
			findings[i].merge(f)
		default:
			byPlace[o.place], findings = len(findings), append(findings, f)
		}
	}
	return foldCopies(findings)
}

// foldCopies keeps one finding for a definition that is copied into many tools,
// as converters from OpenAPI do, since it is mended in one place.
func foldCopies(findings []Finding) (folded []Finding) {
	type cause struct{ pointer, source, message string }
	first, copies := map[cause]int{}, map[int]int{}
	for _, f := range findings {
		if f.Tool.Exists() {
			pointer := strings.TrimPrefix(f.Place.At().Pointer, f.Tool.At().Pointer)
			if path := jsonptr.Split(pointer); len(path) > 2 && (path[1] == "$defs" || path[1] == "definitions") {
				c := cause{pointer, string(f.Place.Source()), f.Message}
				if i, isCopy := first[c]; isCopy {
					copies[i]++
					continue
				}
				first[c] = len(folded)
			}
		}
		folded = append(folded, f)
	}
	for i, n := range copies {
		folded[i].Message += " (the same is in " + english.Count(n, "more tool") + ")"
	}
	return folded
}

func (f *Finding) merge(other Finding) {
	for _, name := range other.Hosts {
		if !slices.Contains(f.Hosts, name) {
			f.Hosts = append(f.Hosts, name)
		}
	}
	f.IsCertain = f.IsCertain || other.IsCertain
	f.Message += "; also, " + other.Message
}

func (t table) judge(o occurrence, selected []string, serverLength int) Finding {
	c := t.Constructs[slices.IndexFunc(t.Constructs, func(c construct) bool { return c.Name == o.construct })]
	f := Finding{Tool: o.tool, Place: o.place, Construct: c.Name}
	const certain, reported, altered = "is refused by ", "is said to be refused by ", "is cut or removed by "
	groups := map[string][]string{}
	for _, name := range selected {
		r, label := t.rule(c, name), name
		limit := r.Limit
		if r.WithServer {
			limit -= serverLength
		}
		if r.Effect == unknown || r.Effect == accepts || r.Limit > 0 && o.count <= limit || r.Matching != nil && !r.Matching.MatchString(o.name) {
			continue
		}
		if r.Limit > 0 {
			label += fmt.Sprintf(" (above %d)", limit)
		}
		verb := reported
		if r.Effect == alters {
			verb = altered
		} else if t.Sources[t.source(r)].ByMaker {
			verb, f.IsCertain = certain, true
		}
		f.Hosts, groups[verb] = append(f.Hosts, name), append(groups[verb], label)
	}
	var clauses []string
	for _, verb := range []string{certain, reported, altered} {
		if groups[verb] != nil {
			clauses = append(clauses, verb+english.List(groups[verb], "and"))
		}
	}
	about := c.About
	if o.count > 0 {
		about += fmt.Sprintf(", %d,", o.count)
	}
	f.Message = fmt.Sprintf("%s %s: %s", about, strings.Join(clauses, ", and "), c.Rewrite)
	return f
}
