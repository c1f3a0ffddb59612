//go:build !unix

package stdio

import "io"

// tryWriter returns nil where any write to a pipe may wait.
func tryWriter(io.Writer) func(p []byte) int { return nil }
