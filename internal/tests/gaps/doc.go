// Package gaps holds only tests: that wherever the protocol must be spelled out
// in Go, the Go has a case for all that the schemas have. Each failure names the
// missing case and the file to put it in.
package gaps
