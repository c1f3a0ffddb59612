package check

import (
	"bytes"

	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// A meta holds the JSON values of the reserved keys of _meta that the rules read.
// They come from the text, not the decoded params, since one picks the decoder
// and all count even if it refuses.
type meta struct {
	version, capabilities, logLevel, subscription, progressToken []byte
}

func metaOf(params []byte) (m meta) {
	if !bytes.Contains(params, []byte("_meta")) && !bytes.Contains(params, []byte(`\u`)) {
		return m // a search is much quicker than a walk over the arguments
	}
	for key, value := range rawjson.Members(rawjson.Find(params, "_meta")) {
		switch string(key) {
		case features.KeyProtocolVersion:
			m.version = value
		case features.KeyClientCapabilities:
			m.capabilities = value
		case features.KeyLogLevel:
			m.logLevel = value
		case features.KeySubscriptionID:
			m.subscription = value
		case features.KeyProgressToken:
			m.progressToken = value
		}
	}
	return m
}
