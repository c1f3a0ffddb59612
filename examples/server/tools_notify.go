package main

import (
	"context"
	"fmt"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/promptset"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/toolset/infer"
)

// notifyingTools send notifications: about their own call, or to subscribers.
func (s *server) notifyingTools() []toolset.Entry {
	const logs = "Logs three steps at level info, if the client wants logs."
	return []toolset.Entry{
		infer.Func("test_tool_with_progress", "Reports three steps, if the request has a progress token.", inSteps(reportStep)),
		infer.Func("test_tool_with_logging", logs, inSteps(logStep)),
		infer.Func("test_logging_tool", logs, inSteps(logStep)),
		infer.Func("test_trigger_tool_change", "Adds spare_tool to the list of tools, or takes it away.", s.toggleSpareTool),
		infer.Func("test_trigger_prompt_change", "Adds spare_prompt to the list of prompts, or takes it away.", s.toggleSparePrompt),
		infer.Func("test_trigger_resource_update", "Changes "+watchedURI+".", s.updateWatched),
	}
}

// inSteps returns a tool that calls step at 0, 50 and 100 percent, with a pause between.
func inSteps(step func(ctx context.Context, c *dispatch.Call, percent int) error) toolFunc {
	return func(ctx context.Context, c *dispatch.Call, _ struct{}) (*toolResult, error) {
		for percent := 0; percent <= 100; percent += 50 {
			if err := step(ctx, c, percent); err != nil {
				return nil, err
			}
			if err := pause(ctx, 20*time.Millisecond); err != nil {
				return nil, err
			}
		}
		return say("All steps are done."), nil
	}
}

func reportStep(ctx context.Context, c *dispatch.Call, percent int) error {
	return c.Progress(ctx, float64(percent), 100, fmt.Sprintf("%d%% done", percent))
}

func logStep(ctx context.Context, c *dispatch.Call, percent int) error {
	return c.Log(ctx, mcptypes.LoggingLevelInfo, fmt.Sprintf("%d%% done", percent))
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s *server) toggleSpareTool(context.Context, *dispatch.Call, struct{}) (string, error) {
	if s.tools.Remove("spare_tool") {
		return "Removed spare_tool.", nil
	}
	return "Added spare_tool.", s.tools.Replace(infer.Func("spare_tool", "Comes and goes with test_trigger_tool_change.", always(say("Here for now."))))
}

func (s *server) toggleSparePrompt(context.Context, *dispatch.Call, struct{}) (string, error) {
	if s.prompts.Remove("spare_prompt") {
		return "Removed spare_prompt.", nil
	}
	return "Added spare_prompt.", s.prompts.Replace(promptset.Func("spare_prompt", "Comes and goes with test_trigger_prompt_change.", fixed(textf("Here for now."))))
}

func (s *server) updateWatched(context.Context, *dispatch.Call, struct{}) (string, error) {
	version := s.watchedVersion.Add(1)
	s.resources.Updated(watchedURI)
	return fmt.Sprintf("Wrote version %d.", version), nil
}
