package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image/png"
	"slices"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

const (
	oldest = eras.V20241105
	modern = eras.V20260728
	// withForms is the first revision that has elicitation.
	withForms = eras.V20250618
)

// toolCases holds, for each tool, what its result has in it from a revision on.
// The last case that applies counts. Without one, or with no text, the call must fail.
var toolCases = []struct {
	name, arguments string
	since           eras.Revision
	want            string
}{
	{"test_simple_text", "", oldest, "Plain text"},
	{"test_image_content", "", oldest, `"type":"image"`},
	{"test_audio_content", "", oldest, `"type":"text"`},
	{"test_audio_content", "", eras.V20250326, `"type":"audio"`},
	{"test_embedded_resource", "", oldest, "test://embedded-resource"},
	{"test_resource_link", "", oldest, staticTextURI},
	{"test_resource_link", "", eras.V20250618, `"type":"resource_link"`},
	{"test_multiple_content_types", "", oldest, "test://mixed-content-resource"},
	{"test_error_handling", "", oldest, `"isError":true`},

	{"greet", `{"name":"100%s"}`, oldest, "Hello, 100%s!"},
	{"count_words", `{"text":"a b  c"}`, oldest, `{\"words\":3}`},
	{"count_words", `{"text":"a b  c"}`, eras.V20250618, `"structuredContent":{"words":3}`},
	{"route_by_region", `{"region":"Zürich"}`, oldest, "Routed to Zürich."},
	{"json_schema_2020_12_tool", `{"contactMethod":"phone","phone":"1"}`, oldest, "is valid"},

	{"test_tool_with_progress", "", oldest, "done"},
	{"test_tool_with_logging", "", oldest, "done"},
	{"test_logging_tool", "", oldest, "done"},
	{"test_trigger_tool_change", "", oldest, "Added spare_tool."},
	{"test_trigger_prompt_change", "", oldest, "Added spare_prompt."},
	{"test_trigger_resource_update", "", oldest, "version 1"},

	{"test_sampling", `{"prompt":"Echo"}`, oldest, "The model said: Echo"},
	{"test_missing_capability", "", oldest, "France"},
	{"test_elicitation", `{"message":"Sign in"}`, withForms, "my username"},
	{"test_elicitation_sep1034_defaults", "", withForms, "age=1"},
	{"test_elicitation_sep1330_enums", "", withForms, "value1"},
	{"test_elicitation_sep1330_enums", "", eras.V20251125, "untitledMulti"},
	{"test_streaming_elicitation", "", withForms, "Hello, my name!"},
	{"test_input_required_result_elicitation", "", withForms, "Hello, my name!"},
	{"test_input_required_result_sampling", "", oldest, "France"},
	{"test_input_required_result_list_roots", "", oldest, "file:///project"},
	{"test_input_required_result_multiple_inputs", "", withForms, `France.\nThe roots`},
	{"test_input_required_result_multi_round", "", withForms, "my name picked my color."},
	{"test_input_required_result_request_state", "", withForms, "is confirmed"},
	{"test_input_required_result_tampered_state", "", withForms, "is confirmed"},
	{"test_input_required_result_capabilities", "", oldest, `"The model said`},
	{"test_input_required_result_capabilities", "", withForms, `"The user chose to accept`},

	// The client here takes no tasks.
	{"slow_compute", `{"seconds":0.01,"label":"sum"}`, oldest, "sum took 0.01 s"},
	{"confirm_delete", `{"filename":"a.txt"}`, withForms, "Would delete a.txt"},
	{"multi_input", "", withForms, "my name and my name"},
	{"protocol_error_job", "", oldest, ""},
	{"failing_job", "", oldest, `"isError":true`},
	{"failing_job", "", modern, ""},
	{"test_tool_with_task", "", withForms, "Hello, my name!"},
	{"test_tool_with_task", "", modern, ""},
}

func TestEveryTool(t *testing.T) {
	everywhere(t, oldest, func(t *testing.T, s setting) {
		c := s.helpful(s.dial(t, dispatch.ClientConfig{}))
		for _, tool := range must(dispatch.Do(t.Context(), c, tables.ListTools, nil)).Tools {
			known, arguments, want := false, "", ""
			for _, test := range toolCases {
				if test.name == tool.Name {
					known, arguments = true, test.arguments
					if test.since <= s.rev {
						want = test.want
					}
				}
			}
			switch result, err := call(t, c, tool.Name, arguments); {
			case !known:
				t.Errorf("%s has no test", tool.Name)
			case want != "":
				holds(t, want)(result, err)
			case err == nil:
				t.Errorf("%s did not fail", tool.Name)
			}
		}
	})
}

func TestBadCalls(t *testing.T) {
	everywhere(t, oldest, func(t *testing.T, s setting) {
		c := s.dial(t, dispatch.ClientConfig{})
		fails(t, tables.CodeInvalidParams)(call(t, c, "nothing", ""))
		fails(t, tables.CodeInvalidParams)(call(t, c, "spare_tool", ""))
		refused := fails(t, tables.CodeInvalidParams)
		if s.rev >= eras.V20251125 {
			refused = holds(t, `"isError":true`)
		}
		refused(call(t, c, "greet", ""))
		refused(call(t, c, "greet", `{"name":1}`))
		refused(call(t, c, "greet", `{"name":"a","NAME":"b"}`))
		refused(call(t, c, "json_schema_2020_12_tool", `{"contactMethod":"phone","email":"a@example.com"}`))

		holds(t, "can be asked nothing")(call(t, c, "test_input_required_result_capabilities", ""))
		if s.rev == modern {
			fails(t, tables.CodeMissingRequiredClientCapability)(call(t, c, "test_missing_capability", ""))
		}
	})
}

func TestDeclinedForms(t *testing.T) {
	everywhere(t, withForms, func(t *testing.T, s setting) {
		c := s.dial(t, dispatch.ClientConfig{})
		dispatch.Answer(c, tables.Elicit, func(context.Context, mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
			return &mcptypes.ElicitResult{Action: mcptypes.ElicitActionDecline}, nil
		})
		holds(t, "gave no name")(call(t, c, "test_input_required_result_elicitation", ""))
		holds(t, "gave no name")(call(t, c, "test_input_required_result_multi_round", ""))
		holds(t, "is void")(call(t, c, "test_input_required_result_request_state", ""))
	})
}

func TestAnswerWithoutItsState(t *testing.T) {
	s := setting{rev: modern}
	fails(t, tables.CodeInvalidParams)(dispatch.Do(t.Context(), s.helpful(s.dial(t, dispatch.ClientConfig{})), tables.CallTool, &mcptypes.CallToolRequestParams{
		Name:           "test_input_required_result_request_state",
		InputResponses: mcptypes.InputResponses{"confirm": []byte(`{"action":"accept","content":{"ok":true}}`)},
	}))
}

func TestProgressAndLogs(t *testing.T) {
	everywhere(t, oldest, func(t *testing.T, s setting) {
		c := s.dial(t, dispatch.ClientConfig{LogLevel: mcptypes.LoggingLevelInfo})
		seen := make(chan string, 16)
		dispatch.Observe(c, tables.LoggingMessage, func(_ context.Context, p *mcptypes.LoggingMessageNotificationParams) { seen <- string(p.Data) })
		holds(t, "done")(call(t, c, "test_tool_with_logging", ""))
		holds(t, "done")(call(t, c, "test_tool_with_progress", "", dispatch.WithProgress(func(p *mcptypes.ProgressNotificationParams) {
			seen <- fmt.Sprint(p.Progress, "/", p.GetTotal())
		})))
		for _, want := range []string{`"0% done"`, `"50% done"`, `"100% done"`, "0/100", "50/100", "100/100"} {
			if got := next(t, seen); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	})
}

func TestMedia(t *testing.T) {
	if _, err := png.Decode(bytes.NewReader(must(picture().Data.Decode()))); err != nil {
		t.Error(err)
	}
	wav := must(sound().Data.Decode())
	ids := []string{string(wav[:4]), string(wav[8:16]), string(wav[36:40])}
	sizes := []uint32{binary.LittleEndian.Uint32(wav[4:]), binary.LittleEndian.Uint32(wav[40:])}
	if !slices.Equal(ids, []string{"RIFF", "WAVEfmt ", "data"}) || !slices.Equal(sizes, []uint32{uint32(len(wav) - 8), uint32(len(wav) - 44)}) {
		t.Errorf("a WAV of %d bytes has the chunks %q and the sizes %d", len(wav), ids, sizes)
	}
}
