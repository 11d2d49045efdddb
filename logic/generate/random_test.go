package generate_test

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"sabot/logic"
	"sabot/logic/explicit"
	"sabot/logic/generate"
)

func TestRandomCasesAreValidAndReadBack(t *testing.T) {
	for seed := range uint64(3000) {
		options := generate.RandomOptions{Logic: generate.Logic(seed % 6), States: 1 + int(seed%7), Plain: seed%5 == 0}
		if seed >= 1500 {
			options.Features = generate.AllFeatures
		}
		if seed%11 == 0 {
			options.MinStates = 1 + int(seed%13)
		}
		m, f := generate.Random(seed, options)
		if m.NumStates() < options.MinStates {
			t.Fatalf("seed %d: %d states", seed, m.NumStates())
		}
		if err := m.Validate(f); err != nil {
			t.Fatalf("seed %d: %v: %v", seed, f, err)
		}
		if g, err := logic.Parse(f.String()); err != nil || !reflect.DeepEqual(f, g) {
			t.Fatalf("seed %d: %v reads back as %v, %v", seed, f, g, err)
		}
	}
}

func TestRandomCasesNeverChange(t *testing.T) {
	hash := sha256.New()
	for seed := range uint64(200) {
		m, f := generate.Random(seed, generate.RandomOptions{})
		fmt.Fprintln(hash, paperParts(m), f)
	}
	if got := fmt.Sprintf("%.8x", hash.Sum(nil)); got != "f104283e3ca170c0" {
		t.Errorf("the cases hash to %s", got)
	}
}

// A case tests an engine's players only if its verdict changes without them.
func TestPlayersMatterInRandomCases(t *testing.T) {
	checkPlayersMatter(t, generate.RandomOptions{}, 6)
	checkPlayersMatter(t, generate.RandomOptions{Features: generate.AllFeatures}, 8)
}

func checkPlayersMatter(t *testing.T, options generate.RandomOptions, oneIn int) {
	const cases = 1000
	matter := 0
	for seed := range uint64(cases) {
		m, f := generate.Random(seed, options)
		ctl := logic.Rewrite(f, func(g *logic.Formula) { g.Quantifier = logic.Quantifier{Dual: g.Quantifier.Dual} })
		engine := explicit.New(m)
		with, err := engine.Eval(t.Context(), f, nil)
		without, _ := engine.Eval(t.Context(), ctl, nil)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(with, without) {
			matter++
		}
	}
	if t.Log(matter); matter < cases/oneIn {
		t.Errorf("the players matter in %d of %d cases", matter, cases)
	}
}

// paperParts returns the parts that the paper's models have, in a form whose printing outlasts additions to Parts.
func paperParts(m *logic.Model) any {
	type edge struct {
		From, To logic.State
		Cost     logic.Cost
		Absent   bool
	}
	p := m.Parts()
	var edges []edge
	for _, e := range p.Edges {
		edges = append(edges, edge{e.From, e.To, e.Cost, e.Absent})
	}
	return fmt.Sprintf("{%v %v %v %v %v %v}", p.Names, p.Labels, p.Atoms, edges, p.Initial, p.AbsentCost)
}
