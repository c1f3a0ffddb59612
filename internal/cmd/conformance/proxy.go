package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
)

const (
	noInputKeys = "a legacy server's questions have no keys, and the scenario wants the key user_name"
	noTasks     = "a legacy server does not have the tasks extension"
)

// beyondLegacy holds the modern scenarios that no proxy can pass in front of a legacy server, and why. They must still run.
var beyondLegacy = map[string]string{
	"input-required-result-basic-elicitation":       noInputKeys,
	"input-required-result-ignore-extra-params":     noInputKeys,
	"input-required-result-multiple-input-requests": "the legacy server asks one question after another, and the scenario wants three at once",

	"tasks-capability-negotiation": noTasks,
	"tasks-dispatch-and-envelope":  noTasks,
	"tasks-lifecycle":              noTasks,
	"tasks-mrtr-composition":       noTasks,
	"tasks-mrtr-input":             noTasks,
	"tasks-request-headers":        noTasks,
	"tasks-request-state-removal":  noTasks,
	"tasks-required-task-error":    noTasks,
	"tasks-wire-fields":            noTasks,
}

// runProxied runs the server scenarios through the proxy, in front of a server that has only one era.
func runProxied(ctx context.Context, suite, server, mcpwire, era, results string) (err error) {
	upstream, stopServer, err := start(ctx, server, "-era", era)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stopServer()) }()
	url, stopProxy, err := start(ctx, mcpwire, "proxy", "-grace", "1s", upstream)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stopProxy()) }()
	fmt.Printf("through the proxy, in front of a %s server\n", era)
	for _, t := range targets {
		if t.side != "server" {
			continue
		}
		if era == "legacy" && t.revision >= "2026-07-28" {
			t.impossible = beyondLegacy
		}
		err = errors.Join(err, t.run(ctx, suite, "--url="+url, filepath.Join(results, era, t.revision)))
	}
	return err
}
