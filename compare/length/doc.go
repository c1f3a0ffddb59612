// Package length holds one small server written twice, on mcpwire and on go-sdk,
// and tests that the two work alike and that ours is no longer.
package length
