package gaps

import (
	"reflect"
	"slices"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// noSubstitute lists the arms that Downgrade leaves for the encoder to refuse.
var noSubstitute = []string{
	"ToolResultContent", "ToolUseContent",
	"TitledMultiSelectEnumSchema", "UntitledMultiSelectEnumSchema",
	"UntitledSingleSelectEnumSchema", // older revisions read it as their own enum
}

func checkArms[T codec.Value](t *testing.T, since eras.Revision, file string, holder func(arm T) codec.Value) {
	for arm := range each[T](t) {
		name := arm.WireType().Name
		if arm.WireType().In(since) || slices.Contains(noSubstitute, name) {
			continue
		}
		if _, changes := mcptypes.Downgrade(since, holder(arm)); len(changes) == 0 {
			t.Errorf("%s cannot be sent at %s: add its case to %s, or else list it in noSubstitute in internal/tests/gaps/downgrade_test.go", name, since, file)
		}
	}
}

func TestEveryNewerArmIsDowngraded(t *testing.T) {
	checkArms(t, eras.V20241105, "mcptypes/downgrade_content.go", func(arm mcptypes.ContentBlock) codec.Value {
		return &mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{arm}}
	})
	checkArms(t, eras.V20241105, "mcptypes/downgrade_content.go", func(arm mcptypes.SamplingMessageContentBlock) codec.Value {
		return &mcptypes.SamplingMessage{Content: []mcptypes.SamplingMessageContentBlock{arm}}
	})
	checkArms(t, eras.V20250618, "mcptypes/downgrade_input.go", func(arm mcptypes.PrimitiveSchemaDefinition) codec.Value {
		form := new(mcptypes.ElicitRequestFormParams)
		form.RequestedSchema.Properties = map[string]mcptypes.PrimitiveSchemaDefinition{"field": arm}
		return form
	})
}

// plantBlocks puts a block that no revision has wherever v can hold one, and returns how many.
func plantBlocks(v reflect.Value, depth int) (planted int) {
	switch t := v.Type(); {
	case depth > 8 || !v.CanSet():
	case t == reflect.TypeFor[mcptypes.ContentBlock](), t == reflect.TypeFor[mcptypes.SamplingMessageContentBlock]():
		v.Set(reflect.ValueOf(&mcptypes.UnknownArm{Raw: []byte(`{"type":"scent"}`)}))
		return 1
	case t.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			planted += plantBlocks(field, depth+1)
		}
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Slice, t.Kind() == reflect.Map:
		inner := reflect.New(t.Elem())
		planted = plantBlocks(inner.Elem(), depth+1)
		switch {
		case planted == 0:
		case t.Kind() == reflect.Pointer:
			v.Set(inner)
		case t.Kind() == reflect.Slice:
			v.Set(reflect.Append(v, inner.Elem()))
		default:
			v.Set(reflect.MakeMap(t))
			v.SetMapIndex(reflect.Zero(t.Key()), inner.Elem())
		}
	}
	return planted
}

func TestEveryHolderOfContentIsDowngraded(t *testing.T) {
	holders := 0
	for v, rev := range each[codec.Value](t) {
		planted := plantBlocks(reflect.ValueOf(v).Elem(), 0)
		if _, changes := mcptypes.Downgrade(rev, v); len(changes) < planted {
			t.Errorf("the content in a %s is not downgraded: add its case to mcptypes/downgrade.go", v.WireType().Name)
		}
		holders += min(planted, 1)
	}
	if holders < 5 {
		t.Errorf("only %d types were found to hold content", holders)
	}
}
