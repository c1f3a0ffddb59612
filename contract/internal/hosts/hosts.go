// Package hosts knows which legal constructs each host or model API refuses in a
// list of tools, and finds them. What is known is data, in hosts.json.
package hosts

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

//go:embed hosts.json
var tableJSON []byte

type table struct {
	Hosts      []host
	Sources    []source
	Constructs []construct
}

type host struct {
	Name, About string
	// ModeOf names the host of which this is a strict mode, and whose rules it has too.
	ModeOf string
}

type source struct {
	Name, Where string
	ByMaker     bool   // it is the maker's own page or code
	Read        string // the date
}

type construct struct {
	Name, About, Rewrite string
	Rules                map[string]rule // by host
}

// An effect is what a host does with a construct.
type effect string

const (
	unknown effect = ""
	accepts effect = "accepts"
	alters  effect = "alters" // it cuts or removes it
	refuses effect = "refuses"
)

type rule struct {
	Effect effect
	Source string
	// Limit, if set, is the largest count that the host takes.
	Limit int
	// WithServer counts the server's name towards the limit.
	WithServer bool
	// Matching, if set, narrows the rule to the names that it matches.
	Matching *regexp.Regexp
}

var loadTable = sync.OnceValue(func() (t table) {
	decoder := json.NewDecoder(bytes.NewReader(tableJSON))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&t); err != nil {
		panic(err) // any test finds it
	}
	return t
})

// rule is total: where nobody knows, the effect is unknown.
func (t table) rule(c construct, hostName string) rule {
	if r, known := c.Rules[hostName]; known {
		return r
	}
	return c.Rules[t.Hosts[slices.IndexFunc(t.Hosts, func(h host) bool { return h.Name == hostName })].ModeOf]
}

func (t table) source(r rule) int {
	return slices.IndexFunc(t.Sources, func(s source) bool { return s.Name == r.Source })
}

// Names returns the name of every host and strict mode.
func Names() (names []string) {
	for _, h := range loadTable().Hosts {
		names = append(names, h.Name)
	}
	return names
}

// Select returns the named hosts, in the table's order. "all", or no name at
// all, stands for every host but the strict modes.
func Select(names []string) (selected []string, err error) {
	known := append([]string{"all"}, Names()...)
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown host %s%s: want some of %s", peertext.Quote(name), english.DidYouMean(name, known), strings.Join(known, ", "))
		}
	}
	for _, h := range loadTable().Hosts {
		if slices.Contains(names, h.Name) || h.ModeOf == "" && (len(names) == 0 || slices.Contains(names, "all")) {
			selected = append(selected, h.Name)
		}
	}
	return selected, nil
}
