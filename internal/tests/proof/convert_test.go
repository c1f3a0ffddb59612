package proof

import (
	"bytes"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/internal/cli/convert"
	"github.com/mcpwire/mcpwire/tables"
)

// An extension may reuse the name of another revision's message, as tasks does.
func TestConvertTakesEveryMessageByItsName(t *testing.T) {
	eachRevision(t, func(t *testing.T, c *corpus) {
		for row := range tables.Core().At(c.rev).Rows() {
			for _, name := range []string{row.Definition, row.ResponseDefinition} {
				if name == "" {
					continue
				}
				converter, err := convert.New(convert.Options{From: c.rev, To: c.rev, Type: name})
				if err != nil {
					t.Fatal(err)
				}
				data := c.Marshal(c.valid(name))
				if _, _, err := converter.Convert(bytes.NewReader(data)); err != nil && !strings.Contains(err.Error(), "64 bits") {
					t.Errorf("%s: %v\n%s", name, err, data)
				}
			}
		}
	})
}
