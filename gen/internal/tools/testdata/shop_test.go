package shop

// The generator's tests put this file beside the code that they make of shop.json.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/promptset"
	"github.com/mcpwire/mcpwire/resourceset"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

// One definition is one type, and so are objects that are written out alike.
var (
	_ = QuoteArgs{To: ShipArgs{}.To, Parcel: &ShipSize{Unit: new(QuoteParcelUnitCm)}}
	_ = ShipArgs{To: &ShipOutput{}}
)

func decode[T any](t *testing.T, text string) (v T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestArmsAreToldApartWithoutTheirTag(t *testing.T) {
	for text, want := range map[string]string{
		`{"kind":"road","plate":"p"}`: `{"kind":"road","plate":"p"} 0 5`,
		`{"plate":"p"}`:               `{"kind":"road","plate":"p"} 0 5`,
		`{"train":"t"}`:               `{"kind":"rail","train":"t"} 3 0`,
		`{"train":"t","plate":"p"}`:   `{"kind":"road","plate":"p","train":"t"} 0 5`,
	} {
		via := decode[ShipVia](t, text)
		var rail, road int64
		if via.Rail != nil {
			rail = via.Rail.GetDays()
		} else {
			road = via.Road.GetDays()
		}
		written, _ := json.Marshal(via)
		if got := fmt.Sprintf("%s %d %d", written, rail, road); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	if r := decode[Rule](t, `{"n":"x"}`); r.Tag == nil || r.Min != nil {
		t.Errorf("got %+v, want the arm whose n is a string", r)
	}
	if p := decode[ShipPayer](t, `{"is":"Person","born":1}`); p.Person == nil {
		t.Errorf("got %+v, want a Person", p)
	}
}

func TestAnArmIsWrittenWithItsTag(t *testing.T) {
	foot := new(ShipLegFoot)
	got, err := json.Marshal([]ShipLeg{
		{Van: &ShipLegVan{}}, {BargeOrBoat: &ShipLegBargeOrBoat{}}, {BargeOrBoat: &ShipLegBargeOrBoat{By: new(ShipLegBargeOrBoatByBoat)}}, {Foot: foot},
	})
	if string(got) != `[{"by":"van"},{"by":"barge"},{"by":"boat"},{"by":"foot"}]` || foot.By != nil {
		t.Errorf("got %s, %v, and the value is now %+v", got, err, foot)
	}
}

func TestTryingArmsIsBounded(t *testing.T) {
	text := strings.Repeat(`{"of":`, 100) + `{"n":"x"}` + strings.Repeat(`,"n":"x"}`, 100)
	err := json.Unmarshal([]byte(text), new(Rule))
	if fault, ok := errors.AsType[*codec.Error](err); !ok || fault.Cause != codec.CauseLimit {
		t.Errorf("got %v, want a limit", err)
	}
}

func TestMergedArmsKeepTheirOwnDefaults(t *testing.T) {
	for text, want := range map[string]int64{`{"box":"b"}`: 1, `{"rigid":false}`: 2, `{"rigid":true}`: 0, `{"box":"b","layers":9}`: 9} {
		if got := new(decode[ShipWrap](t, text)).GetLayers(); got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
}

func TestArmsWithNoTagKeepTheirOwnDefaults(t *testing.T) {
	for text, want := range map[string]int64{
		`{"id":"a"}`: 1, `{"id":7}`: 2, // by a member's type
		`{"id":7,"dock":"d"}`:    3,                                                // by one more required member
		`{"id":true,"gate":"g"}`: 4, `{"id":true,"pier":"p"}`: 5, `{"id":true}`: 4, // by the optional members that are there
		`{"id":[]}`: 0, // by nothing that Go can see
	} {
		if got := new(decode[ShipSlot](t, text)).GetHours(); got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
}

func TestFieldsAndDefaults(t *testing.T) {
	args := decode[ShipArgs](t, `{"note":null,"retries":null,"stops":["2031-01-01T00:00:00Z",null]}`)
	var note *string = args.Note
	if note != nil || !args.Retries.IsNull() || args.GetFloor() != ShipFloor2 || ShipFloorMinus1 != -1 ||
		args.GetBy().Year() != 2030 || args.Stops[0].Year() != 2031 || args.Stops[1] != nil {
		t.Errorf("got %+v", args)
	}
	if limit := decode[QuoteArgs](t, `{"limit":{"cents":1.0,"CENTS":99}}`).Limit; limit.Cents != 1 {
		t.Errorf("got %+v: a custom type must see only what was validated", limit)
	}
	if err := json.Unmarshal([]byte(`{"by":"soon"}`), &args); err == nil || !strings.HasPrefix(err.Error(), "at /by: expected a value of time.Time") {
		t.Errorf("got %v", err)
	}
}

type server struct{}

func (server) Ship(_ context.Context, _ *dispatch.Call, args ShipArgs) (ShipOutput, error) {
	return Address{City: args.To.City + " " + args.By.Format(time.DateOnly)}, nil
}

func (server) Quote(_ context.Context, _ *dispatch.Call, args QuoteArgs) (*mcptypes.CallToolResult, error) {
	return toolset.Text(fmt.Sprint(args.Limit.Cents)), nil
}

func (server) QuotePrompt(_ context.Context, _ *dispatch.Call, args QuotePromptArgs) (*mcptypes.GetPromptResult, error) {
	return promptset.Text(args.OrderID + args.GetTone()), nil
}

func (server) OddPrompt(_ context.Context, _ *dispatch.Call, args map[string]string) (*mcptypes.GetPromptResult, error) {
	return promptset.Text(args["a,b"]), nil
}

func (server) TermsResource(context.Context, *dispatch.Call) (*mcptypes.ReadResourceResult, error) {
	return resourceset.Text("none"), nil
}

func (server) OrderTemplate(_ context.Context, _ *dispatch.Call, vars OrderTemplateVars) (*mcptypes.ReadResourceResult, error) {
	return resourceset.Text(fmt.Sprint(vars.ID+1, vars.Parts, vars.GetLang())), nil
}

func TestTheWholeContractIsServed(t *testing.T) {
	ctx, info := t.Context(), mcptypes.Implementation{Name: "shop", Version: "1"}
	router := dispatch.NewRouter(nil, dispatch.Config{Info: info})
	sets := Register(router, server{})
	if err := errors.Join(append(sets.Tools.Warnings(), router.Err())...); err != nil {
		t.Fatal(err)
	}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() {
		serverOut.CloseWithError(stdio.Serve(ctx, router, stdio.Options{In: serverIn, Out: serverOut}))
	}()
	client := dispatch.NewClient(nil, stdio.NewCarrier(clientIn, clientOut, stdio.CarrierOptions{}), dispatch.ClientConfig{Info: info})
	defer client.Close()

	want := func(text string) func(any, error) {
		return func(result any, err error) {
			t.Helper()
			if got, _ := json.Marshal(result); err != nil || !strings.Contains(string(got), text) {
				t.Errorf("got %s, %v; want %s", got, err, text)
			}
		}
	}
	want(`"Faro 2029-05-06"`)(ShipTool.Call(ctx, client, ShipArgs{To: &Address{City: "Faro"}, By: new(time.Date(2029, 5, 6, 0, 0, 0, 0, time.UTC))}))
	want(`"text":"250"`)(QuoteTool.Call(ctx, client, QuoteArgs{Limit: &Amount{Cents: 250}}))
	want(`"text":"7dry"`)(QuotePrompt.Get(ctx, client, QuotePromptArgs{OrderID: "7", Tone: new("dry")}))
	want(`"text":"x"`)(OddPrompt.Get(ctx, client, map[string]string{"a,b": "x"}))
	want(`"text":"none"`)(TermsResource.Read(ctx, client))
	want(`"text":"8 [a b]pt"`)(OrderTemplate.Read(ctx, client, OrderTemplateVars{ID: 7, Parts: []string{"a", "b"}, Lang: new("pt")}))
	want(`"name":"ship"`)(ShipTool.Definition())
}
