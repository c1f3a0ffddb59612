package main

import (
	"strings"
	"testing"
)

func TestConvertReportsOnStandardError(t *testing.T) {
	got := mcpwire(`{"uri":"u","name":null}`, strings.Fields("convert - -lenient -type Root -from 2025-06-18 -to 2024-11-05")...)
	if want := (outcome{exitOK, "{\"uri\":\"u\"}\n", "<stdin>: at /name: dropped a null member\n"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestConvertBlamesTheInput(t *testing.T) {
	for input, want := range map[string]string{
		"{\n\"id\":":                  "mcpwire convert: <stdin>:2:6: at /id: expected ",
		`{"jsonrpc":2}`:               "mcpwire convert: <stdin>: at /jsonrpc: expected ",
		`{"\u001b\n":1,"\u001b\n":2}`: `at /\x1b\n: `,
	} {
		mcpwire(input, strings.Fields("convert -from 2025-06-18 -to 2025-06-18 -")...).wantFailure(t, exitInput, want)
	}
}
