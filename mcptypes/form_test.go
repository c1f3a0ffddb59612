package mcptypes_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
)

func ExampleRequestedSchema_SetOrder() {
	form := mcptypes.RequestedSchema{Properties: map[string]mcptypes.PrimitiveSchemaDefinition{
		"name":  &mcptypes.StringSchema{},
		"email": &mcptypes.StringSchema{},
		"agree": &mcptypes.BooleanSchema{},
	}}
	form.SetOrder("name", "email")
	for name := range form.Fields() {
		fmt.Println(name)
	}
	// Output:
	// name
	// email
	// agree
}

// formOf returns a form with a text field of each name, as the codec writes it.
func formOf(names ...string) string {
	return `{"type":"object","properties":{"` + strings.Join(names, `":{"type":"string"},"`) + `":{"type":"string"}}}`
}

func wantWritten(t *testing.T, rev eras.Revision, v codec.Value, want string) {
	t.Helper()
	if got, err := codec.Marshal(rev, v); err != nil || string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestFormKeepsItsOrder(t *testing.T) {
	var form, restored mcptypes.RequestedSchema
	if err := codec.Unmarshal(eras.Latest(), []byte(formOf("z", "a", "m")), &form); err != nil {
		t.Fatal(err)
	}
	stored, err := json.Marshal(&form)
	if err != nil || json.Unmarshal(stored, &restored) != nil {
		t.Fatalf("storing gave %s, %v", stored, err)
	}
	wantWritten(t, eras.V20250618, &restored, formOf("z", "a", "m"))

	reordered := form
	reordered.SetOrder("m", "missing", "m", "z")
	wantWritten(t, eras.Latest(), &reordered, formOf("m", "z", "a"))
	wantWritten(t, eras.Latest(), &form, formOf("z", "a", "m"))

	delete(form.Properties, "a")
	form.Properties["c"], form.Properties["b"] = &mcptypes.StringSchema{}, &mcptypes.StringSchema{}
	form.Extra.Set("x", []byte("1"))
	form.Extra.Delete("x")
	wantWritten(t, eras.Latest(), &form, formOf("z", "m", "b", "c"))
}

func TestDowngradedFormKeepsOrderAndUnknownMembers(t *testing.T) {
	const form = `{"message":"m","requestedSchema":{"type":"object","properties":{"z":{"type":"string",%s,"x-hint":1},"a":{"type":"string"}}}}`
	var params mcptypes.ElicitRequestFormParams
	if err := codec.Unmarshal(eras.Latest(), fmt.Appendf(nil, form, `"oneOf":[{"const":"r","title":"Red"}]`), &params); err != nil {
		t.Fatal(err)
	}
	older, _ := mcptypes.Downgrade(eras.V20250618, &params)
	wantWritten(t, eras.V20250618, older, fmt.Sprintf(form, `"enum":["r"],"enumNames":["Red"]`))
}
