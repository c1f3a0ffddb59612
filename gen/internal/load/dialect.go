package load

import (
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

// A dialect is a version of JSON Schema.
type dialect struct {
	metaschema         string
	definitions        string // the keyword that holds them
	refIgnoresSiblings bool   // keywords beside $ref have no effect
}

var (
	draft07   = dialect{"http://json-schema.org/draft-07/schema", "definitions", true}
	draft2020 = dialect{"https://json-schema.org/draft/2020-12/schema", "$defs", false}
)

// dialectOf returns the dialect that a document declares, by default 2020-12.
func dialectOf(root *node) (dialect, error) {
	if err := root.want(kindObject); err != nil {
		return dialect{}, err
	}
	declared := root.find("$schema")
	if declared == nil {
		return draft2020, nil
	}
	for _, d := range []dialect{draft07, draft2020} {
		if strings.TrimSuffix(declared.text, "#") == d.metaschema {
			return d, nil
		}
	}
	return dialect{}, declared.pos.Errorf("want %s or %s, found %s", draft2020.metaschema, draft07.metaschema, declared.json())
}

func (d dialect) refPrefix() string { return "#/" + d.definitions + "/" }

// validate checks a document against the metaschema, which is built into the
// validator: nothing is fetched.
func (d dialect) validate(root *node) error {
	metaschema, err := jsonschema.NewCompiler().Compile(d.metaschema)
	if err != nil {
		return err
	}
	return jsonfile.Explain(root.at, "not valid JSON Schema", metaschema.Validate(root.plain()))
}
