package unroll

import (
	"slices"

	"sabot/internal/collect"
	"sabot/internal/game/term"
	"sabot/logic"
	"sabot/qbf"
	"sabot/qbf/solver"
)

// A roundBuilder builds the body of one predicate, and stays with it. At first only the switches of the traveller's
// exits have picks. Another switch gets its own when a lemma comes that a player might escape by turning it, and the
// duties of the players are then extended to those.
type roundBuilder struct {
	*unroller
	growth        *growth
	body          *solver.Body
	before, after *setting
	next          *solver.Move
	values        map[nodeAt]qbf.Lit // after the move

	move         *move // nil if nobody picks
	accounts     []*account
	serialDuties map[logic.State]solver.Duty
}

// An account is what one player may spend in the round.
type account struct {
	*pickList
	withinBudget solver.Duty
	covered      int            // picks that the duty counts
	unpaid       []qbf.Weighted // with a total: the units of the budget that the player does not take from it
	total        totalOf
	spent        []qbf.Lit // with a total, by units: at least so many have been spent after the round
}

func (g *growth) newRound(body *solver.Body) *roundBuilder {
	r := &roundBuilder{growth: g, body: body, values: map[nodeAt]qbf.Lit{}}
	r.unroller = &unroller{board: g.board, meter: body.Meter().In(step), gates: gates{body.Circuit}}
	r.before = &setting{scope: g.Whole, given: r.isOnBefore}
	r.after = r.before
	r.next = body.Move(r.bitAfter, r.isInert)
	return r
}

func (r *roundBuilder) isOnBefore(x logic.Switch) qbf.Lit {
	isOnInFile := r.arena.On(x)
	if !r.MayBeOn(r.Whole, x) || !r.MayBeOff(r.Whole, x) {
		return qbf.Const(isOnInFile)
	}
	return r.body.Bit(r.growth.bit(feature{turned: x})).NotIf(isOnInFile)
}

func (r *roundBuilder) bitAfter(bit solver.Bit) qbf.Lit {
	f := r.growth.features[bit]
	if f.total != (totalOf{}) {
		return r.spentAfter(f)
	}
	r.read(r.after, []logic.Switch{f.turned})
	r.extendDuties()
	return r.after.on[f.turned].NotIf(r.arena.On(f.turned))
}

// isInert reports whether a bit is that of a switch which only picks can turn, and which has none.
func (r *roundBuilder) isInert(bit solver.Bit) bool {
	f := r.growth.features[bit]
	if f.total != (totalOf{}) {
		return false
	}
	return r.after == r.before || !r.after.has(f.turned) && r.arena.Kind(f.turned) != logic.LoopSwitch
}

// build returns the output of the predicate for n at s.
func (r *roundBuilder) build(n *term.Node, s logic.State) qbf.Lit {
	switch n.Kind {
	case term.AtMost, term.Connected:
		return r.countOf(n, r.before, r.atEveryState(n.Args[0]))
	case term.Gained:
		return r.allGained(r.before, surelyAt(s), r.atEveryState(n.Args[0]))
	}
	m, seen := r.pickAll(&operator{Node: n}, 1, &position{setting: r.before, locations: surelyAt(s)})
	r.after = m.next.setting
	if seen == r.before {
		return r.afterPicks(n, s, seen)
	}
	var picked []logic.Switch
	r.newPick = func(player *pickList, x logic.Switch) qbf.Lit {
		picked = append(picked, x)
		return r.body.Choice(r.blockOf(player))
	}
	r.openAccounts(m)
	output := r.afterPicks(n, s, seen)
	r.extendDuties()
	for _, x := range picked { // so that the solver need not guess them
		r.next.Bit(r.growth.bit(feature{turned: x}))
	}
	return output
}

// afterPicks returns whether the team wins, whichever step the traveller takes in the setting that she sees.
func (r *roundBuilder) afterPicks(n *term.Node, s logic.State, seen *setting) qbf.Lit {
	if n.Kind == term.Now {
		return r.operand(n.Args[0], s)
	}
	var all []qbf.Lit
	for i, present := range r.present(seen, s) {
		to := r.Row(s)[i].To
		switch {
		case present == qbf.False:
			continue
		case n.Kind == term.Next:
			all = append(all, r.Implies(present, r.operand(n.Args[0], to)))
		default:
			all = append(all, r.Implies(present, r.path(n, to, r.next.Recur)))
		}
	}
	return r.And(all...)
}

// path returns whether the team can force U or R at s after the move. The rounds to come are a call.
func (r *roundBuilder) path(n *term.Node, s logic.State, call func(*solver.Predicate) qbf.Lit) qbf.Lit {
	key := nodeAt{int32(n.ID), s}
	if l, isBuilt := r.values[key]; isBuilt {
		return l
	}
	o := objectiveOf(n)
	seekerWins := r.operand(o.goal, s)
	if seekerWins != qbf.True && n.Bound != 0 {
		safe := r.operand(o.safe, s)
		if safe != qbf.False {
			winsLater := call(r.growth.predicate(n, s)).NotIf(o.release)
			seekerWins = r.Or(seekerWins, r.And(safe, winsLater))
		}
	}
	r.values[key] = seekerWins.NotIf(o.release)
	return r.values[key]
}

// operand returns whether t holds at s after the move.
func (r *roundBuilder) operand(t term.Term, s logic.State) qbf.Lit {
	v := r.verdict(t, s)
	if v != logic.Unknown {
		return qbf.Const(v == logic.Holds)
	}
	if t.IsCount() { // one call serves all states
		s = 0
	}
	key := nodeAt{int32(t.ID), s}
	if _, isBuilt := r.values[key]; !isBuilt {
		r.values[key] = r.operandNode(t.Node, s)
	}
	return r.values[key].NotIf(t.Negated)
}

func (r *roundBuilder) operandNode(n *term.Node, s logic.State) qbf.Lit {
	switch {
	case isConnective(n):
		return connect(r.Circuit, n, collect.Map(n.Args, func(arg term.Term) qbf.Lit { return r.operand(arg, s) }))
	case n.Kind == term.Removed:
		return r.removed(r.after, s)
	case isPath(n):
		return r.path(n, s, func(p *solver.Predicate) qbf.Lit { return r.next.Call(p, r.growth.enoughRounds(n)) })
	}
	return r.next.Call(r.growth.predicate(n, s), 1)
}

func (r *roundBuilder) atEveryState(t term.Term) []qbf.Lit {
	return collect.Map(r.States(), func(s logic.State) qbf.Lit { return r.operand(t, s) })
}

func (r *roundBuilder) blockOf(player *pickList) int {
	if player.Team || !r.move.op.hasTeam() {
		return 0
	}
	return 1
}

func (r *roundBuilder) openAccounts(m *move) {
	r.move = m
	r.serialDuties = map[logic.State]solver.Duty{}
	for _, player := range m.players() {
		if player.Budget == 0 {
			continue
		}
		a := &account{pickList: player, withinBudget: r.body.Duty(r.blockOf(player))}
		r.accounts = append(r.accounts, a)
		if player.Total > 0 && isPath(m.op.Node) {
			r.chargeToTotal(a)
		}
	}
}

// extendDuties makes the rules of the round cover the picks that are new.
func (r *roundBuilder) extendDuties() {
	for _, a := range r.accounts {
		if a.covered < len(a.picks) {
			a.covered = len(a.picks)
			newestFirst := slices.Concat(a.unpaid, a.picks)
			slices.Reverse(newestFirst)
			a.withinBudget.Set(r.AtMostInOrder(newestFirst, int64(a.Budget)))
			r.meter.Spend(1 + len(newestFirst)/4)
		}
	}
	if r.move != nil && len(r.move.endangered) > 0 && r.move.op.Kind != term.Now {
		r.protectStates(r.move)
	}
}

// protectStates makes it the demon's duty to leave an arc to each state at which it has new picks.
func (r *roundBuilder) protectStates(m *move) {
	m.sortCuts()
	slices.Sort(m.endangered)
	states := slices.Compact(m.endangered)
	m.endangered = nil
	if m.op.Rules.Obstruct {
		states = statesOf(m.from.locations)
	}
	for _, s := range states {
		if _, hasDuty := r.serialDuties[s]; !hasDuty {
			r.serialDuties[s] = r.body.Duty(r.blockOf(&m.demon))
		}
		// Every state has an arc before the move. So where the demon cuts nothing, no lemma need say which.
		spared := collect.Map(r.Row(s), func(arc logic.Arc) qbf.Lit { return r.allOf(arc, m.spares) })
		r.meter.Spend(1 + len(spared)/4)
		r.serialDuties[s].Set(r.Or(r.And(spared...), r.keepsArc(m, s)))
	}
}
