package load

import "encoding/json"

// TypeFacts is the "types" section of a facts file: what the schemas leave
// open about the Go types.
//
// A position is a type's name, a dot and a member's name, followed by "[]"
// for each step into a list or map: "CallToolResult.content[]". In a pattern,
// "*" stands for any text.
type TypeFacts struct {
	// Released is the newest revision whose Go has been released. A later one
	// may not change that Go unless Plain or Changed says how.
	Released string `json:"released"`
	// Plain lists the positions that stay plain fields though some revision
	// does not require them. There, the zero value is left out.
	Plain []string `json:"plain"`
	// Changed lists the released types and positions that may change their form.
	Changed []string `json:"changed"`
	// Initialisms gives the Go spelling of a lower-case word.
	Initialisms map[string]string `json:"initialisms"`
	// Renames gives the type that a definition stands for.
	Renames map[string]string `json:"renames"`
	// Names gives the type at a position. A pattern applies only where the
	// schema names nothing, and the longest pattern wins.
	Names map[string]string `json:"names"`
	// Fields gives the Go field for a position, or the constant for "Enum.value".
	// Members that no revision has together may share a field.
	Fields map[string]string `json:"fields"`
	// Frames lists patterns of definitions that describe whole messages, and
	// so get no type. Definitions of methods and errors are found unaided.
	Frames []string `json:"frames"`
	// Hidden lists types that only serve to build others. They are unexported.
	Hidden []string `json:"hidden"`
	// Documents lists the types that travel outside the protocol. Their
	// MarshalJSON and UnmarshalJSON check them against the newest schema.
	Documents []string `json:"documents"`
	// IDs lists the definitions that are a jsonrpc.ID.
	IDs []string `json:"ids"`
	// Raw lists the definitions and positions that stay JSON text.
	Raw []string `json:"raw"`
	// Subschemas lists the positions that hold a JSON Schema. They are raw,
	// and a boolean in them is respelled where a revision demands an object.
	Subschemas []string `json:"subschemas"`
	// Essential lists the positions whose value may not be left out for a
	// revision that lacks the member.
	Essential []string `json:"essential"`
	// Defaults gives, by pattern, what an absent member means. The encoder
	// supplies it where a revision demands the member.
	Defaults map[string]json.RawMessage `json:"defaults"`
	// Forgiven lists patterns of required members that lenient decoding does without.
	Forgiven []string `json:"forgiven"`
	// Bases lists the types whose later members a removed type takes on, so
	// that a kept method speaks the later revision.
	Bases []string `json:"bases"`
	// Unions holds facts by union name.
	Unions map[string]UnionFacts `json:"unions"`
	// Deprecated holds deprecations by type name or position.
	Deprecated map[string]Deprecation `json:"deprecated"`
}

// UnionFacts settles what a union's schema does not.
type UnionFacts struct {
	// Doc describes a union that no revision names.
	Doc string `json:"doc"`
	// Sole names the arm in revisions that have a plain object in the union's place.
	Sole string `json:"sole"`
	// Fallback names the arm that lenient decoding takes when no member decides.
	Fallback string `json:"fallback"`
}

// A Deprecation says from which revision a feature is discouraged, and what to do.
type Deprecation struct {
	Since  string `json:"since"`
	Advice string `json:"advice"`
}
