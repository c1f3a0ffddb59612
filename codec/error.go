package codec

import "github.com/mcpwire/mcpwire/codec/genrt"

// An Error says where and why a value could not be decoded or encoded. It has
// the Revision, the JSON Pointer, the byte Offset (-1 when encoding), a Cause,
// and in words what was Expected and what was Found. Its message is safe to
// print: the peer's text is escaped and shortened. See [genrt.Error] and
// [genrt.Error.Error].
type Error = genrt.Error

// A Cause is the kind of an [Error]. [genrt.Cause.String] names it.
type Cause = genrt.Cause

// The causes.
const (
	// CauseInvalid is a value that the schema refuses.
	CauseInvalid = genrt.Invalid
	// CauseMissing is a required member or value that is not there.
	CauseMissing = genrt.Missing
	// CauseDuplicate is a member that is there twice, or both in a field and in Extra.
	CauseDuplicate = genrt.Duplicate
	// CauseUnsupported is a type, arm or member that the revision lacks, or an unknown revision.
	CauseUnsupported = genrt.Unsupported
	// CauseSyntax is text that is not JSON in UTF-8.
	CauseSyntax = genrt.Syntax
	// CauseLimit is input that is too large or too deep.
	CauseLimit = genrt.Limit
)
