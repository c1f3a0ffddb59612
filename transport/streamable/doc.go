// Package streamable carries the Model Context Protocol over Streamable HTTP,
// both eras on one endpoint.
//
// A [Handler] serves a [dispatch.Router]. It keeps nothing between modern
// requests, and gives each legacy client a session unless told not to.
// Authentication is ordinary middleware around it: what that puts in the
// request's context reaches the router's handlers.
//
// A [Carrier] takes a [dispatch.Client]'s frames to such an endpoint.
//
// The deprecated HTTP+SSE transport is in package sse.
package streamable
