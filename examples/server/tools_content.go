package main

import "github.com/mcpwire/mcpwire/mcptypes"

// contentTools return one kind of content each.
func contentTools() []*tool {
	return []*tool{{
		name:        "test_simple_text",
		description: "Returns a line of text.",
		run:         always(say("Plain text, and nothing else.")),
	}, {
		name:        "test_image_content",
		description: "Returns a small PNG.",
		run:         always(blocks(picture())),
	}, {
		name:        "test_audio_content",
		description: "Returns a short WAV, or a note about it where the revision has no audio.",
		run:         always(blocks(sound())),
	}, {
		name:        "test_embedded_resource",
		description: "Returns a resource with its contents.",
		run: always(blocks(&mcptypes.EmbeddedResource{
			Resource: textContents("test://embedded-resource", "text/plain", "This text travels inside the result."),
		})),
	}, {
		name:        "test_resource_link",
		description: "Returns a link to a resource, or its URI as text where the revision has no links.",
		run:         always(blocks(&mcptypes.ResourceLink{Name: "static-text", URI: staticTextURI})),
	}, {
		name:        "test_multiple_content_types",
		description: "Returns text, an image and a resource together.",
		run: always(blocks(
			&mcptypes.TextContent{Text: "A picture and its size follow."},
			picture(),
			&mcptypes.EmbeddedResource{Resource: textContents("test://mixed-content-resource", "application/json", `{"width":8,"height":8}`)},
		)),
	}, {
		name:        "test_error_handling",
		description: "Fails, in a result that the model can read.",
		run:         always(failure("Failing is all that this tool does.")),
	}}
}
