package codec

import "github.com/mcpwire/mcpwire/codec/genrt"

// An Error says where and why a value could not be decoded or encoded. It has
// the Revision, the JSON Pointer, the byte Offset (-1 when encoding), a Cause,
// and in words what was Expected and what was Found. Its message is safe to
// print: the peer's text is escaped and shortened.
type Error = genrt.Error

// A Cause is the kind of an [Error].
type Cause = genrt.Cause

const (
	// Invalid is a value that the schema refuses.
	Invalid = genrt.Invalid
	// Missing is a required member or value that is not there.
	Missing = genrt.Missing
	// Duplicate is a member that is there twice, or both in a field and in Extra.
	Duplicate = genrt.Duplicate
	// Unsupported is a type, arm or member that the revision lacks, or an unknown revision.
	Unsupported = genrt.Unsupported
	// Syntax is text that is not JSON in UTF-8.
	Syntax = genrt.Syntax
	// Limit is input that is too large or too deep.
	Limit = genrt.Limit
)
