// Package apps is the extension io.modelcontextprotocol/ui, in which a tool has
// a view: a web page that the host shows in a sandboxed frame.
//
// It adds no method. A host declares [Extension] with the media types that it
// can show. A tool's _meta names the resource that holds its view ([ToolMeta]),
// and that resource's _meta says what the view needs ([ResourceMeta]). The
// messages between the frame and its host are not MCP, and are not here.
package apps

import (
	"slices"

	"github.com/mcpwire/mcpwire/ext"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// MIMEType is the media type of a view's resource.
const MIMEType = "text/html;profile=mcp-app"

// Supported reports whether a client has declared that it can show a view of [MIMEType].
func Supported(c *mcptypes.ClientCapabilities) bool {
	settings, err := ext.Settings[Settings](c, Extension)
	return err == nil && slices.Contains(settings.GetMIMETypes(), MIMEType)
}

// VisibleTo reports whether a caller may use the tool. Both may, if v is nil or does not say.
func (v *ToolMeta) VisibleTo(caller Visibility) bool {
	return v.GetVisibility() == nil || slices.Contains(v.Visibility, caller)
}
