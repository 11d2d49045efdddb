package regions

import (
	"cmp"
	"math"
	"slices"

	"sabot/encode/rounds/internal/schedule"
	"sabot/internal/collect"
	"sabot/internal/game/lemma"
	"sabot/internal/game/position"
	"sabot/logic"
	"sabot/logic/cert"
)

// A Schedule is a schedule for the states of a preparation, and turns it into picks and lemmas.
type Schedule struct {
	*schedule.Schedule
	p    *Preparation
	arcs []position.Arc // parallel to the game's
	cuts []position.Lit // likewise
}

// maxScheduled bounds the nodes times the arcs of a schedule, which has two bits for each pair.
const maxScheduled = 1 << 27

// Schedule returns a schedule with all the preparation's states open. It returns nil if they are too many, or if its
// game would leave out totals or unlisted pairs.
func (p *Preparation) Schedule() *Schedule {
	if p.HasTotals() || p.board.HasUnlisted() {
		return nil
	}
	s := &Schedule{p: p}
	game := schedule.Game{Budget: p.Team.Budget[position.Demon]}
	for i, n := range p.annealer.nodes {
		game.Ends = append(game.Ends, !n.needsDown)
		for _, out := range slices.SortedStableFunc(slices.Values(n.out), p.compareExits) {
			cut, price := p.lost.outside.Cut(out.arc)
			game.Arcs = append(game.Arcs, schedule.Arc{From: int32(i), To: out.node, Price: price})
			s.arcs = append(s.arcs, out.arc)
			s.cuts = append(s.cuts, cut)
		}
	}
	if len(game.Ends)*len(game.Arcs) > maxScheduled {
		return nil
	}
	s.Schedule = schedule.New(game, p.board.Meter)
	return s
}

// compareExits puts the dearest first, and then those to where the traveller has most choice. So an exit that the team
// fails to cut in time is one that it has a chance to make up for.
func (p *Preparation) compareExits(e, f edge) int {
	choice := func(e edge) int {
		if e.node == lost {
			return math.MaxInt
		}
		return len(p.annealer.nodes[e.node].out)
	}
	return cmp.Or(cmp.Compare(f.cost, e.cost), cmp.Compare(choice(f), choice(e)))
}

// StartAt works out the schedule for a traveller at a state of the board's position. It reports false if the state has
// no node.
func (s *Schedule) StartAt(state logic.State, choices schedule.Choices) bool {
	if !s.p.states.Reached(state) {
		return false
	}
	for a, arc := range s.arcs {
		s.Gone[a] = !s.p.Foe.MayHave(arc)
	}
	s.p.board.Count(len(s.arcs) / 4)
	s.Start(s.p.states.Via(state), choices)
	return true
}

// Picks returns the picks that cut some arcs.
func (s *Schedule) Picks(arcs []int32) []position.Lit {
	return collect.Map(arcs, func(a int32) position.Lit { return s.cuts[a] })
}

func (s *Schedule) distinctPicks(arcs []int32) []position.Lit {
	picks := s.Picks(arcs)
	slices.Sort(picks)
	return slices.Compact(picks)
}

// Learn gives each node of the region a lemma, unless the schedule fails a condition that its game does not show. The
// lemma is a won round, whose premises are the next nodes. Its cube has the node's needs, and what all the nodes share.
func (s *Schedule) Learn() {
	p := s.p
	if s.Cyclic() && !p.Lasting || slices.ContainsFunc(s.Exits(), s.IsFirm) {
		return
	}
	shared, sound := s.sharedCube()
	if !sound {
		return
	}
	nodes := s.Nodes()
	lemmas := make([]*lemma.Lemma, len(s.Ends))
	for _, v := range nodes {
		why := p.store.NewSupport()
		why.Cube.AddCube(shared)
		why.Cube.AddAll(s.Picks(s.Needs(v)))
		lemmas[v] = p.Conclude(why, p.stateOf(v), true, 0)
	}
	for _, v := range nodes {
		s.explain(lemmas, v)
	}
	for _, v := range nodes {
		p.Learn(lemmas[v], lemmas[v].State)
	}
}

// explain gives the lemma of a node its level and its proof.
func (s *Schedule) explain(lemmas []*lemma.Lemma, v int32) {
	l := lemmas[v]
	if s.p.Lasting {
		l.Level = lemma.Forever
	}
	if !s.p.undecided(l.State) {
		return
	}
	l.Rule = cert.Round
	l.Move = s.distinctPicks(s.Move(v))
	if s.p.Lasting {
		l.Premises = append(l.Premises, lemma.Premise{Lemma: l}) // the traveller may wait
	}
	for _, to := range s.Next(v) {
		l.Premises = append(l.Premises, lemma.Premise{Lemma: lemmas[to]})
		l.Level = max(l.Level, lemmas[to].Level.Next())
	}
}

// sharedCube returns what every node rests on, and reports whether that holds now and no play changes it: the cuts are
// legal, the operands have their values, and the arcs that are gone stay away.
func (s *Schedule) sharedCube() (cube position.Cube, sound bool) {
	p := s.p
	cuts := s.distinctPicks(s.Exits())
	why := p.store.NewSupport()
	defer p.store.Release(why)
	sound = p.solver.NoteLegal(&why.Cube, cuts, &p.TeamActivity)
	states := collect.Map(s.Nodes(), p.stateOf)
	for _, state := range states {
		for _, arc := range p.board.Possible(state) {
			off, blocked := p.Foe.Blocker(arc)
			if blocked && p.undecided(state) {
				p.board.Note(&why.Cube, off)
			}
		}
	}
	before := p.board.Play(cuts)
	for _, state := range states {
		status := p.eval.JustifyOperands(p.Node, state, true, why)
		isLoss := status != lemma.Undecided && (status == lemma.Reached) == p.Lasting
		sound = sound && !isLoss && status == p.status(state)
	}
	p.board.Rewind(before)
	cube = why.Cube.Cube()
	return cube, sound && p.outlasts(cube, cuts)
}
