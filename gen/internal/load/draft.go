package load

import (
	"io/fs"
	"slices"
)

// Draft names the specification's unfinished revision. Generated code needs a
// date for it, and DraftRevision is one that no real revision will have.
const (
	Draft         = "draft"
	DraftRevision = "9999-12-31"
)

// AddDraft reads the draft from a folder that is, or holds, the specification's
// folder of that name. Messages call the folder name. From then on the facts
// that are added may name the revision [Draft].
func (in *Inputs) AddDraft(fsys fs.FS, name string) error {
	f := folder{fsys, name}
	for _, file := range []string{"schema.json", "draft/schema.json", "schema/draft/schema.json"} {
		if _, err := fs.Stat(fsys, file); err != nil {
			continue
		}
		draft := schemaFile{DraftRevision, file, true}
		edits, err := f.errataFor([]schemaFile{draft})
		if err != nil {
			return err
		}
		doc, err := f.document(draft, edits)
		if err == nil {
			in.Documents = append(in.Documents, doc)
		}
		return err
	}
	return Pos{File: name}.Errorf("no draft/schema.json here: take the schemas from a checkout of the specification")
}

// dateDraft gives the draft its date wherever a facts file names a revision.
func dateDraft(n *node) {
	for _, c := range n.children {
		if c.text == Draft && (n.name == "since" || c.name == "since" || c.name == "in") {
			c.text = DraftRevision
		}
		if c.name == Draft && slices.Contains([]string{"capability", "nameFrom", "code"}, n.name) {
			c.name = DraftRevision
		}
		dateDraft(c)
	}
}
