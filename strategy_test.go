package sabot_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sabot"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/explicit"
	"sabot/logic/generate"
	"sabot/logic/modelio"
	"sabot/logic/strategy"
)

// An opposition tries every move, step and challenge against a strategy. The explicit engine confirms at each position
// that the winner's claim is true, and a winner who must make progress may never come back to a position.
type opposition struct {
	*testing.T
	name     string
	model    *logic.Model
	engine   *explicit.Engine
	formulas map[string]*logic.Formula
	open     map[string]bool // positions seen, and whether they are on the current line
	moves    map[string][]strategy.Move
}

func newOpposition(t *testing.T, name string, m *logic.Model) *opposition {
	return &opposition{
		T:        t,
		name:     name,
		model:    m,
		engine:   explicit.New(m),
		formulas: map[string]*logic.Formula{},
		open:     map[string]bool{},
		moves:    map[string][]strategy.Move{},
	}
}

func changesOf(p strategy.Play) []logic.Switch {
	changes := p.Position().Changes
	return slices.Sorted(slices.Values(slices.Concat(changes.Cut, changes.Add)))
}

// legalMoves returns all that the players on one side may do.
func (o *opposition) legalMoves(p strategy.Play, side logic.Side) []strategy.Move {
	type spent struct {
		strategy.Move
		demon, angel logic.Cost
	}
	f := p.Goal().Formula
	arena := o.model.Arena()
	changed := changesOf(p)
	budget := func(player logic.Player, left logic.Cost) logic.Cost {
		switch {
		case player.Side != side:
			return 0
		case player.HasTotal:
			return min(player.Budget, player.Total, left)
		}
		return player.Budget
	}
	demon := budget(f.Quantifier.Demon, p.TotalsLeft().Demon)
	angel := budget(f.Quantifier.Angel, p.TotalsLeft().Angel)
	key := fmt.Sprint(demon, angel, changed, f.Op, f.Quantifier.Obstruct, p.Position().State)
	if o.moves[key] != nil {
		return o.moves[key]
	}
	moves := []spent{{}}
	for _, x := range allSwitches(o.model) {
		for _, m := range moves {
			if isOn(o.model, changed, x) {
				m.Cut = append(slices.Clip(m.Cut), x)
				m.demon = m.demon.Plus(arena.CutCost(x))
			} else {
				m.Add = append(slices.Clip(m.Add), x)
				m.angel = m.angel.Plus(arena.AddCost(x))
			}
			if m.demon > demon || m.angel > angel {
				continue
			}
			stranded := deadEnds(o.model, toggled(changed, m.Cut))
			strandsHer := slices.Contains(stranded, p.Position().State)
			if f.Op == logic.Now || stranded == nil || f.Quantifier.Obstruct && !strandsHer {
				moves = append(moves, m)
			}
		}
	}
	for _, m := range moves {
		o.moves[key] = append(o.moves[key], m.Move)
	}
	return o.moves[key]
}

func toggled(changed, switches []logic.Switch) []logic.Switch {
	out := slices.Clone(changed)
	for _, x := range switches {
		i := slices.Index(out, x)
		if i >= 0 {
			out = slices.Delete(out, i, i+1)
		} else {
			out = append(out, x)
		}
	}
	return out
}

func sameSwitches(a, b []logic.Switch) bool { return len(toggled(a, b)) == 0 }

func sameMove(a, b strategy.Move) bool {
	return sameSwitches(a.Cut, b.Cut) && sameSwitches(a.Add, b.Add)
}

// checkRound checks a round against the rules.
func (o *opposition) checkRound(p, next strategy.Play, r strategy.Round) {
	for side, move := range map[logic.Side]strategy.Move{logic.Team: r.Move, logic.Opponent: r.Reply} {
		isMade := func(m strategy.Move) bool { return sameMove(m, move) }
		if !move.Empty() && !slices.ContainsFunc(o.legalMoves(p, side), isMade) {
			o.Fatalf("%s: %v is illegal at %v", o.name, move, p.Position())
		}
	}
	f := p.Goal().Formula
	arena := o.model.Arena()
	left := p.TotalsLeft()
	for _, x := range r.Changes().Cut {
		left.Demon -= arena.CutCost(x)
	}
	for _, x := range r.Changes().Add {
		left.Angel -= arena.AddCost(x)
	}
	got := next.TotalsLeft()
	if got.Demon != logic.Inf && got.Demon != left.Demon || got.Angel != logic.Inf && got.Angel != left.Angel {
		o.Fatalf("%s: %v leaves %v of %v", o.name, r, got, p.TotalsLeft())
	}
	after := toggled(changesOf(p), slices.Concat(r.Changes().Cut, r.Changes().Add))
	step := hasEdge(o.model, after, logic.Pair{From: p.Position().State, To: r.To})
	switch {
	case f.Quantifier.Obstruct:
		after = changesOf(p)
	case f.Op == logic.Now:
		step = r.To == p.Position().State
		for _, s := range deadEnds(o.model, after) {
			after = append(after, arena.LoopArc(s).Own)
		}
	}
	if !step || next.Position().State != r.To || !sameSwitches(after, changesOf(next)) {
		o.Fatalf("%s: %v does not lead from %v to %v", o.name, r, p.Position(), next.Position())
	}
}

func (o *opposition) confirm(p strategy.Play, f *logic.Formula, want bool) {
	text := f.String()
	if o.formulas[text] == nil {
		o.formulas[text] = f
	}
	holds, err := o.engine.EvalAfter(o.Context(), o.formulas[text], changesOf(p))
	if err != nil || holds[p.Position().State] != want {
		o.Fatalf("%s: %v is not %v at %v: %v", o.name, f, want, p.Position(), err)
	}
}

// remainder returns what is still to be played of the operator.
func remainder(p strategy.Play) *logic.Formula {
	rounds, _ := p.RoundsLeft()
	return withLeft(withBound(p.Goal().Formula, int64(rounds)), p.TotalsLeft().Demon, p.TotalsLeft().Angel)
}

func (o *opposition) explore(p strategy.Play) {
	goal := p.Goal()
	left, _ := p.RoundsLeft()
	key := fmt.Sprint(goal.Formula, goal.Holds, p.Ending(), left, p.TotalsLeft(), p.Position().State, changesOf(p))
	onLine, seen := o.open[key]
	if seen {
		if onLine && !goal.Lasting {
			o.Fatalf("%s: %v goes round in circles at %v", o.name, goal.Formula, p.Position())
		}
		return
	}
	o.open[key] = true
	defer func() { o.open[key] = false }()
	switch {
	case goal.Formula == nil: // at the start, which claims nothing of its own
	case p.Ending() == strategy.Stepped:
		o.confirm(p, goal.Formula.Left, goal.Holds)
	case o.model.Gates() != nil:
		o.confirm(p, goal.Formula, goal.Holds)
	case p.Ending() != strategy.Playing:
		o.confirm(p, withBound(goal.Formula, 0), goal.Holds)
		fallthrough
	default:
		o.confirm(p, remainder(p), goal.Holds)
	}
	for i := range p.Claims() {
		o.explore(p.Challenge(i))
	}
	if p.Ending() == strategy.Playing {
		o.playRounds(p)
	}
}

func (o *opposition) playRounds(p strategy.Play) {
	follow := func(next strategy.Play, r strategy.Round, err error) {
		if err != nil {
			o.Fatalf("%s: at %v of %v: %v", o.name, p.Position(), p.Goal().Formula, err)
		}
		o.checkRound(p, next, r)
		o.explore(next)
	}
	next, r := p.Resist()
	follow(next, r, nil)
	if !p.Goal().TeamWins {
		for _, move := range o.legalMoves(p, logic.Team) {
			follow(p.Attempt(move))
		}
		return
	}
	for _, reply := range o.legalMoves(p, logic.Opponent) {
		if p.Goal().Formula.Op == logic.Now {
			follow(p.Reply(reply, logic.NoState))
			continue
		}
		move := p.Move()
		after := toggled(changesOf(p), slices.Concat(move.Cut, move.Add, reply.Cut, reply.Add))
		for to := range logic.State(o.model.NumStates()) {
			next, r, err := p.Reply(reply, to)
			if hasEdge(o.model, after, logic.Pair{From: p.Position().State, To: to}) {
				follow(next, r, err)
			} else if err == nil {
				o.Fatalf("%s: the step to %d is allowed at %v", o.name, to, p.Position())
			}
		}
	}
}

func oppose(t *testing.T, name string, m *logic.Model, proof *cert.Proof) {
	o := newOpposition(t, name, m)
	for _, claim := range proof.Claims {
		state, _ := m.Lookup(claim.State)
		s, err := strategy.New(m, proof, state)
		if err != nil {
			t.Fatal(err)
		}
		o.explore(s.Start())
		line, err := s.Line(t.Context())
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		s.Plans(line)
	}
}

func TestStrategiesNeverLose(t *testing.T) {
	for seed := range seeds(1) {
		m, f := tinyGame(t, seed)
		for _, proof := range certified(t, m, f, true).Certificate.Proofs {
			oppose(t, fmt.Sprint("seed ", seed, ", ", f), m, proof)
		}
	}
	for _, f := range fixtures(t) {
		c, err := cert.Parse(string(f.certificate))
		if err != nil {
			t.Fatal(err)
		}
		oppose(t, f.name, f.model, c.Proofs[0])
	}
}

// A proof answers only the moves that cut interchangeable edges in their order, and its strategy must answer all.
func TestInterchangeableEdgesMayBeCutInAnyOrder(t *testing.T) {
	for seed := range seeds(12) {
		m, f := gameWithManyTargets(t, seed)
		for _, proof := range certified(t, m, f, true).Certificate.Proofs {
			oppose(t, fmt.Sprint("seed ", seed, ", ", f), m, proof)
		}
	}
}

// Without a Play to remember anything, the move for each position and the move that the plan prescribes there must
// both keep the win, whatever the opposition does.
func TestMovesAndPlansKeepTheWin(t *testing.T) {
	tried := 0
	for seed := range seeds(1) {
		seed *= 3
		m, f := tinyGame(t, seed)
		hasTotal := f.Quantifier.Demon.HasTotal || f.Quantifier.Angel.HasTotal
		isLongGame := f.Op > logic.Next && !f.Bounded && !f.Quantifier.Dual && !f.Quantifier.Obstruct
		if !isLongGame || hasTotal || m.Gates() != nil || m.Initial() == logic.NoState {
			continue
		}
		result := certified(t, m, f, false)
		s, err := result.Strategy()
		if err != nil {
			t.Fatal(err)
		}
		if !s.Holds() {
			continue
		}
		o := newOpposition(t, fmt.Sprint("seed ", seed, ", ", f), m)
		o.followPlan(s, s.Plans(nil), s.Start().Challenge(0))
		tried++
	}
	if tried < *proofCases/15 {
		t.Errorf("only %d games were won", tried)
	}
}

func (o *opposition) followPlan(s *sabot.Strategy, plans []strategy.Plan, p strategy.Play) {
	position := p.Position()
	key := fmt.Sprint(position.State, changesOf(p))
	if o.open[key] || p.Ending() != strategy.Playing {
		return
	}
	o.open[key] = true
	move, err := s.Move(position)
	planned := o.planned(plans, p)
	if err != nil || !sameMove(move, planned) {
		o.Fatalf("%s: at %v the move is %v, %v, and the plan says %v\n%+v", o.name, position, move, err, planned, plans)
	}
	p, _ = s.At(position)
	for _, reply := range o.legalMoves(p, logic.Opponent) {
		for to := range logic.State(o.model.NumStates()) {
			next, _, err := p.Reply(reply, to)
			if err == nil {
				o.confirm(next, p.Goal().Formula, true)
				o.followPlan(s, plans, next)
			}
		}
	}
}

func (o *opposition) planned(plans []strategy.Plan, p strategy.Play) (move strategy.Move) {
	present := func(x logic.Switch) bool { return isOn(o.model, changesOf(p), x) }
	absent := func(x logic.Switch) bool { return !present(x) }
	for _, plan := range plans {
		for _, r := range plan.Rules {
			if plan.Formula.String() != p.Goal().Formula.String() || r.State != p.Position().State ||
				slices.ContainsFunc(r.Present, absent) || slices.ContainsFunc(r.Absent, present) {
				continue
			}
			move.Cut = slices.DeleteFunc(slices.Clone(r.Move.Cut), absent)
			move.Add = slices.DeleteFunc(slices.Clone(r.Move.Add), present)
			i := slices.IndexFunc(r.Spare, present)
			if move.Empty() && i >= 0 {
				move.Cut = r.Spare[i : i+1]
			}
			return move
		}
	}
	return move
}

func TestPositionsOffTheStrategy(t *testing.T) {
	m, f := tinyGame(t, 2)
	s, err := certified(t, m, f, false).Strategy()
	if err != nil {
		t.Fatal(err)
	}
	trap := logic.State(m.NumStates() - 1)
	for _, position := range []strategy.Position{
		{State: trap}, {State: -1}, {Changes: strategy.Move{Cut: []logic.Switch{0}}},
	} {
		if _, err := s.Move(position); !errors.Is(err, strategy.ErrOffStrategy) {
			t.Errorf("%v: %v", position, err)
		}
	}
}

func TestAnAngelWhoAffordsEveryPairGoesStraightToTheViolation(t *testing.T) {
	m, err := modelio.Read(strings.NewReader(`digraph { initial=a; absent_cost=1; x [atoms=bad]
		a -> b -> c -> d -> x; {a b c d} -> a }`), modelio.DOT, modelio.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s, err := certified(t, m, logic.MustParse("<demon 1 vs angel 1> G !bad"), false).Strategy()
	if err != nil {
		t.Fatal(err)
	}
	line, err := s.Line(t.Context())
	if err != nil || len(line) != 1 || len(line[0].Rounds) != 1 {
		t.Errorf("the line of play is %+v, %v; want one round", line, err)
	}
}

// BenchmarkExplain sums up strategies whose one lemma covers most of a large model.
func BenchmarkExplain(b *testing.B) {
	families := generate.Families()
	network := families[slices.IndexFunc(families, func(f generate.Family) bool { return f.Name == "network" })]
	for _, size := range []int{10_000, 100_000} {
		game, err := network.Game(size, 1)
		if err != nil {
			b.Fatal(err)
		}
		for _, formula := range []string{"<demon 5> G !bad", "<demon 9> F bad"} {
			result, err := sabot.Check(b.Context(), game.Model, formula, sabot.Options{Certify: true})
			if err != nil {
				b.Fatal(err)
			}
			b.Run(fmt.Sprint(size, "/", formula), func(b *testing.B) {
				for b.Loop() {
					s, err := result.Strategy()
					if err != nil {
						b.Fatal(err)
					}
					line, _ := s.Line(b.Context())
					s.Plans(line)
				}
			})
		}
	}
}
