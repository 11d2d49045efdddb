package main

import "testing"

func TestParseSize(t *testing.T) {
	for text, want := range map[string]int64{
		"500M": 500 << 20, "4g": 4 << 30, "1.5GiB": 3 << 29, "2 GB": 2 << 30, "65536k": 64 << 20, "100000000": 1e8,
		"": 0, "B": 0, "G": 0, "512": 0, "-1G": 0, "nanG": 0, "infG": 0, "4X": 0,
	} {
		if got, err := parseSize(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("parseSize(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}
