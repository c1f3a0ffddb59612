package eras

import (
	"slices"
	"strings"
	"testing"
)

func TestErasPartitionTheRevisions(t *testing.T) {
	if got := slices.Concat(Legacy.Revisions(), Modern.Revisions()); !slices.Equal(got, All()) || !slices.IsSorted(got) {
		t.Errorf("legacy then modern = %v, want %v in order", got, All())
	}
	if Latest() != slices.Max(All()) {
		t.Errorf("Latest() = %s", Latest())
	}
	for r, want := range map[Revision]Era{"1900-01-01": Legacy, V20251125: Legacy, "2026-07-27": Legacy, V20260728: Modern, "2099-01-01": Modern} {
		if got := r.Era(); got != want {
			t.Errorf("%s is %s, want %s", r, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	for _, s := range []string{"", "2024-10-07", "2025-11-25 ", "latest"} {
		_, err := Parse(s)
		if err == nil || !strings.Contains(err.Error(), "want one of 2024-11-05, 2025-03-26, ") {
			t.Errorf("Parse(%q): %v", s, err)
		}
	}
	for s, want := range map[string]Era{"legacy": Legacy, "modern": Modern, "Modern": 0, "Era(0)": 0} {
		if got, err := ParseEra(s); got != want || (err != nil) != (want == 0) {
			t.Errorf("ParseEra(%q) = %v, %v", s, got, err)
		}
	}
}

func TestNegotiate(t *testing.T) {
	for _, c := range []struct {
		requested Revision
		served    []Revision
		want      Revision
	}{
		{V20241105, All(), V20241105},
		{V20260728, All(), V20251125},
		{"", []Revision{V20250618, V20241105}, V20250618},
		{V20260728, Modern.Revisions(), ""},
		{V20251125, nil, ""},
	} {
		if got, ok := Negotiate(c.requested, c.served); got != c.want || ok != (c.want != "") {
			t.Errorf("Negotiate(%q, %v) = %q, %v; want %q", c.requested, c.served, got, ok, c.want)
		}
	}
	if got, ok := NewestCommon(Legacy.Revisions(), Modern.Revisions()); ok {
		t.Errorf("the eras share %s", got)
	}
}
