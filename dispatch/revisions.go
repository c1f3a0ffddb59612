package dispatch

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
)

// withoutUnfit leaves out, and reports, the default revisions that require a member
// which info lacks, unless that is all of them. So a program that is built with a
// newer mcpwire goes on speaking the revisions that it was written for.
func (e *endpoint) withoutUnfit(revisions []eras.Revision, info codec.Value) []eras.Revision {
	var faults []error
	fit := slices.DeleteFunc(slices.Clone(revisions), func(rev eras.Revision) bool {
		_, err := codec.Marshal(rev, info)
		if fault, ok := errors.AsType[*codec.Error](err); !ok || fault.Cause != codec.CauseMissing {
			return false
		}
		faults = append(faults, fmt.Errorf("dispatch: %s is left out, for Info lacks a member: %w", rev, err))
		return true
	})
	if len(fit) == 0 {
		return revisions
	}
	for _, err := range faults {
		e.report(context.Background(), err)
	}
	return fit
}
