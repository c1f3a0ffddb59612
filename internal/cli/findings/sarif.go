package findings

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

// These types are the part of SARIF 2.1.0 that code scanning services read.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules,omitempty"`
			} `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID check.Rule `json:"id"`
	}
	sarifResult struct {
		RuleID  check.Rule     `json:"ruleId"`
		Level   check.Severity `json:"level"`
		Message struct {
			Text string `json:"text"`
		} `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

func newSARIFLog(results []sarifResult) sarifLog {
	run := sarifRun{Results: append([]sarifResult{}, results...)} // null would mean that the tool failed
	driver := &run.Tool.Driver
	driver.Name = "mcpwire"
	for _, result := range results {
		if rule := (sarifRule{result.RuleID}); !slices.Contains(driver.Rules, rule) {
			driver.Rules = append(driver.Rules, rule)
		}
	}
	const schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	return sarifLog{schema, "2.1.0", []sarifRun{run}}
}

func newSARIFResult(f Finding) sarifResult {
	result := sarifResult{RuleID: f.Rule, Level: f.Severity}
	// In a message, braces would start a placeholder and brackets a link.
	result.Message.Text = strings.NewReplacer("{", "{{", "}", "}}", "](", `\](`).Replace(peertext.Printable(f.detail()))
	if f.inFile() {
		var location sarifLocation
		location.Physical.Artifact.URI, location.Physical.Region.StartLine = fileURI(f.File), f.Line
		result.Locations = []sarifLocation{location}
	}
	return result
}

// fileURI keeps a relative path relative, so that a service finds it in its checkout.
func fileURI(file string) string {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
