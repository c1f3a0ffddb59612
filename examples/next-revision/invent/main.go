// Invent stands in for the specification's authors: it adds the made-up
// revision 2027-03-01 to a folder of schemas, which it first fills with
// mcpwire's own if there is no such folder.
package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/schema"
)

const last, next = "2026-07-28", "2027-03-01"

const additions = `{
	"SearchToolsRequest": {"type": "object", "required": ["method", "params"], "properties": {
		"method": {"const": "tools/search"}, "params": {"$ref": "#/$defs/SearchToolsRequestParams"}}},
	"SearchToolsRequestParams": {"allOf": [{"$ref": "#/$defs/RequestParams"}], "required": ["query"], "properties": {
		"query": {"type": "string"}}},
	"SearchToolsResult": {"allOf": [{"$ref": "#/$defs/Result"}], "required": ["tools"], "properties": {
		"resultType": {"const": "complete"}, "tools": {"type": "array", "items": {"$ref": "#/$defs/Tool"}}}},
	"SearchToolsResultResponse": {"type": "object", "required": ["result"], "properties": {
		"result": {"$ref": "#/$defs/SearchToolsResult"}}}
}`

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: invent DIR")
	}
	if err := invent(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func invent(dir string) error {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		if err := os.CopyFS(dir, schema.FS()); err != nil {
			return err
		}
	}
	file := filepath.Join(last, "schema.json")
	if _, err := os.Stat(filepath.Join(dir, file)); err != nil {
		file = last + ".json"
	}
	text, err := os.ReadFile(filepath.Join(dir, file))
	if err != nil {
		return err
	}
	if text, err = revise(text); err != nil {
		return err
	}
	path := filepath.Join(dir, strings.Replace(file, last, next, 1))
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, text, 0o666))
}

// revise adds tools/search, removes completion/complete, and makes a tool's description required.
func revise(text []byte) ([]byte, error) {
	var document struct {
		Defs map[string]map[string]any `json:"$defs"`
	}
	if err := errors.Join(json.Unmarshal(text, &document), json.Unmarshal([]byte(`{"$defs":`+additions+`}`), &document)); err != nil {
		return nil, err
	}
	requests, tool := document.Defs["ClientRequest"], document.Defs["Tool"]
	arms := slices.DeleteFunc(requests["anyOf"].([]any), func(arm any) bool {
		return arm.(map[string]any)["$ref"] == "#/$defs/CompleteRequest"
	})
	requests["anyOf"] = append(arms, map[string]any{"$ref": "#/$defs/SearchToolsRequest"})
	delete(document.Defs, "CompleteRequest")
	tool["required"] = append(tool["required"].([]any), "description")
	return json.MarshalIndent(document, "", "  ")
}
