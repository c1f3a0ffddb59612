package main

import (
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/toolset/infer"
)

// contentTools return one kind of content each.
func contentTools() []toolset.Entry {
	return []toolset.Entry{
		infer.Func("test_simple_text", "Returns a line of text.", always(say("Plain text, and nothing else."))),
		infer.Func("test_image_content", "Returns a small PNG.", always(blocks(picture()))),
		infer.Func("test_audio_content", "Returns a short WAV, or a note about it where the revision has no audio.", always(blocks(sound()))),
		infer.Func("test_embedded_resource", "Returns a resource with its contents.", always(blocks(
			&mcptypes.EmbeddedResource{Resource: textContents("test://embedded-resource", "text/plain", "This text travels inside the result.")},
		))),
		infer.Func("test_resource_link", "Returns a link to a resource, or its URI as text where the revision has no links.", always(blocks(
			&mcptypes.ResourceLink{Name: "static-text", URI: staticTextURI},
		))),
		infer.Func("test_multiple_content_types", "Returns text, an image and a resource together.", always(blocks(
			&mcptypes.TextContent{Text: "A picture and its size follow."},
			picture(),
			&mcptypes.EmbeddedResource{Resource: textContents("test://mixed-content-resource", "application/json", `{"width":8,"height":8}`)},
		))),
		infer.Func("test_error_handling", "Fails, in a result that the model can read.", always(failure("Failing is all that this tool does."))),
	}
}
