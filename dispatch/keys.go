package dispatch

import (
	"github.com/mcpwire/mcpwire/internal/protocol/features"
)

// Member names that the router reads or writes as text.
const (
	keyMeta               = "_meta"
	keyProtocolVersion    = features.KeyProtocolVersion
	keyClientCapabilities = features.KeyClientCapabilities
	keyServerInfo         = features.KeyServerInfo
	keyRequestState       = "requestState"
	keyInputResponses     = "inputResponses"
	keyResultType         = "resultType"
	keyTTL                = "ttlMs"
	keyCacheScope         = "cacheScope"
)
