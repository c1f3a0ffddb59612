package dispatch

// Member names that the router reads or writes as text.
const (
	keyMeta               = "_meta"
	keyProtocolVersion    = "io.modelcontextprotocol/protocolVersion"
	keyClientCapabilities = "io.modelcontextprotocol/clientCapabilities"
	keyServerInfo         = "io.modelcontextprotocol/serverInfo"
	keyRequestState       = "requestState"
	keyInputResponses     = "inputResponses"
	keyResultType         = "resultType"
	keyTTL                = "ttlMs"
	keyCacheScope         = "cacheScope"
)
