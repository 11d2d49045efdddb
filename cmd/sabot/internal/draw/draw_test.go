package draw

import (
	"errors"
	"testing"
)

func TestOnlyDOTNeedsNoGraphviz(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for _, format := range Formats() {
		if err := Available(format); errors.Is(err, errNoGraphviz) == (format == "dot") {
			t.Errorf("%s: %v", format, err)
		}
	}
}

func BenchmarkScale(b *testing.B) {
	p := new(Picture)
	for i := range 30_000 {
		p.States = append(p.States, State{X: float64(i % 200), Y: float64(i / 200)})
	}
	for b.Loop() {
		p.scale()
	}
}
