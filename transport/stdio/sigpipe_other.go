//go:build !unix

package stdio

import "io"

// catchSIGPIPE has nothing to do where there is no such signal.
func catchSIGPIPE(io.Writer) (restore func()) { return func() {} }
