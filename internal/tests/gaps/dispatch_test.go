package gaps

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// callTool serves one tools/call of the newest revision with h, for a client that
// wants only the gravest logs. It returns the reply, and how many frames came before it.
func callTool(t *testing.T, h func(context.Context, *dispatch.Call) error) (reply dispatch.Reply, sent int) {
	config := dispatch.Config{Info: mcptypes.Implementation{Name: "gaps", Version: "1"}}
	config.Capabilities.Logging = []byte("{}")
	r := dispatch.NewRouter(nil, config)
	dispatch.Handle(r, tables.CallTool, func(ctx context.Context, c *dispatch.Call, _ *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
		return new(mcptypes.CallToolResult), h(ctx, c)
	})
	conn := r.NewConn(dispatch.ConnOptions{Send: func(context.Context, []byte) error { sent++; return nil }})
	defer conn.Close()
	frame := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a","_meta":{%q:%q,%q:{},%q:"emergency"}}}`,
		features.KeyProtocolVersion, eras.Latest(), features.KeyClientCapabilities, features.KeyLogLevel)
	reply = conn.Serve(t.Context(), dispatch.Inbound{Frame: frame})
	return reply, sent
}

func TestEveryLogLevelHasARank(t *testing.T) {
	for _, name := range new(mcptypes.LoggingLevel).WireType().Names {
		level := mcptypes.LoggingLevel(name.Text)
		_, sent := callTool(t, func(ctx context.Context, c *dispatch.Call) error { return c.Log(ctx, level, "a") })
		if name.Window.Has(eras.Latest()) && (sent > 0) != (level == mcptypes.LoggingLevelEmergency) {
			t.Errorf("the log level %s has no rank: add it to atLeastLevel in dispatch/server_call_notify.go", level)
		}
	}
}

// plainErrors lists the modern era's errors whose HTTP status is 200.
var plainErrors = []string{}

func TestEveryModernErrorHasAStatus(t *testing.T) {
	for _, code := range tables.Core().ErrorCodes(eras.Latest()) {
		if !slices.Contains(features.ModernCodes, code.Code) || slices.Contains(plainErrors, code.Name) {
			continue
		}
		reply, _ := callTool(t, func(context.Context, *dispatch.Call) error {
			err := dispatch.Errorf(code.Code, "no")
			err.Data = sampleOf(t, code.Data.String())
			return err
		})
		if reply.Status == http.StatusOK {
			t.Errorf("the error %s has no HTTP status: add it to statusOf in dispatch/server_serve.go, or else to plainErrors in internal/tests/gaps/dispatch_test.go", code.Name)
		}
	}
}

// sampleOf returns valid data of an error's type.
func sampleOf(t *testing.T, typeName string) []byte {
	sample, known := map[string]string{
		"": "{}",
		"MissingRequiredClientCapabilityErrorData": `{"requiredCapabilities":{}}`,
		"UnsupportedProtocolVersionErrorData":      `{"requested":"a","supported":[]}`,
	}[typeName]
	if !known {
		t.Errorf("add a sample of %s to internal/tests/gaps/dispatch_test.go", typeName)
	}
	return []byte(sample)
}

func TestEveryFilterHasATopic(t *testing.T) {
	for _, change := range features.Changes {
		if change.Flag == nil && change.Method != tables.MethodResourceUpdated {
			t.Errorf("the filter for %s is no boolean: add its case to topicsOf and topicOf in dispatch/topics.go and to grant in dispatch/server_subscription.go, and then here", change.Method)
		}
	}
}

func TestEveryRequiredKeyOfMetaIsSent(t *testing.T) {
	required := rawjson.Find(definitionsAt(t, eras.Latest()), "RequestMetaObject", "required")
	if required == nil {
		t.Fatal("RequestMetaObject requires nothing")
	}
	for _, item := range rawjson.Items(required) {
		if key := rawjson.Text(item); key != features.KeyProtocolVersion && key != features.KeyClientCapabilities {
			t.Errorf("every request needs %s in its _meta: add it to fillMeta in dispatch/client_request.go and to params in internal/cli/probe/visit.go, and then here", key)
		}
	}
}

// refusesSome reports whether a field of a form refuses any of some answers.
func refusesSome(field mcptypes.PrimitiveSchemaDefinition, answers ...mcptypes.ElicitValue) bool {
	form := new(mcptypes.ElicitRequestFormParams)
	form.RequestedSchema.Properties = map[string]mcptypes.PrimitiveSchemaDefinition{"a": field}
	return slices.ContainsFunc(answers, func(answer mcptypes.ElicitValue) bool {
		result := &mcptypes.ElicitResult{Action: mcptypes.ElicitActionAccept, Content: map[string]mcptypes.ElicitValue{"a": answer}}
		return dispatch.CheckAnswer(form, result) != nil
	})
}

func TestEveryFieldOfAFormIsChecked(t *testing.T) {
	for field := range each[mcptypes.PrimitiveSchemaDefinition](t) {
		if !refusesSome(field, mcptypes.BoolElicitValue(true), mcptypes.StringElicitValue("")) {
			t.Errorf("a %s takes any answer: add its case to checkField in dispatch/server_form.go", field.WireType().Name)
		}
	}
	for _, name := range new(mcptypes.StringFormat).WireType().Names {
		if !refusesSome(&mcptypes.StringSchema{Format: new(mcptypes.StringFormat(name.Text))}, mcptypes.StringElicitValue("")) {
			t.Errorf("the format %s takes any answer: add its case to hasFormat in dispatch/server_form.go", name.Text)
		}
	}
}
