package schedule

import (
	"math/rand/v2"
	"slices"
	"testing"

	"sabot/internal/work"
	"sabot/logic"
)

// randomGame draws a game whose arcs mostly lead onwards. The last node is an end, and for odd seeds all are.
func randomGame(seed uint64) Game {
	r := rand.New(rand.NewPCG(seed, 1))
	nodes := 4 + r.Int32N(12)
	g := Game{Budget: logic.Cost(2+r.IntN(3)) * logic.Unit, Acyclic: seed%4 == 0}
	for v := range nodes {
		g.Ends = append(g.Ends, v == nodes-1 || seed%2 == 1)
		for range 2 + r.IntN(3) {
			arc := Arc{From: v, To: max(0, v-1+r.Int32N(6)), Price: logic.Cost(1+r.IntN(3)) * logic.Unit}
			if arc.To >= nodes {
				arc.To = Lost
				arc.Price = min(arc.Price, g.Budget)
			}
			g.Arcs = append(g.Arcs, arc)
		}
	}
	return g
}

// A player plays a schedule's moves forwards, on every line of play.
type player struct {
	*Schedule
	t    *testing.T
	seen map[[2]uint64]bool
}

// play has the traveller come to a node with a set of arcs cut. With a limit, she must be at an end within it.
func (p player) play(v int32, cut uint64, limit int) {
	p.t.Helper()
	if v == Lost || !slices.Contains(p.Nodes(), v) {
		p.t.Fatalf("the traveller leaves the region for %d", v)
	}
	if limit == 0 {
		p.t.Fatalf("the traveller goes round a cycle through %d", v)
	}
	if limit < 0 && p.seen[[2]uint64{uint64(v), cut}] {
		return
	}
	p.seen[[2]uint64{uint64(v), cut}] = true
	var price logic.Cost
	for _, a := range p.Move(v) {
		price += p.Arcs[a].Price
		cut |= 1 << a
	}
	if price > p.Budget {
		p.t.Fatalf("the move at %d costs %v", v, price)
	}
	steps := 0
	for a, arc := range p.Arcs {
		if arc.From == v && cut>>a&1 == 0 {
			steps++
			p.play(arc.To, cut, limit-1)
		}
	}
	if steps == 0 && !p.Ends[v] {
		p.t.Fatalf("the traveller is stranded at %d", v)
	}
}

// playAll plays from each node of the region, with just its needs cut.
func playAll(t *testing.T, s *Schedule) {
	t.Helper()
	limit := -1
	if !s.Cyclic() {
		limit = len(s.Nodes())
	}
	p := player{s, t, map[[2]uint64]bool{}}
	for _, v := range s.Nodes() {
		var cut uint64
		for _, a := range s.Needs(v) {
			cut |= 1 << a
		}
		p.play(v, cut, limit)
	}
}

func TestEachNodeIsWonOnceItsNeedsAreCut(t *testing.T) {
	improved := 0
	for seed := range uint64(400) {
		s := New(randomGame(seed), work.New(t.Context()))
		s.Start(0, s.Choices.Clone())
		playAll(t, s)
		before := s.Shortfall()
		how := Annealing{Random: rand.New(rand.NewPCG(seed, 2)), Effort: 3000, Heat: 0.5}
		s.Anneal(how)
		playAll(t, s)
		if s.Shortfall() > before {
			t.Errorf("seed %d: annealing took the shortfall from %v to %v", seed, before, s.Shortfall())
		}
		if s.Shortfall() < before {
			improved++
		}
		s.Shake(how)
		playAll(t, s)
	}
	if improved < 40 {
		t.Errorf("annealing improved only %d schedules", improved)
	}
}

func TestADescentBringsTheTravellerToAnEnd(t *testing.T) {
	herded := 0
	for seed := uint64(2); seed < 800; seed += 4 {
		s := New(randomGame(seed), work.New(t.Context()))
		s.Start(0, s.Choices.Clone())
		if !s.Cyclic() {
			continue
		}
		herded++
		agenda := s.Descend()
		playAll(t, s)
		for _, v := range s.Nodes() {
			if slices.ContainsFunc(s.Needs(v), func(a int32) bool { return !slices.Contains(agenda, a) }) {
				t.Errorf("seed %d: the agenda %v lacks some of %v", seed, agenda, s.Needs(v))
			}
		}
	}
	if herded == 0 {
		t.Error("no region had a cycle")
	}
}
