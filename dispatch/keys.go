package dispatch

import (
	"github.com/mcpwire/mcpwire/internal/extensions/spec"
)

// Member names that the router reads or writes as text.
const (
	keyMeta               = "_meta"
	keyProtocolVersion    = spec.KeyProtocolVersion
	keyClientCapabilities = spec.KeyClientCapabilities
	keyServerInfo         = spec.KeyServerInfo
	keyRequestState       = "requestState"
	keyInputResponses     = "inputResponses"
	keyResultType         = "resultType"
	keyTTL                = "ttlMs"
	keyCacheScope         = "cacheScope"
)
