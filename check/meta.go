package check

import (
	"bytes"

	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// The reserved keys of _meta that the rules read.
const (
	keyProgressToken = features.KeyProgressToken
	keyVersion       = features.KeyProtocolVersion
	keyCapabilities  = features.KeyClientCapabilities
	keyLogLevel      = features.KeyLogLevel
	keySubscription  = features.KeySubscriptionID
)

// A meta holds the JSON values of those keys. They come from the text, not the
// decoded params, since one picks the decoder and all count even if it refuses.
type meta struct {
	version, capabilities, logLevel, subscription, progressToken []byte
}

func metaOf(params []byte) (m meta) {
	if !bytes.Contains(params, []byte("_meta")) && !bytes.Contains(params, []byte(`\u`)) {
		return m // a search is much quicker than a walk over the arguments
	}
	for key, value := range rawjson.Members(rawjson.Find(params, "_meta")) {
		switch string(key) {
		case keyVersion:
			m.version = value
		case keyCapabilities:
			m.capabilities = value
		case keyLogLevel:
			m.logLevel = value
		case keySubscription:
			m.subscription = value
		case keyProgressToken:
			m.progressToken = value
		}
	}
	return m
}
