// Package beside has only examples, of a program that uses both mcpwire and
// go-sdk. They are the code in docs/go-sdk.md.
package beside
