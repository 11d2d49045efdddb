package plan_test

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"sabot/encode/plan"
	"sabot/logic"
	"sabot/logic/cert"
)

// A terrain has links or edges on offer, and some that are there already.
type terrain struct {
	logic.Parts
	distance [][]logic.Cost
}

const unreachable = logic.Cost(1) << 55

// newTerrain returns a cube of so many dimensions. Its costs are nearly equal, which leaves the relaxation a gap.
func newTerrain(rng *rand.Rand, dimensions int, directed bool) *terrain {
	n := 1 << dimensions
	g := &terrain{Parts: logic.Parts{Undirected: !directed, AbsentCost: logic.Inf, Atoms: map[string][]logic.State{}}}
	for range n {
		g.distance = append(g.distance, slices.Repeat([]logic.Cost{unreachable}, n))
	}
	least := [...]int{1, 20, 1e6}[rng.IntN(3)]
	for s := range logic.State(n) {
		g.Names = append(g.Names, fmt.Sprint("s", s))
		g.Edges = append(g.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
		g.distance[s][s] = 0
		for d := range dimensions {
			to := s ^ 1<<d
			if (directed || s < to) && rng.IntN(12) > 0 {
				cost := logic.Cost(least+rng.IntN(5)) * logic.Unit
				g.add(logic.Edge{From: s, To: to, Cost: cost, Absent: rng.IntN(30) > 0})
			}
		}
	}
	for via := range n {
		for s := range n {
			for t := range n {
				g.distance[s][t] = min(g.distance[s][t], g.distance[s][via]+g.distance[via][t])
			}
		}
	}
	return g
}

func (g *terrain) add(e logic.Edge) {
	g.distance[e.From][e.To] = 0
	if e.Absent {
		g.distance[e.From][e.To] = e.Cost
	}
	if g.Undirected {
		g.AddLink(e)
		g.distance[e.To][e.From] = g.distance[e.From][e.To]
	} else {
		g.Edges = append(g.Edges, e)
	}
}

// cheapestTree joins some state of each group to one of the ends, by the method of Dreyfus and Wagner.
func (g *terrain) cheapestTree(groups [][]logic.State, ends []logic.State) logic.Cost {
	n := len(g.Names)
	trees := make([][]logic.Cost, 1<<len(groups)) // by set of groups, and the state where their paths meet
	forests := make([]logic.Cost, len(trees))
	for set := 1; set < len(trees); set++ {
		meeting := slices.Repeat([]logic.Cost{unreachable}, n)
		if set&(set-1) == 0 {
			for _, s := range groups[bits.TrailingZeros(uint(set))] {
				meeting[s] = 0
			}
		}
		forests[set] = unreachable
		for part := (set - 1) & set; part > 0; part = (part - 1) & set {
			forests[set] = min(forests[set], forests[part]+forests[set^part])
			for s := range n {
				meeting[s] = min(meeting[s], trees[part][s]+trees[set^part][s])
			}
		}
		trees[set] = slices.Clone(meeting)
		for s := range n {
			for t := range n {
				trees[set][t] = min(trees[set][t], meeting[s]+g.distance[s][t])
			}
		}
		for _, end := range ends {
			forests[set] = min(forests[set], trees[set][end])
		}
	}
	return forests[len(forests)-1]
}

func TestSteinerTreesMatchDynamicProgramming(t *testing.T) {
	kinds := map[cert.RowKind]int{}
	for seed := *firstSeed; seed < *firstSeed+9**seeds; seed++ {
		rng := rand.New(rand.NewPCG(seed, 7))
		g := newTerrain(rng, 5, seed%3 == 0)
		var sites []logic.State // no two are neighbours
		for _, s := range rng.Perm(len(g.Names) >> rng.IntN(2)) {
			if bits.OnesCount(uint(s))%2 == 0 {
				sites = append(sites, logic.State(s))
			}
		}
		sites = sites[:min(2+rng.IntN(12), 8)]
		ends, starts := sites[:1], sites[1:]
		formula := "everywhere (start -> EF end)"
		if seed%5 == 0 {
			formula = "everywhere (start -> EF<=31 end)" // no path is longer
		}
		if seed%4 == 1 && len(sites) > 2 {
			ends, starts = sites[:2], sites[2:]
		}
		groups := slices.Collect(slices.Chunk(starts, 1))
		g.Atoms["start"] = slices.Sorted(slices.Values(starts))
		g.Atoms["end"] = slices.Sorted(slices.Values(ends))
		if g.Undirected && seed%4 == 2 {
			formula = "connected (start | end)"
		}
		if g.Undirected && seed%4 == 3 {
			groups = slices.Collect(slices.Chunk(starts[:min(len(starts), 4)], 2))
			formula = "true"
			for _, group := range groups {
				formula += fmt.Sprintf(" & EF (@s%d | @s%d)", group[0], group[len(group)-1])
			}
		}
		want := g.cheapestTree(groups, ends)
		if want == 0 || want >= unreachable {
			continue
		}
		m := build(t, g.Parts)
		f := parse(t, "<angel ?> now ("+formula+")")
		checkProofs(t, m, f, ends[:1], func(f *logic.Formula, _ logic.State, v logic.Verdict) {
			if v != logic.VerdictOf(f.Quantifier.Angel.Budget >= want) {
				t.Errorf("seed %d: %v is %v, but the cheapest tree costs %v", seed, f, v, want)
			}
		})
		for _, budget := range [...]logic.Cost{want - 1, want} {
			checkProofs(t, m, logic.WithBudget(f, budget), ends[:1], func(f *logic.Formula, _ logic.State, v logic.Verdict) {
				if v != logic.VerdictOf(budget == want) {
					t.Errorf("seed %d: %v is %v, but the cheapest tree costs %v", seed, f, v, want)
				}
			})
		}
		for _, lemma := range plan.Solve(t.Context(), m, f, ends[:1], true).Proof(want-1, ends[:1]).Lemmas {
			for _, row := range lemma.Refutation.Rows {
				kinds[row.Kind]++
			}
		}
	}
	for _, kind := range [...]cert.RowKind{cert.CutRow, cert.DistanceRow, cert.OnwardRow} {
		if kinds[kind] == 0 {
			t.Errorf("no proof has a row of the kind %q", kind)
		}
	}
}

// roughTerrain returns a cube with all that a span leaves out or has to tell apart: parallel links, shared switches,
// removable states, unlisted pairs, and costs from tiny to huge.
func roughTerrain(rng *rand.Rand) logic.Parts {
	dimensions := 3 + rng.IntN(2)
	n := 1 << dimensions
	parts := logic.Parts{Undirected: rng.IntN(3) > 0, AbsentCost: logic.Inf, Atoms: map[string][]logic.State{}}
	least := [...]logic.Cost{7, logic.Unit, 20 * logic.Unit, 1e13}[rng.IntN(4)]
	grain := [...]logic.Cost{1, 1 + least/8}[rng.IntN(2)]
	price := func() logic.Cost { return least + grain*logic.Cost(rng.IntN(5)) }
	parts.Switches = []logic.NamedSwitch{{Name: "duct", Cost: price()}}
	if rng.IntN(8) == 0 && dimensions == 3 {
		parts.AbsentCost = 3 * least
	}
	removable := rng.IntN(4) == 0
	for s := range logic.State(n) {
		parts.Names = append(parts.Names, fmt.Sprint("s", s))
		parts.Edges = append(parts.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
		if removable {
			parts.RemovalCosts = append(parts.RemovalCosts, price())
		}
		for d := range dimensions {
			to := s ^ 1<<d
			if parts.Undirected && s > to {
				continue
			}
			for range [...]int{0, 1, 1, 1, 1, 1, 1, 2}[rng.IntN(8)] {
				parts.Needs = append(parts.Needs, make([]int32, rng.IntN(8)/7))
				e := logic.Edge{From: s, To: to, Cost: price(), Absent: rng.IntN(10) > 0, ID: int32(len(parts.Needs))}
				if parts.Undirected {
					parts.AddLink(e)
				} else {
					parts.Edges = append(parts.Edges, e)
				}
			}
		}
	}
	order := rng.Perm(n)
	for i, atom := range [...]string{"end", "bad", "z", "start", "start", "start", "start"} {
		parts.Atoms[atom] = append(parts.Atoms[atom], logic.State(order[i]))
	}
	slices.Sort(parts.Atoms["start"])
	return parts
}

// The verifier is the second opinion, where a span is only a part of the question and its trees may be rejected.
func TestSpansWithinLargerOperandsAreProved(t *testing.T) {
	operands := []string{
		"everywhere (start -> EF end)",
		"everywhere (start -> E(!bad U end))",
		"everywhere (start -> E(!EX bad U end))",
		"everywhere (start -> EF<=3 end)",
		"everywhere (start -> E(!EX bad U<=4 (end | EX z)))",
		"everywhere (start -> EF (end & EF z))",
		"everywhere (start -> EF (end | EX z))",
		"everywhere (start -> (removed | EF end))",
		"everywhere ((start | z & EF bad) -> EF end)",
		"connected (start | end)",
		"connected (start | end & EF z)",
		"EF end",
	}
	others := []string{"true", "true", "AG !bad", "(EF z | EF bad)", "[demon 1] now EF z"}
	taken := uint64(0)
	cases := 30 * *seeds
	for seed := *firstSeed; seed < *firstSeed+cases; seed++ {
		rng := rand.New(rand.NewPCG(seed, 8))
		m := build(t, roughTerrain(rng))
		round := [...]string{"now", "now", "now", "X"}[rng.IntN(4)]
		operand := operands[seed%uint64(len(operands))]
		f := parse(t, fmt.Sprintf("<angel ?> %s (%s & %s)", round, operand, others[rng.IntN(len(others))]))
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			if checkProofs(t, m, f, []logic.State{0, 3}, func(*logic.Formula, logic.State, logic.Verdict) {}) {
				taken++
			}
		})
	}
	if 2*taken < cases {
		t.Errorf("only %d of %d questions were taken", taken, cases)
	}
}
