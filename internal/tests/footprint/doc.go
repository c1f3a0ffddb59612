// Package footprint holds only tests: that imports run one way, and that the
// core packages cost an importer no dependency, and no work at start-up.
package footprint
