// Package soak holds only a test: that clients keep working, and leak nothing,
// while their server is killed, restarted and switched between eras.
package soak
