package codec

import "github.com/mcpwire/mcpwire/codec/genrt"

// An Option adjusts one call.
type Option func(*genrt.Options)

// The limits that apply unless an option sets another.
const (
	DefaultMaxBytes = genrt.DefaultMaxBytes // 64 MiB
	DefaultMaxDepth = genrt.DefaultMaxDepth // 512
	DefaultMaxBatch = genrt.DefaultMaxBatch // 1,024
)

// MaxBytes limits the size of the input. Zero or less means the default.
func MaxBytes(n int) Option { return func(o *genrt.Options) { o.MaxBytes = n } }

// MaxDepth limits the nesting of objects and arrays, read or written. Zero or
// less means the default, and more than 100,000 means 100,000.
func MaxDepth(n int) Option { return func(o *genrt.Options) { o.MaxDepth = n } }

// MaxBatch limits the messages in a batch. Zero or less means the default.
func MaxBatch(n int) Option { return func(o *genrt.Options) { o.MaxBatch = n } }

// Lenient makes decoding mend the faults that [RepairKind] lists, and no
// others. If decoding succeeds, report is called for each in the order of the
// input. It may be nil. Encoding is never lenient.
func Lenient(report func(Repair)) Option {
	return func(o *genrt.Options) { o.Lenient, o.Report = true, report }
}

// A Repair is one fault that [Lenient] mended: its Kind, and its JSON Pointer.
// [genrt.Repair.String] describes it.
type Repair = genrt.Repair

// A RepairKind is one entry of the closed list of faults that [Lenient] mends.
// [genrt.RepairKind.String] describes it.
type RepairKind = genrt.RepairKind

const (
	// RepairNullMember is null for an optional member, read as absent.
	RepairNullMember = genrt.NullMember
	// RepairNullList is null for a required list, read as empty.
	RepairNullList = genrt.NullList
	// RepairMissingMember is a missing resultType or cache hint, or resource
	// contents with neither text nor blob, read as empty text.
	RepairMissingMember = genrt.MissingMember
	// RepairOtherRevision is an arm or value that only another revision allows.
	RepairOtherRevision = genrt.OtherRevision
	// RepairUnknownArm is an object whose tag no revision has, kept as raw JSON.
	RepairUnknownArm = genrt.UnknownArm
)
