package rounds

import (
	"cmp"
	"slices"

	"sabot/encode/rounds/internal/moves"
	"sabot/internal/game/lemma"
	"sabot/internal/game/position"
	"sabot/internal/game/term"
	"sabot/logic"
)

// A round is one pair of quantifiers at one position: some move of the team, for all replies and steps. It is solved by
// clausal abstraction. The team proposes a move, the opponents look for a reply and a step that no winning lemma
// covers, and the next position is evaluated. A loss there refines the team's abstraction, and a win the opponents'.
type round struct {
	search    *search
	board     *position.Board
	op        *operator
	state     logic.State
	goal      lemma.Goal
	evaluator evaluator

	team     *moves.Abstraction
	move     []position.Lit
	covers   []outcome        // the wins that cover the move so far
	stuck    position.Builder // what the opponents' lack of other replies rests on
	outcomes []outcome        // by step
	order    []int            // of the steps that need a search
}

// An evaluator gives a lemma for what is asked at a state of the board's position after a round, or nil if the effort
// was too little. If it is nil even with a thorough one, the move has failed with nothing to learn from that.
type evaluator func(op *operator, state logic.State, goal lemma.Goal, effort effort) *lemma.Lemma

// An outcome is a premise with the literals that it needs once the picks have been made.
type outcome struct {
	lemma.Premise
	needs position.Cube
}

// fails reports whether a step that is there, evaluated with some effort, defeats the move.
func (o outcome) fails(effort effort) bool {
	if o.Lemma == nil {
		return effort == thorough
	}
	return !o.Value
}

// playRound decides the operator at a state, given the values of the next positions. The hint is a move to try first;
// the last move tried replaces it.
func (s *search) playRound(op *operator, state logic.State, goal lemma.Goal, hint *[]position.Lit) *lemma.Lemma {
	r := s.newRound(op, state, goal, s.evaluator)
	defer r.release()
	r.lookAhead(quick)
	proposer := r.newProposer(*hint)
	won := false
	for !won && proposer.propose() {
		won = r.lookAhead(thorough) && r.withstands()
	}
	*hint = append((*hint)[:0], r.move...)
	if won {
		return r.concludeWin()
	}
	return r.concludeLoss()
}

func (s *search) newRound(op *operator, state logic.State, goal lemma.Goal, evaluator evaluator) *round {
	r := s.rounds.Get()
	r.search = s
	r.board = s.board
	r.op = op
	r.state = state
	r.goal = goal
	r.evaluator = evaluator
	r.move = r.move[:0]
	r.team = s.solver.NewAbstraction(r.player(op.Team, &op.TeamActivity))
	return r
}

func (r *round) release() {
	r.team.Release()
	r.search.rounds.Put(r)
}

func (r *round) isNow() bool { return r.op.Node.Kind == term.Now }

func (r *round) player(side *position.Side, activity *moves.Activity) moves.Player {
	p := moves.Player{Side: side, Budget: side.Budget, Activity: activity, Serial: !r.isNow()}
	for who := range position.Player(len(p.Budget)) {
		if r.op.HasTotal(who) {
			p.Budget[who] = min(p.Budget[who], r.goal.Left[who])
		}
	}
	return p
}

// steps returns the traveller's steps among some arcs of the state. Under now she stays where she is.
func (r *round) steps(arcs func(logic.State) []position.Arc) []position.Arc {
	if r.isNow() {
		return []position.Arc{r.board.Stay(r.state)}
	}
	return arcs(r.state)
}

// A sequel is the position after the move and a reply, with what is asked there.
type sequel struct {
	before position.Mark
	goal   lemma.Goal
}

// play makes the move and a reply. The caller rewinds them.
func (r *round) play(reply []position.Lit) sequel {
	next := sequel{goal: lemma.Goal{Bound: r.goal.Bound.Previous(), Left: r.goal.Left}}
	next.before = r.board.Play(r.move)
	r.board.Play(reply)
	if r.op.HasTotals() {
		for who, price := range r.board.Price(r.board.Since(next.before)) {
			next.goal.Left[who] = max(0, next.goal.Left[who]-price)
		}
	}
	if r.isNow() {
		r.board.CloseDeadEnds(next.before)
	}
	return next
}

// evaluate returns the outcome of a step that is there. It has no lemma if the effort was too little.
func (r *round) evaluate(next sequel, step position.Arc, effort effort) outcome {
	l := r.evaluator(r.op, step.End, next.goal, effort)
	o := outcome{Premise: lemma.Premise{Step: step, Lemma: l}}
	if l == nil {
		return o
	}
	o.needs = l.Cube
	if r.isNow() {
		o.needs = r.board.BeforeDeadEnds(l.Cube, next.before)
	}
	return o
}

// absence returns the outcome of a step that is not there.
func (r *round) absence(step position.Arc) outcome {
	reason := r.board.Builder()
	defer r.board.Release(reason)
	r.board.NoteAbsent(reason, step)
	return outcome{lemma.Premise{Step: step}, reason.Cube()}
}

// lookAhead plays the move with no reply and evaluates each step, up to some effort. It reports whether none is lost.
// The wins become the move's covers, and the losses the team's clauses.
func (r *round) lookAhead(most effort) bool {
	next := r.play(nil)
	lost := r.evaluateSteps(next, most)
	r.board.Rewind(next.before)
	r.covers = r.covers[:0]
	r.stuck.Reset()
	for _, o := range r.outcomes {
		if o.Lemma == nil {
			continue
		}
		if o.Value {
			r.covers = append(r.covers, o)
		} else {
			r.refute(o)
		}
	}
	return !lost
}

// evaluateSteps fills in the outcomes, and reports whether a step is lost. All that is cheap to know is found out
// before any step gets a search of its own.
func (r *round) evaluateSteps(next sequel, most effort) (lost bool) {
	steps := r.steps(r.board.Out)
	r.outcomes = append(r.outcomes[:0], make([]outcome, len(steps))...)
	isOpen := func(i int) bool { return r.outcomes[i].Lemma == nil && r.board.Has(steps[i]) }
	loses := func(i int, effort effort) bool {
		r.outcomes[i] = r.evaluate(next, steps[i], effort)
		return r.outcomes[i].fails(effort)
	}
	for effort := quick; effort <= min(most, linear) && !lost; effort++ {
		for i := range steps {
			if isOpen(i) && loses(i, effort) {
				lost = true // and go on, as each loss is one more clause
			}
		}
	}
	if lost || most < thorough {
		return lost
	}
	r.order = r.order[:0]
	for _, cuttable := range [...]bool{false, true} { // a loss by a step that the team cannot cut says most
		for i, step := range steps {
			if isOpen(i) && r.op.Team.CanCut(step) == cuttable {
				r.order = append(r.order, i)
			}
		}
	}
	if r.op.descends {
		r.sortByDanger(r.order, steps)
	}
	return slices.ContainsFunc(r.order, func(i int) bool { return loses(i, thorough) })
}

// withstands reports whether a move that wins with no reply wins against every reply.
func (r *round) withstands() bool {
	if r.op.Foe.Idle {
		return true
	}
	r.listUnopposed()
	move := r.board.Builder()
	defer r.board.Release(move)
	move.AddAll(r.move)
	r.covers = r.covers[:0]
	for _, unopposed := range r.outcomes {
		if !r.withstandsStep(unopposed, move) {
			return false
		}
	}
	return true
}

// listUnopposed sets the outcomes to those with no reply, of all the steps that some reply could leave the traveller.
func (r *round) listUnopposed() {
	byStep := func(o outcome, own position.Bit) int { return cmp.Compare(o.Step.Own, own) }
	slices.SortFunc(r.covers, func(o, p outcome) int { return byStep(o, p.Step.Own) })
	before := r.board.Play(r.move)
	r.outcomes = r.outcomes[:0]
	for _, step := range r.steps(r.board.Possible) {
		i, covered := slices.BinarySearchFunc(r.covers, step.Own, byStep)
		if covered {
			r.outcomes = append(r.outcomes, r.covers[i])
		} else if r.op.Foe.MayHave(step) {
			r.outcomes = append(r.outcomes, r.absence(step))
		}
	}
	r.board.Rewind(before)
}

// withstandsStep runs through the opponents' replies for one step, starting from its outcome with no reply.
func (r *round) withstandsStep(o outcome, move *position.Builder) bool {
	step := o.Step
	foe := r.search.solver.NewAbstraction(r.player(r.op.Foe, &r.op.FoeActivity))
	defer foe.Release()
	var wins []outcome // parallel to the opponents' clauses
	for {
		wins = append(wins, o)
		clause := foe.Refine(o.Premise, o.needs, move)
		clause.Spend = r.spentToReach(o.Lemma)
		if !foe.Solve() {
			break
		}
		var won bool
		o, won = r.answer(foe.Picked, step)
		if won {
			continue
		}
		if o.Lemma != nil {
			o.Reply = slices.Clone(foe.Picked)
			r.refute(o)
		}
		return false
	}
	for i, c := range foe.Clauses {
		if c.Core {
			r.covers = append(r.covers, wins[i])
		}
	}
	foe.NoteStuck(&r.stuck)
	return true
}

// answer returns the outcome of a reply and a step, and whether the team wins it.
func (r *round) answer(reply []position.Lit, step position.Arc) (o outcome, won bool) {
	next := r.play(reply)
	if r.board.Has(step) {
		for effort := quick; effort <= thorough && o.Lemma == nil; effort++ {
			o = r.evaluate(next, step, effort)
		}
		won = !o.fails(thorough)
	} else {
		o = r.absence(step)
		won = true
	}
	r.board.Rewind(next.before)
	return o, won
}

// spentToReach returns what a premise's losers must spend of their totals in this round for it to apply.
func (r *round) spentToReach(premise *lemma.Lemma) (spent position.Purse) {
	for who := range position.Player(len(spent)) {
		if premise != nil && r.op.HasTotal(who) && !r.op.Wins(who, premise.Value) {
			spent[who] = max(0, r.goal.Left[who]-premise.Left[who])
		}
	}
	return spent
}

// refute tells the team that its move loses to a reply and a step. It must spoil the lemma, or take the step away.
func (r *round) refute(loss outcome) {
	var counting *lemma.Counting
	if loss.Counting != nil && len(loss.Reply) == 0 {
		counting = loss.Counting.Before(r.board, r.team.Budget[position.Demon])
	}
	if loss.Counting != nil && counting == nil {
		// The pseudo-Boolean condition does not carry over to before the round, so a plain instance takes its place.
		next := r.play(loss.Reply)
		loss.Lemma = r.search.store.Instance(loss.Lemma)
		loss.needs = loss.Cube
		r.board.Rewind(next.before)
	}
	needed := r.board.Builder()
	reply := r.board.Builder()
	defer r.board.Release(needed)
	defer r.board.Release(reply)
	needed.AddCube(loss.needs)
	r.board.NotePresent(needed, loss.Step)
	loss.Reply = slices.DeleteFunc(loss.Reply, func(pick position.Lit) bool { return !needed.Has(pick) })
	reply.AddAll(loss.Reply)
	if len(loss.Reply) > 0 {
		r.op.FoeActivity.Bump(reply.View())
	}
	clause := r.team.Refine(loss.Premise, needed.View(), reply)
	clause.Counting = counting
	clause.Spend = r.spentToReach(loss.Lemma)
	r.op.TeamActivity.Bump(clause.Make)
}
