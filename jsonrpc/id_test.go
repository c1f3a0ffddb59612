package jsonrpc

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
)

func TestIDNormalises(t *testing.T) {
	for text, want := range map[string]string{
		`1`: `1`, `1.0`: `1`, `1e2`: `100`, `-0`: `0`, `100e-2`: `1`, `"1"`: `"1"`, `""`: `""`, `"\u0061"`: `"a"`,
		`9007199254740995`:         `9007199254740995`,
		`-9223372036854775808`:     `-9223372036854775808`,
		`9223372036854775808`:      `9223372036854775808`,
		`-9223372036854775809.000`: `-9223372036854775809`,
		`0.125e22`:                 `1250000000000000000000`,
		`123456789012345678900e-1`: `12345678901234567890`,
		`1E+20`:                    `100000000000000000000`,
		`1e999999999`:              `1e999999999`,
		`1e99999999999999999999`:   `1e99999999999999999999`,
	} {
		var id, same ID
		if err := id.UnmarshalJSON([]byte(text)); err != nil {
			t.Errorf("%s: %v", text, err)
		}
		if got, err := json.Marshal(id); string(got) != want || id.String() != want || err != nil {
			t.Errorf("%s is written %s and printed %s (%v), want %s", text, got, id, err, want)
		}
		if err := same.UnmarshalJSON([]byte(want)); err != nil || !same.Equal(id) {
			t.Errorf("%s and %s differ (%v)", text, want, err)
		}
	}
}

func TestIDsAreDistinct(t *testing.T) {
	ids := map[ID]bool{{}: true, IntID(0): true, StringID(""): true, IntID(1): true, StringID("1"): true}
	if len(ids) != 5 || IntID(0).IsZero() || StringID("").IsZero() {
		t.Errorf("the IDs collapse to %v", ids)
	}
	if n, ok := IntID(math.MinInt64).Int(); n != math.MinInt64 || !ok {
		t.Errorf("Int() = %d, %v", n, ok)
	}
	var huge ID
	if err := huge.UnmarshalJSON([]byte("1e30")); err != nil {
		t.Fatal(err)
	}
	_, isInt := huge.Int()
	_, isText := huge.Text()
	if isInt || isText {
		t.Errorf("%s passes for an int64 (%v) or a string (%v)", huge, isInt, isText)
	}
	if text, err := json.Marshal(ID{}); string(text) != "null" || err != nil {
		t.Errorf("the zero ID is stored as %s, %v", text, err)
	}
}

func TestIDRefusals(t *testing.T) {
	for _, text := range []string{`1.5`, `1e-1`, `true`, `[1]`, `{}`} {
		if err := new(ID).UnmarshalJSON([]byte(text)); err == nil || !strings.Contains(err.Error(), "a string or an integer") {
			t.Errorf("%s: %v", text, err)
		}
	}
}
