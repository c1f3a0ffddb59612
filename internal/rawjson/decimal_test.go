package rawjson

import "testing"

func TestDecimalsCompareByValue(t *testing.T) {
	// Each row is one number in several spellings, and the rows ascend.
	rows := [][]string{
		{"-1e400"},
		{"-1.5", "-15e-1"},
		{"0", "-0", "0.000e99"},
		{"1e-400"},
		{"100", "1e2", "100.0", "0.1E+3"},
		{"9007199254740992"},
		{"9007199254740993"},
	}
	for i, row := range rows {
		for _, spelling := range row {
			n := ParseDecimal(spelling)
			if n != ParseDecimal(row[0]) {
				t.Errorf("%s differs from %s", spelling, row[0])
			}
			for _, above := range rows[i+1:] {
				if other := ParseDecimal(above[0]); n.Compare(other) != -1 || other.Compare(n) != 1 {
					t.Errorf("%s is not below %s", spelling, above[0])
				}
			}
		}
	}
}

func TestDecimalInt64(t *testing.T) {
	for text, want := range map[string]int64{"0": 0, "1e2": 100, "-12.0": -12, "9223372036854775807": 1<<63 - 1} {
		if got, fits := ParseDecimal(text).Int64(); !fits || got != want {
			t.Errorf("%s: got %d, %t", text, got, fits)
		}
	}
	for _, text := range []string{"0.5", "9223372036854775808", "1e999999999"} {
		if got, fits := ParseDecimal(text).Int64(); fits {
			t.Errorf("%s fits, as %d", text, got)
		}
	}
}
