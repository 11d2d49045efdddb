package modelio

import (
	"bytes"
	"errors"
	"strings"
	"testing"
)

func FuzzDOT(f *testing.F)     { fuzzReader(f, DOT) }
func FuzzJSON(f *testing.F)    { fuzzReader(f, JSON) }
func FuzzGraphML(f *testing.F) { fuzzReader(f, GraphML) }
func FuzzGML(f *testing.F)     { fuzzReader(f, GML) }
func FuzzCSV(f *testing.F)     { fuzzReader(f, CSV) }
func FuzzYAML(f *testing.F)    { fuzzReader(f, YAML) }
func FuzzVITAMIN(f *testing.F) { fuzzReader(f, VITAMIN) }

// fuzzReader checks that a text gives an Error, or else a model that survives being converted.
func fuzzReader(f *testing.F, format Format) {
	f.Add(samples[format])
	for _, sample := range attackSamples {
		if sample.format == format {
			f.Add(sample.text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		g, err := ReadGraph(strings.NewReader(text), format, Options{MaxBytes: 1 << 20})
		var export *Export
		if err == nil {
			g.StateAttributes()
			export, err = g.Export(Options{})
		}
		if err != nil {
			if !errors.As(err, new(*Error)) {
				t.Fatalf("the error %q names no file", err)
			}
			return
		}
		m, err := g.Model(Options{Note: func(string) {}})
		if err != nil {
			t.Fatal(err)
		}
		var file bytes.Buffer
		if export.Write(&file, format) != nil {
			return // a name that the format cannot spell
		}
		written := file.String()
		back, err := Read(&file, format, Options{})
		if err != nil {
			t.Fatalf("%v\n%s", err, written)
		}
		if describe(back) != describe(m) {
			t.Fatalf("converted to\n%s\n got %q\nwant %q", written, describe(back), describe(m))
		}
	})
}
