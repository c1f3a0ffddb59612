package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
)

type fields = map[string]mcptypes.PrimitiveSchemaDefinition

// form asks the user for all of the fields.
func form(message string, f fields) mcptypes.ElicitRequestParams {
	schema := mcptypes.RequestedSchema{Properties: f, Required: slices.Sorted(maps.Keys(f))}
	return &mcptypes.ElicitRequestFormParams{Message: message, RequestedSchema: schema}
}

func textForm(message, field string) mcptypes.ElicitRequestParams {
	return form(message, fields{field: &mcptypes.StringSchema{}})
}

func yesNoForm(message, field string) mcptypes.ElicitRequestParams {
	return form(message, fields{field: &mcptypes.BooleanSchema{}})
}

func nameForm() mcptypes.ElicitRequestParams { return textForm("Who is calling?", "name") }

func defaultsForm(eras.Revision) mcptypes.ElicitRequestParams {
	return form("Every field has a default. Change what you like.", fields{
		"name":     &mcptypes.StringSchema{Default: new("John Doe")},
		"age":      &mcptypes.NumberSchema{Type: mcptypes.NumberTypeInteger, Default: new(30.0)},
		"score":    &mcptypes.NumberSchema{Type: mcptypes.NumberTypeNumber, Default: new(95.5)},
		"status":   &mcptypes.UntitledSingleSelectEnumSchema{Enum: []string{"active", "inactive", "pending"}, Default: new("active")},
		"verified": &mcptypes.BooleanSchema{Default: new(true)},
	})
}

func choicesForm(rev eras.Revision) mcptypes.ElicitRequestParams {
	plain := []string{"option1", "option2", "option3"}
	titled := []mcptypes.EnumOption{{Const: "value1", Title: "Small"}, {Const: "value2", Title: "Medium"}, {Const: "value3", Title: "Large"}}
	f := fields{
		"untitledSingle": &mcptypes.UntitledSingleSelectEnumSchema{Enum: plain},
		"titledSingle":   &mcptypes.TitledSingleSelectEnumSchema{OneOf: titled},
		"legacyEnum":     &mcptypes.LegacyTitledEnumSchema{Enum: []string{"opt1", "opt2", "opt3"}, EnumNames: []string{"Red", "Green", "Blue"}},
	}
	if rev >= eras.V20251125 { // nothing older can stand in for a multiple choice
		f["untitledMulti"] = &mcptypes.UntitledMultiSelectEnumSchema{Items: mcptypes.UntitledEnumItems{Enum: plain}}
		f["titledMulti"] = &mcptypes.TitledMultiSelectEnumSchema{Items: mcptypes.TitledEnumItems{AnyOf: titled}}
	}
	return form("Make a choice in each field.", f)
}

// entered returns what the user typed in a field, if they accepted the form.
func entered(answer *mcptypes.ElicitResult, field string) (string, bool) {
	text, ok := answer.Content[field].AsString()
	return text, ok && answer.Action == mcptypes.ElicitActionAccept
}

// agreed reports whether the user accepted the form with yes in the field.
func agreed(answer *mcptypes.ElicitResult, field string) bool {
	yes, _ := answer.Content[field].AsBool()
	return yes && answer.Action == mcptypes.ElicitActionAccept
}

func describeAnswer(answer *mcptypes.ElicitResult) string {
	parts := []string{fmt.Sprintf("The user chose to %s.", answer.Action)}
	for _, field := range slices.Sorted(maps.Keys(answer.Content)) {
		parts = append(parts, fmt.Sprintf("%s=%s", field, answer.Content[field]))
	}
	return strings.Join(parts, " ")
}

func greetAnswer(answer *mcptypes.ElicitResult) *toolResult {
	name, ok := entered(answer, "name")
	if !ok {
		return failure("The user gave no name.")
	}
	return say("Hello, %s!", name)
}
