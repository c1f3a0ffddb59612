package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
)

// excused holds the unscored scenarios that need not pass, and why. They must
// still run, and none of their checks may fail.
var excused = map[string]string{
	"server-sse-polling":         "streams cannot be resumed",
	"tasks-status-notifications": "the suite skips it for every server",
}

// notBuilt holds the unscored scenarios of extensions that the client lacks. They must still run.
var notBuilt = map[string]string{
	"auth/dpop":                             "DPoP",
	"auth/dpop-nonce":                       "DPoP",
	"auth/enterprise-managed-authorization": "token exchange",
	"auth/wif-jwt-bearer":                   "the JWT bearer grant",
}

// inapplicable names the checks that may be skipped: a modern client sends no handshake.
var inapplicable = []string{"ClientMcpMethodHeader_initialize", "ClientMcpMethodHeader_notifications_initialized"}

// requirements names a revision's scenarios for one side.
type requirements struct{ required, unscored []string }

// readRequirements reads as much YAML as the suite's lists use.
func readRequirements(yaml, side string) (r requirements) {
	var section, scenario string
	for line := range strings.Lines(yaml) {
		text := strings.TrimSpace(line)
		item, isItem := strings.CutPrefix(text, "- ")
		switch {
		case line[0] != ' ' && line[0] != '#' && text != "":
			section = text
		case section == side+":" && isItem:
			r.required = append(r.required, item)
		case section == "not_scored:" && isItem:
			scenario = strings.TrimPrefix(item, "scenario: ")
		case section == "not_scored:" && text == "leg: "+side:
			r.unscored = append(r.unscored, scenario)
		}
	}
	return r
}

// score prints the outcome, and fails unless every scenario passed or is excused.
func (t target) score(out io.Writer, r requirements, reports fs.FS) error {
	if len(r.required) != t.required || len(r.unscored) != t.unscored {
		return fmt.Errorf("the suite lists %d required and %d unscored scenarios, not %d and %d",
			len(r.required), len(r.unscored), t.required, t.unscored)
	}
	required := t.scoreAll(reports, r.required, nil)
	unscored := t.scoreAll(reports, r.unscored, excused)
	fmt.Fprintf(out, "%s %s: required %d/%d (%d checks), unscored %d/%d (%d checks)\n", t.side, t.revision,
		required.passed, t.required, required.checks, unscored.passed, t.unscored, unscored.checks)
	for _, note := range append(required.notes, unscored.notes...) {
		fmt.Fprintln(out, " ", note)
	}
	if failed := required.failed + unscored.failed; failed > 0 {
		return fmt.Errorf("%d of the scenarios did not pass", failed)
	}
	return nil
}

type tally struct {
	passed, failed int // scenarios
	checks         int // that succeeded
	notes          []string
}

func (t target) scoreAll(reports fs.FS, scenarios []string, excuses map[string]string) (sum tally) {
	for _, scenario := range scenarios {
		checks, err := t.readChecks(reports, scenario)
		sum.checks += len(checks[success])
		excuse, isExcused := excuses[scenario]
		switch fault := checks.fault(); {
		case err != nil:
			sum.fail(scenario, err.Error())
		case fault == "":
			sum.passed++
		case t.impossible[scenario] != "":
			sum.notes = append(sum.notes, fmt.Sprintf("impossible %s: %s", scenario, t.impossible[scenario]))
		case notBuilt[scenario] != "":
			sum.notes = append(sum.notes, fmt.Sprintf("not built %s: %s", scenario, notBuilt[scenario]))
		case isExcused && len(checks[failure]) == 0:
			sum.notes = append(sum.notes, fmt.Sprintf("excused %s: %s", scenario, excuse))
		default:
			sum.fail(scenario, fault)
		}
	}
	return sum
}

func (t *tally) fail(scenario, why string) {
	t.failed++
	t.notes = append(t.notes, fmt.Sprintf("FAILED %s: %s", scenario, why))
}

type status string

const (
	success status = "SUCCESS"
	failure status = "FAILURE"
	warning status = "WARNING" // a SHOULD of the specification
	skipped status = "SKIPPED"
)

// checks describes a scenario's checks, by their status.
type checks map[status][]string

// fault returns why the scenario did not pass, or "".
func (c checks) fault() string {
	if faults := slices.Concat(c[failure], c[warning], c[skipped]); len(faults) > 0 {
		return strings.Join(faults, "; ")
	}
	if len(c[success]) == 0 {
		return "it checked nothing"
	}
	return ""
}

func (t target) readChecks(reports fs.FS, scenario string) (checks, error) {
	if t.side == "server" {
		scenario = "server-" + scenario
	}
	files, err := fs.Glob(reports, scenario+"-????-??-??T*/checks.json")
	if err != nil || len(files) != 1 {
		return nil, errors.Join(fmt.Errorf("it left %d reports, not one", len(files)), err)
	}
	text, err := fs.ReadFile(reports, files[0])
	if err != nil {
		return nil, err
	}
	var report []struct {
		ID, Name, ErrorMessage string
		Status                 status
	}
	if err := json.Unmarshal(text, &report); err != nil {
		return nil, fmt.Errorf("%s: %w", files[0], err)
	}
	byStatus := checks{}
	for _, check := range report {
		if check.Status == skipped && slices.Contains(inapplicable, check.Name) {
			continue
		}
		byStatus[check.Status] = append(byStatus[check.Status], fmt.Sprintf("%s %q", check.ID, check.ErrorMessage))
	}
	return byStatus, nil
}
