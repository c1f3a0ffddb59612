package load

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strconv"
	"strings"
)

const errataFile = "errata.json"

// errata is an errata file: corrections to the published schemas.
type errata struct {
	Version int `json:"version"`
	Errata  []struct {
		ID    string `json:"id"`
		Why   string `json:"why"`
		Edits []edit `json:"edits"`
	} `json:"errata"`
}

// An edit is one change, made in several places and revisions.
type edit struct {
	// Since and Until bound the revisions, inclusively. Either may be empty.
	Since string `json:"since"`
	Until string `json:"until"`
	// At lists pointers that start at a definition's name, which may be a glob.
	At []string `json:"at"`
	// Except lists definitions that a glob does not match.
	Except []string `json:"except"`

	Replace json.RawMessage `json:"replace"`
	Add     json.RawMessage `json:"add"`
	Remove  bool            `json:"remove"`

	erratum string
	source  *node
}

// parseErrata returns the edits in the order in which they apply.
func parseErrata(root *node) ([]edit, error) {
	var file errata
	if err := decodeFile(root, &file); err != nil {
		return nil, err
	}
	var edits []edit
	for i, erratum := range file.Errata {
		source := root.find("errata", strconv.Itoa(i))
		if erratum.ID == "" || erratum.Why == "" || len(erratum.Edits) == 0 {
			return nil, source.pos.Errorf(`an erratum needs "id", "why" and "edits"`)
		}
		for j, e := range erratum.Edits {
			e.erratum, e.source = erratum.ID, source.find("edits", strconv.Itoa(j))
			if err := e.check(); err != nil {
				return nil, err
			}
			edits = append(edits, e)
		}
	}
	return edits, nil
}

func (e edit) check() error {
	actions := slices.DeleteFunc([]bool{e.Replace != nil, e.Add != nil, e.Remove}, func(given bool) bool { return !given })
	if len(e.At) == 0 || len(actions) != 1 {
		return e.source.pos.Errorf(`an edit needs "at" and exactly one of "replace", "add" and "remove"`)
	}
	for _, key := range []string{"since", "until"} {
		if bound := e.source.find(key); bound != nil {
			if err := checkRevision(bound.pos, bound.text); err != nil {
				return err
			}
		}
	}
	if e.Until != "" && e.Until < e.Since {
		return e.source.at("until").Errorf("%s is before %s, so the edit applies nowhere", e.Until, e.Since)
	}
	return nil
}

// apply makes the edit in one revision's definitions. If mustChange is set, a
// pointer that changes nothing is an error.
func (e edit) apply(p *parser, revision string, mustChange bool) error {
	if revision < e.Since || e.Until != "" && revision > e.Until {
		return nil
	}
	for i, pointer := range e.At {
		changed := false
		segments := pointerSegments(pointer)
		for _, name := range e.targets(p.definitions, segments[0]) {
			segments[0] = name
			last := len(segments) - 1
			if parent := p.definitions.find(segments[:last]...); parent != nil && e.change(parent, segments[last], p.dialect) {
				changed = true
			}
		}
		if mustChange && !changed {
			return e.source.at("at", strconv.Itoa(i)).Errorf("erratum %s changes nothing at %s in %s", e.erratum, pointer, revision)
		}
	}
	return nil
}

// targets returns the definitions that a pointer's first segment names.
func (e edit) targets(definitions *node, glob string) (names []string) {
	if !strings.Contains(glob, "*") {
		return []string{glob}
	}
	for _, definition := range definitions.children {
		// A malformed glob matches nothing, which apply reports.
		if ok, _ := path.Match(glob, definition.name); ok && !slices.Contains(e.Except, definition.name) {
			names = append(names, definition.name)
		}
	}
	return names
}

// change edits one child of parent, and reports whether that made a difference.
func (e edit) change(parent *node, segment string, d dialect) bool {
	i := parent.index(segment)
	switch {
	case e.Remove && i >= 0:
		parent.children = slices.Delete(parent.children, i, i+1)
		return true
	case e.Replace != nil && i >= 0:
		old := parent.children[i]
		parent.children[i] = copyValue(e.source.find("replace"), segment, d)
		return !bytes.Equal(old.json(), parent.children[i].json())
	case e.Add != nil && i < 0 && canAppend(parent, segment):
		parent.children = append(parent.children, copyValue(e.source.find("add"), segment, d))
		return true
	}
	return false
}

func canAppend(parent *node, segment string) bool {
	return parent.kind == kindObject ||
		parent.kind == kindArray && (segment == "-" || segment == strconv.Itoa(len(parent.children)))
}

// copyValue copies an edit's value, with its references spelt for d. The copy
// keeps its place in the errata file, where any fault in it must be mended.
func copyValue(value *node, name string, d dialect) *node {
	n := *value
	n.name, n.children, n.erratum = name, nil, true
	if target, ok := strings.CutPrefix(n.text, draft2020.refPrefix()); ok && name == "$ref" {
		n.text = d.refPrefix() + target
	}
	for _, c := range value.children {
		n.children = append(n.children, copyValue(c, c.name, d))
	}
	return &n
}
