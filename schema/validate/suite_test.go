package validate_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
)

type suiteGroup struct {
	Description string
	Schema      json.RawMessage
	Tests       []struct {
		Data  json.RawMessage
		Valid bool
	}
}

// TestSuite runs the required tests of json-schema-org/JSON-Schema-Test-Suite.
func TestSuite(t *testing.T) {
	for draft, dialect := range map[string]string{
		"draft4": "http://json-schema.org/draft-04/schema#", "draft6": "http://json-schema.org/draft-06/schema#",
		"draft7": "http://json-schema.org/draft-07/schema#", "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
	} {
		files, _ := filepath.Glob(filepath.Join(testenv.DataDir(t), "jsonschema-suite", draft, "*.json"))
		passed, remote := 0, 0
		for _, file := range files {
			for _, group := range readJSON[[]suiteGroup](t, file) {
				schema := declaring(dialect, group.Schema)
				s, err := untimed.Compile(schema)
				if needsRemote(schema, err) {
					remote += len(group.Tests)
					continue
				}
				if err != nil {
					t.Fatalf("%s, %s: %v", file, group.Description, err)
				}
				for _, test := range group.Tests {
					agree(t, s, schema, test.Data, test.Valid)
					passed++
				}
			}
		}
		t.Logf("%s: %d right, %d need a remote document", draft, passed, remote)
		if passed < 500 || remote > passed/20 {
			t.Errorf("%s: too few tests ran", draft)
		}
	}
}

// needsRemote reports whether a schema was refused for naming a document of the suite's own server.
func needsRemote(schema []byte, err error) bool {
	return strings.Contains(text(err), `"http://localhost:1234/`) && bytes.Contains(schema, []byte("localhost:1234"))
}

// declaring gives a schema the dialect that the suite implies by its folder.
func declaring(dialect string, schema []byte) []byte {
	var members map[string]json.RawMessage
	if json.Unmarshal(schema, &members) != nil || len(members) == 0 || members["$schema"] != nil {
		return schema
	}
	return fmt.Appendf(nil, `{"$schema":%q,%s`, dialect, schema[1:])
}

func readJSON[T any](t testing.TB, file string) (value T) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}
