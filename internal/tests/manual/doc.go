// Package manual holds only tests: that the manual's links lead somewhere, that
// no page is orphaned, and that its examples are code that is tested. The
// tests of cmd/mcpwire run its commands.
package manual
