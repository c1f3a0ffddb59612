package main

import (
	"context"
	"fmt"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// notifyingTools send notifications: about their own call, or to subscribers.
func (s *server) notifyingTools() []*tool {
	const logs = "Logs three steps at level info, if the client wants logs."
	return []*tool{
		{name: "test_tool_with_progress", description: "Reports three steps, if the request has a progress token.", run: inSteps(reportStep)},
		{name: "test_tool_with_logging", description: logs, run: inSteps(logStep)},
		{name: "test_logging_tool", description: logs, run: inSteps(logStep)},
		{
			name:        "test_trigger_tool_change",
			description: "Adds spare_tool to the list of tools, or takes it away.",
			run:         s.flip("spare_tool", &s.spareTool, tables.ToolListChanged),
		}, {
			name:        "test_trigger_prompt_change",
			description: "Adds spare_prompt to the list of prompts, or takes it away.",
			run:         s.flip("spare_prompt", &s.sparePrompt, tables.PromptListChanged),
		}, {
			name:        "test_trigger_resource_update",
			description: "Changes " + watchedURI + ".",
			run:         withoutArguments(s.updateWatched),
		}, {
			name:        "spare_tool",
			description: "Comes and goes with test_trigger_tool_change.",
			run:         always(say("Here for now.")),
			listed:      s.spareTool.on,
		},
	}
}

// inSteps returns a tool that calls step at 0, 50 and 100 percent, with a pause between.
func inSteps(step func(ctx context.Context, c *dispatch.Call, percent int) error) toolFunc {
	return withoutArguments(func(ctx context.Context, c *dispatch.Call) (*toolResult, error) {
		for percent := 0; percent <= 100; percent += 50 {
			if err := step(ctx, c, percent); err != nil {
				return nil, err
			}
			if err := pause(ctx, 20*time.Millisecond); err != nil {
				return nil, err
			}
		}
		return say("All steps are done."), nil
	})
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

func (s *server) flip(name string, listed *toggle, change tables.Notification[*mcptypes.NotificationParams]) toolFunc {
	return withoutArguments(func(ctx context.Context, _ *dispatch.Call) (*toolResult, error) {
		result := say("Removed %s.", name)
		if listed.flip() {
			result = say("Added %s.", name)
		}
		return result, dispatch.Publish(ctx, s.router, change, nil)
	})
}

func (s *server) updateWatched(ctx context.Context, _ *dispatch.Call) (*toolResult, error) {
	result := say("Wrote version %d.", s.watchedVersion.Add(1))
	return result, dispatch.Publish(ctx, s.router, tables.ResourceUpdated, &mcptypes.ResourceUpdatedNotificationParams{URI: watchedURI})
}
