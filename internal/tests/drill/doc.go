// Package drill holds only tests: that a new revision leaves no gap. "make drill"
// copies the module and adds a made-up one, by the steps in docs/add-revision.md.
// In that copy it runs the tests that have the build tag drill.
package drill
