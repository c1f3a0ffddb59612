package dispatch_test

import (
	"encoding/json"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

func TestNilArgumentsDoNotPanic(t *testing.T) {
	r := dispatch.NewRouter(nil, dispatch.Config{})
	r.Use(nil)
	r.OnSubscribe(nil)
	wantError(t, r.Err(), "a middleware is nil")
	wantError(t, r.Err(), "a subscription hook is nil")
	for _, err := range []error{(*jsonrpc.Error)(nil), (*tables.Interim)(nil)} {
		wantEqual(t, dispatch.Forward(err), err)
	}
	r = newRouter(t, dispatch.Config{}, returning[*toolParams](says("done"), nil))
	c, _ := setting{eras.Latest(), false}.dial(t, r, dispatch.ClientConfig{})
	wantText(t, c, "any", "done", nil)
}

func TestRawAndErrorsSuitEncodingJSON(t *testing.T) {
	type entry struct {
		Params dispatch.Raw
		Error  jsonrpc.Error
	}
	const text = `{"Params":{"a":1},"Error":{"code":5,"message":"no"}}`
	var stored entry
	wantEqual(t, json.Unmarshal([]byte(text), &stored), nil)
	wantEqual(t, asJSON(stored), text)
}

func TestEachRepairIsReportedOnce(t *testing.T) {
	const modern = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	for frame, opts := range map[string]dispatch.ConnOptions{
		`{"jsonrpc":"2.0","id":1,"method":"ping","params":null}`:     {Stateless: true},
		request("tools/call", `"name":"a","arguments":null,`+modern): sessionAt(eras.V20250618),
	} {
		repairs := 0
		lenient := dispatch.WireConfig{Options: []codec.Option{codec.Lenient(func(codec.Repair) { repairs++ })}}
		conn := newRouter(t, dispatch.Config{Wire: lenient}, returning[*toolParams](says("done"), nil)).NewConn(opts)
		wantEqual(t, conn.Serve(t.Context(), dispatch.Inbound{Frame: []byte(frame)}).Status, 200)
		wantEqual(t, repairs, 1)
		conn.Close()
	}
}
