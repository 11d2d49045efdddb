package solver

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"sabot/qbf"
)

// A twin keeps the formula of an Incremental in plain lists, to decide it by trying all values.
type twin struct {
	*Incremental
	blocks  []twinBlock
	lits    []qbf.Lit // all variables and gates
	clauses []qbf.Lit
}

type twinBlock struct {
	Block
	quantifier qbf.Quantifier
	vars       []qbf.Lit
}

func (w *twin) someLits(r *rand.Rand, n int) (lits []qbf.Lit) {
	for range n {
		lits = append(lits, w.lits[r.IntN(len(w.lits))].NotIf(r.IntN(2) == 0))
	}
	return lits
}

// extend adds a block, a variable, a gate or a clause.
func (w *twin) extend(r *rand.Rand) {
	q := qbf.Quantifier(r.IntN(2))
	variables := w.Circuit.Len() - w.Circuit.NumGates()
	switch kind := r.IntN(10); {
	case len(w.blocks) == 0 || kind == 0:
		w.place(twinBlock{Block: w.Outer(q), quantifier: q}, 0)
	case kind == 1:
		w.place(twinBlock{Block: w.Inner(q), quantifier: q}, len(w.blocks))
	case len(w.lits) == 0 || kind < 6 && variables <= 9:
		b := &w.blocks[r.IntN(len(w.blocks))]
		b.vars = append(b.vars, b.Var())
		w.lits = append(w.lits, b.vars[len(b.vars)-1])
	case kind < 8:
		lits := w.someLits(r, 3)
		w.lits = append(w.lits, w.Circuit.Ite(lits[0], lits[1], lits[2]))
	default:
		clause := w.someLits(r, 2+r.IntN(3))
		w.Add(clause...)
		w.clauses = append(w.clauses, w.Circuit.Or(clause...))
	}
}

// place puts a block at one end of the prefix. One with the same quantifier as its neighbour must be that very block.
func (w *twin) place(b twinBlock, at int) {
	neighbour := min(at, len(w.blocks)-1)
	if neighbour < 0 || w.blocks[neighbour].quantifier != b.quantifier {
		w.blocks = slices.Insert(w.blocks, at, b)
	} else if w.blocks[neighbour].Block != b.Block {
		panic("two neighbouring blocks have the same quantifier")
	}
}

// isTrue decides the formula with some literals fixed.
func (w *twin) isTrue(fixed []qbf.Lit) bool {
	matrix := w.Circuit.And(w.clauses...)
	var order []qbf.Lit
	isUniversal := map[qbf.Lit]bool{}
	for _, b := range w.blocks {
		for _, l := range b.vars {
			isUniversal[l] = b.quantifier == qbf.Forall
			if !slices.Contains(fixed, l) && !slices.Contains(fixed, l.Not()) {
				order = append(order, l)
			}
		}
	}
	var from func(chosen, rest []qbf.Lit) bool
	from = func(chosen, rest []qbf.Lit) bool {
		if len(rest) == 0 {
			values := w.Circuit.Eval(func(v qbf.Var) bool { return slices.Contains(chosen, v.Lit()) })
			return matrix.Map(values) == qbf.True
		}
		first := from(chosen, rest[1:])
		if first != isUniversal[rest[0]] {
			return first
		}
		return from(append(slices.Clip(chosen), rest[0]), rest[1:])
	}
	return from(fixed, order)
}

func (w *twin) check(t *testing.T, r *rand.Rand, seed uint64) {
	outermost := w.blocks[0]
	var assumptions []qbf.Lit
	for _, l := range outermost.vars {
		if r.IntN(3) > 0 {
			assumptions = append(assumptions, l.NotIf(r.IntN(2) == 0))
		}
	}
	verdict, err := w.Solve(t.Context(), assumptions...)
	want := w.isTrue(assumptions)
	if err != nil || verdict == Unknown || (verdict == True) != want {
		t.Fatalf("seed %d: got %v, %v; want %v", seed, verdict, err, want)
	}
	for _, l := range w.Core() {
		if !slices.Contains(assumptions, l) {
			t.Fatalf("seed %d: %d is in the core, and was not assumed", seed, l.Int())
		}
	}
	others := slices.Clone(assumptions)
	for i, l := range others {
		others[i] = l.NotIf(!slices.Contains(w.Core(), l) && r.IntN(3) > 0)
	}
	if w.isTrue(others) != want {
		t.Fatalf("seed %d: the core %v is not enough", seed, w.Core())
	}
	var move []qbf.Lit
	for _, l := range outermost.vars {
		value, ok := w.Value(l)
		if ok != (want == (outermost.quantifier == qbf.Exists)) {
			t.Fatalf("seed %d: a move is given for the loser, or none for the winner", seed)
		}
		if ok {
			move = append(move, l.NotIf(!value))
		}
	}
	breaksAnAssumption := func(l qbf.Lit) bool { return slices.Contains(assumptions, l.Not()) }
	if move != nil && (w.isTrue(move) != want || slices.ContainsFunc(move, breaksAnAssumption)) {
		t.Fatalf("seed %d: the move %v does not win under the assumptions", seed, move)
	}
	for _, inner := range w.blocks[1:] {
		for _, l := range inner.vars {
			if _, ok := w.Value(l); ok {
				t.Fatalf("seed %d: a variable of an inner block has a value", seed)
			}
		}
	}
}

func TestIncrementalMatchesSolvingFromScratch(t *testing.T) {
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 0))
		w := &twin{Incremental: NewIncremental()}
		for range 50 {
			w.extend(r)
			if r.IntN(3) == 0 {
				w.check(t, r, seed)
			}
		}
	}
}

// parityGame adds "for all x there is y with the same parity", in which every x has to be met once.
func parityGame(s *Incremental, size int) {
	differs := qbf.False
	for _, q := range []qbf.Quantifier{qbf.Forall, qbf.Exists} {
		b := s.Inner(q)
		for range size {
			differs = s.Circuit.Xor(differs, b.Var())
		}
	}
	s.Add(differs.Not())
}

func TestWhatWasLearntSurvivesARoundInFront(t *testing.T) {
	s := NewIncremental()
	s.Inner(qbf.Exists)
	parityGame(s, 6)
	work := func() int64 {
		if verdict, err := s.Solve(t.Context()); verdict != True || err != nil {
			t.Fatal(verdict, err)
		}
		return s.a.turn.meter.Spent()
	}
	first := work()
	s.Add(s.Outer(qbf.Exists).Var())
	if again := work(); again > first/2 {
		t.Errorf("the second run took %d steps, and the first %d", again, first)
	}
}

func TestIncrementalRefusesBadAssumptions(t *testing.T) {
	s := NewIncremental()
	x := s.Inner(qbf.Exists).Var()
	y := s.Inner(qbf.Forall).Var()
	gate := s.Circuit.And(x, s.Outer(qbf.Exists).Var())
	for _, assumptions := range [][]qbf.Lit{{y}, {gate}, {qbf.True}, {x, x.Not()}, {qbf.Var(99).Lit()}} {
		if verdict, err := s.Solve(t.Context(), assumptions...); verdict != Unknown || err == nil {
			t.Errorf("%v gave %v, %v", assumptions, verdict, err)
		}
	}
}

func TestIncrementalGoesOnAfterItWasStopped(t *testing.T) {
	s := NewIncremental()
	parityGame(s, 4)
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	if verdict, _ := s.Solve(stopped); verdict != Unknown {
		t.Errorf("got %v under a context that has ended", verdict)
	}
	if verdict, _ := s.Solve(t.Context()); verdict != True {
		t.Errorf("got %v", verdict)
	}
}
