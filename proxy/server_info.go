package proxy

import (
	"reflect"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// addServerInfo names the server in a result, as a modern one does itself. Else the router would name the proxy.
func addServerInfo(result codec.Value, info *mcptypes.Implementation) {
	if raw, ok := result.(*dispatch.Raw); ok {
		text, _ := info.MarshalJSON() // it has been read, so it can be written
		*raw = rawjson.WithDefault(*raw, text, "_meta", features.KeyServerInfo)
		return
	}
	// Every generated result has this field, but no method that sets it.
	field := reflect.ValueOf(result).Elem().FieldByName("Meta")
	if !field.IsValid() {
		return
	}
	if meta, ok := reflect.TypeAssert[**mcptypes.ResultMetaObject](field.Addr()); ok {
		if *meta == nil {
			*meta = new(mcptypes.ResultMetaObject)
		}
		(*meta).ServerInfo = info
	}
}
