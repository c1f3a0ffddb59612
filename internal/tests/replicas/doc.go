// Package replicas tests typed tools as tasks, and routers that share a store and
// a bus, in one process and on a fake clock. contrib/redis does so with real ones.
package replicas
