package cert

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sabot/logic"
)

func TestCubesReadBack(t *testing.T) {
	if text := string(AppendCube(nil, []Literal{13, 1, -2})); text != "+-10+" {
		t.Errorf("got %s", text)
	}
	dice := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		var want, got []Literal
		last := Literal(0)
		for range dice.IntN(8) {
			last += Literal(1 + dice.IntN(2)*dice.IntN(300))
			want = append(want, last*Literal(2*dice.IntN(2)-1))
		}
		shuffled := slices.Clone(want)
		dice.Shuffle(len(want), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		cube := Cube(AppendCube(nil, shuffled))
		for edge, present := range cube.All() {
			if got = append(got, Literal(edge+1)); !present {
				got[len(got)-1] *= -1
			}
		}
		if !slices.Equal(got, want) || !cube.Within(int(last)) || cube.Within(int(last)-1) {
			t.Fatalf("%v became %s and %v", want, cube, got)
		}
	}
	for _, cube := range []Cube{"3", "+ +", "x", "18446744073709551616+", "9+++"} {
		if cube.Within(11) {
			t.Errorf("%s is accepted", cube)
		}
	}
}

func TestParseNamesTheCause(t *testing.T) {
	const head = `{"format":"sabot-certificate","version":`
	for text, want := range map[string]string{
		`digraph {}`:                               "not a certificate",
		`{"nodes":[],"edges":[]}`:                  "not a certificate",
		`[1]`:                                      "not a certificate",
		head + `2,"proofs":7}`:                     "version 2",
		head + `0}`:                                "no version",
		head + "1,\n" + `"proofs":[{"lemmas`:       "line 2, column 19: broken JSON",
		head + `1,"proofs":[{"uses":["a"]}]}`:      "/proofs/0/uses/0 cannot have this value",
		head + `1,"model":"a","model":"b"}`:        "duplicate",
		head + `1,"x":` + strings.Repeat("[", 1e6): "broken JSON",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: %v", text, err)
		}
	}
}

func TestTheDigestFollowsTheContent(t *testing.T) {
	digest := func(edit func(*logic.Parts)) string {
		p := logic.Parts{
			Names: []string{"a", "b"}, Atoms: map[string][]logic.State{"p": {0}},
			Edges: []logic.Edge{{From: 0, To: 1, Cost: 1}, {From: 1, To: 1, Cost: 1}, {From: 1, To: 0, Cost: 1}},
		}
		edit(&p)
		m, err := logic.NewModel(p)
		if err != nil {
			t.Fatal(err)
		}
		return Digest(m)
	}
	seen := map[string]bool{digest(func(*logic.Parts) {}): true}
	if !seen[digest(func(p *logic.Parts) { p.Initial = 1; slices.Reverse(p.Edges) })] {
		t.Error("the initial state or the order of the edges counts")
	}
	for i, edit := range []func(*logic.Parts){
		func(p *logic.Parts) { p.Names = []string{"ab", ""} },
		func(p *logic.Parts) { p.Atoms["p"] = []logic.State{1} },
		func(p *logic.Parts) { p.Atoms["q"] = nil },
		func(p *logic.Parts) { p.Edges[0].To = 0 },
		func(p *logic.Parts) { p.Edges[0].Cost = 2 },
		func(p *logic.Parts) { p.Edges[1].Absent = true },
		func(p *logic.Parts) { p.AbsentCost = 1 },
	} {
		if seen[digest(edit)] {
			t.Errorf("change %d goes unnoticed", i)
		}
		seen[digest(edit)] = true
	}
}
