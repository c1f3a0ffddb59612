package load

import (
	"maps"
	"slices"
	"strings"
)

// checkCycles refuses a definition that leads back to itself without passing
// through a member or an item. It means nothing, and following it never ends.
func checkCycles(doc *Document) error {
	c := cycleCheck{doc: doc, acyclic: map[string]bool{}}
	for _, name := range slices.Sorted(maps.Keys(doc.Definitions)) {
		if err := c.visit(doc.Definitions[name], []string{name}); err != nil {
			return err
		}
	}
	return nil
}

type cycleCheck struct {
	doc     *Document
	acyclic map[string]bool
}

// visit follows s, which was reached through the definitions in path.
func (c cycleCheck) visit(s *Schema, path []string) error {
	if s == nil {
		return nil
	}
	if s.Ref != "" && !c.acyclic[s.Ref] {
		if i := slices.Index(path, s.Ref); i >= 0 {
			return s.Pos.Errorf("circular definition: %s -> %s", strings.Join(path[i:], " -> "), s.Ref)
		}
		if err := c.visit(c.doc.Definitions[s.Ref], append(path, s.Ref)); err != nil {
			return err
		}
		c.acyclic[s.Ref] = true
	}
	for _, part := range slices.Concat(s.AllOf, s.AnyOf, []*Schema{s.Not}) {
		if err := c.visit(part, path); err != nil {
			return err
		}
	}
	return nil
}
