package solver

import (
	"math/rand/v2"
	"slices"
	"testing"

	"sabot/qbf"
)

// A claimGame is a game in which the players claim cells in turn. A cell stays with the first to claim it. The
// existential player then wins if it can name a shape of which it has every cell.
type claimGame struct {
	rounds int
	shapes [4][]int
}

const (
	cellBits = 3
	numCells = 1 << cellBits
)

func randomClaimGame(seed uint64) claimGame {
	rng := rand.New(rand.NewPCG(seed, 5))
	g := claimGame{rounds: 5 + rng.IntN(2)}
	for i := range g.shapes {
		g.shapes[i] = rng.Perm(numCells)[:2+rng.IntN(4)/3]
	}
	return g
}

// firstWins plays the game out, given the sets of cells that the two players have.
func (g claimGame) firstWins(round int, owned [2]int) bool {
	if round == g.rounds {
		isMissing := func(cell int) bool { return owned[0]>>cell&1 == 0 }
		return slices.ContainsFunc(g.shapes[:], func(shape []int) bool { return !slices.ContainsFunc(shape, isMissing) })
	}
	player := round % 2
	for cell := range numCells {
		next := owned
		next[player] |= 1 << cell &^ owned[1-player]
		if g.firstWins(round+1, next) == (player == 0) {
			return player == 0
		}
	}
	return player != 0
}

// formula encodes the game with the history of one cell after a universal index, or else with that of every cell.
func (g claimGame) formula(hasIndex bool) *qbf.Formula {
	f := &qbf.Formula{Circuit: new(qbf.Circuit)}
	c := f.Circuit
	choose := func(q qbf.Quantifier, bits int) (lits []qbf.Lit) {
		for range bits {
			lits = append(lits, c.Input())
			f.Prefix.Bind(q, lits[len(lits)-1].Var())
		}
		return lits
	}
	number := func(n int) []qbf.Lit {
		return []qbf.Lit{qbf.Const(n&1 != 0), qbf.Const(n&2 != 0), qbf.Const(n&4 != 0)}
	}
	equal := func(a, b []qbf.Lit) qbf.Lit {
		same := qbf.True
		for i := range a {
			same = c.And(same, c.Iff(a[i], b[i]))
		}
		return same
	}
	var moves, cells [][]qbf.Lit
	for round := range g.rounds {
		moves = append(moves, choose(qbf.Exists.DualIf(round%2 == 1), cellBits))
	}
	named := choose(qbf.Exists, 2)
	for cell := range numCells {
		cells = append(cells, number(cell))
	}
	if hasIndex {
		cells = [][]qbf.Lit{choose(qbf.Forall, cellBits)}
	}
	var rules []qbf.Lit
	for _, cell := range cells {
		var owned [2]qbf.Lit
		for round, move := range moves {
			player := round % 2
			next := choose(qbf.Exists, 1)[0]
			rules = append(rules, c.Iff(next, c.Or(owned[player], c.And(equal(move, cell), owned[1-player].Not()))))
			owned[player] = next
		}
		for i, shape := range g.shapes {
			for _, needed := range shape {
				rules = append(rules, c.Implies(c.And(equal(named, number(i)), equal(cell, number(needed))), owned[0]))
			}
		}
	}
	f.Output = c.And(rules...)
	return f
}

// These games are long enough for positions to recur, and come with an index and with one that is expanded.
func TestDiagramsAgainstMinimax(t *testing.T) {
	verdicts := map[Verdict]int{}
	for seed := range *cases / 30 {
		game := randomClaimGame(seed)
		f := game.formula(seed%2 == 0)
		want := game.firstWins(0, [2]int{})
		if seed%3 == 0 {
			f = f.Not()
			want = !want
		}
		o := options(seed)
		o.Method = Diagrams
		got := Solve(t.Context(), f, o)
		if got.Verdict == Unknown || (got.Verdict == True) != want {
			t.Fatalf("seed %d: %v, want %v", seed, got.Verdict, want)
		}
		if o.Strategy {
			checkStrategy(t, "diagrams", seed, f, got)
		}
		verdicts[got.Verdict]++
	}
	if verdicts[True] == 0 || verdicts[False] == 0 {
		t.Errorf("the verdicts are %v", verdicts)
	}
}

// Expansion may have the verdict first, and leaves the strategy to the other methods.
func TestOnlyTheFirstDiagramsProve(t *testing.T) {
	f := randomClaimGame(0).formula(true)
	alone(t, 0, nil, func(turn *turn) answer {
		turn.wantsStrategy = true
		turn.unproved.Store(&answer{})
		if playDiagrams(turn, newProblem(f)).rules == nil {
			t.Error("the first diagrams have no proof")
		}
		if playDiagrams(turn, newProblem(f)).isKnown() {
			t.Error("the second diagrams have an answer")
		}
		return answer{}
	})
}

func TestRolesOfAnIndexAndOfItsExpansion(t *testing.T) {
	game := randomClaimGame(0)
	game.rounds = 6
	moves := game.rounds*cellBits + 2
	for hasIndex, index := range map[bool]int{true: cellBits, false: 0} {
		alone(t, 0, nil, func(turn *turn) answer {
			c := &compilation{turn: turn, f: compact(newProblem(game.formula(hasIndex)))}
			r := castRoles(c.f.Prefix, c.conjuncts())
			if r.moves != moves || len(r.index) != index {
				t.Errorf("%d moves and an index of %d, want %d and %d", r.moves, len(r.index), moves, index)
			}
			return answer{}
		})
	}
}

func TestPositionTableAgainstAMap(t *testing.T) {
	const most = 700
	rng := rand.New(rand.NewPCG(1, 6))
	table := positionTable{maxWords: (most - 1) * (3 + slotWords)}
	known := map[[3]nodeID]bool{}
	for range 20_000 {
		p := [3]nodeID{nodeID(rng.IntN(12)), nodeID(rng.IntN(12)), nodeID(rng.IntN(12))}
		got, ok := table.get(p[:])
		want, isKnown := known[p]
		if ok != isKnown || got != want {
			t.Fatalf("%v: got %v, %v, want %v, %v", p, got, ok, want, isKnown)
		}
		if ok {
			continue
		}
		if len(known) == most {
			clear(known)
		}
		known[p] = rng.IntN(2) == 0
		table.put(p[:], known[p])
	}
}
