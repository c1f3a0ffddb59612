// Package footprint holds only tests: that the core packages cost an importer
// no dependency, and no work at start-up.
package footprint
