package generate

import (
	"fmt"
	"hash/crc32"
	"testing"
)

func TestEveryFamilyIsDrawnFromItsLeastSize(t *testing.T) {
	for _, f := range Families() {
		for size := f.MinSize; size < f.MinSize+4; size++ {
			for seed := range uint64(50) {
				if _, err := f.Game(size, seed); err != nil {
					t.Fatalf("%s %d, seed %d: %v", f.Name, size, seed, err)
				}
			}
		}
		for _, size := range []int{f.MinSize - 1, f.MaxSize + 1} {
			if _, err := f.Game(size, 1); err == nil {
				t.Errorf("%s accepts size %d", f.Name, size)
			}
		}
	}
}

// Published experiments name their games by family, size and seed, so these sums must never change.
func TestASeedGivesTheSameGameForGood(t *testing.T) {
	want := map[string]uint32{
		"fan-win":    0xc6ff2d5e,
		"fan-lose":   0x0451cb87,
		"grid":       0x031cf175,
		"herd":       0x62ef6cca,
		"attack":     0x16488cda,
		"network":    0xa779ed63,
		"service":    0xbb37c6cb,
		"repair":     0x0e9c59dc,
		"resilience": 0x06738971,
		"duel":       0xb627f506,
		"escort":     0x5fca16cc,
	}
	for _, f := range Families() {
		game, err := f.Game(f.Size, 1)
		if err != nil {
			t.Fatal(err)
		}
		p := game.Model.Parts()
		var edges []string
		for _, e := range p.Edges {
			edges = append(edges, fmt.Sprintf("{%v %v %v %v}", e.From, e.To, e.Cost, e.Absent))
		}
		if got := crc32.ChecksumIEEE(fmt.Append(nil, p.Names, p.Atoms, edges, game.Formula.String())); got != want[f.Name] {
			t.Errorf("%q: %#08x, was %#08x", f.Name, got, want[f.Name])
		}
	}
}
