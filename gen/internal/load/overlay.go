package load

import "slices"

// AddFacts adds a facts file, which messages call name, to the facts that in
// has. Objects are merged and lists joined; any other value takes the old one's place.
func (in *Inputs) AddFacts(name string, data []byte) error {
	root, err := readJSON(name, data)
	if err != nil {
		return err
	}
	if slices.Contains(in.Revisions(), DraftRevision) {
		dateDraft(root)
	}
	if err := decodeFile(root, new(Facts)); err != nil {
		return err
	}
	facts, err := parseFacts(overlay(in.Facts.root, root))
	if err == nil {
		in.Facts = facts
	}
	return err
}

// overlay gives what both have the place of the upper one, so that a message
// about a missing fact names the file that the user can change.
func overlay(lower, upper *node) *node {
	if lower.kind != upper.kind || upper.kind != kindObject && upper.kind != kindArray {
		return upper
	}
	merged := *upper
	merged.children = slices.Clone(lower.children)
	for _, child := range upper.children {
		if i := merged.index(child.name); i >= 0 && upper.kind == kindObject {
			merged.children[i] = overlay(merged.children[i], child)
		} else if upper.kind == kindObject || !slices.ContainsFunc(merged.children, child.equal) {
			merged.children = append(merged.children, child)
		}
	}
	return &merged
}

func (n *node) equal(other *node) bool { return slices.Equal(n.json(), other.json()) }
