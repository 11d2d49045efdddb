package strategy

import (
	"fmt"
	"reflect"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// A Plan sums up what the winner of one operator does. At a state without a rule, a team changes nothing, and any step
// serves the traveller, unless she Pursues. Under X she then steps to where the operand has the value that she claims.
type Plan struct {
	Goal    // without its bound
	Rules   []Rule
	Pursues bool // she takes a shortest path to a violation
}

// A Rule says what to do at a state. A state's rules are next to each other, and the first whose condition holds applies.
type Rule struct {
	State           logic.State
	Present, Absent []logic.Switch // the condition: these are on, and those are off
	// Left is a further condition if the game has totals and the state has several rules: the team's players have at
	// least so much left, and their opponents at most. It is Inf for a player without a total.
	Left *Budgets

	Move  Move           // of a team, so far as it changes something
	Undo  bool           // the Move lists all that the opponent may have changed, and the team changes that part back
	Spare []logic.Switch // if it changes nothing, the team cuts the first of these that is on
	Steps []Step         // against a team: whatever it does, one of these keeps the win
}

// A Step is the traveller's, after her allies' reply.
type Step struct {
	Reply Move
	To    logic.State
}

// Plans returns a plan for each operator that changes the model, and for each <obstruct> in a line of play.
func (s *Strategy) Plans(line []Scene) (plans []Plan) {
	type outcome struct {
		game *game
		wins bool
	}
	all, claims, skipped := s.proof.lemmas, s.Start().claims, map[outcome]bool{}
	for _, c := range claims {
		skipped[outcome{c.game(), !c.wins}] = true // these lemmas are for other states
	}
	for _, c := range claims {
		skipped[outcome{c.game(), c.wins}] = false
	}
	w, index, planned := newSummary(s.at(s.file)), map[outcome]int{}, map[[2]int]bool{}
	for i := range all {
		l := &all[i]
		key := outcome{l.game, l.wins}
		if skipped[key] || !l.playable(l.wins) {
			continue
		}
		n, known := index[key]
		if !known {
			goal := claim{&node{game: l.game, bound: cert.Forever}, l.wins, placeOf(logic.NoState)}.goal()
			n, index[key], plans = len(plans), len(plans), append(plans, Plan{Goal: goal})
		}
		plans[n].Pursues = plans[n].Pursues || l.rule == cert.Pursuit || l.rule == cert.Connected
		states := []logic.State{l.state}
		for _, plan := range l.plans {
			states = append(states, plan.state)
		}
		for _, state := range states {
			site := [2]int{n, int(state)}
			if !planned[site] {
				planned[site], plans[n].Rules = true, append(plans[n].Rules, w.rules(l.game, l.wins, state)...)
			}
		}
	}
	for _, scene := range line {
		if scene.play.game().obstructs {
			plans = append(plans, scene.play.obstructPlan())
		}
	}
	return plans
}

// A summary turns lemmas into rules.
type summary struct {
	*proof
	wished map[literal]bool // by the winner, somewhere
	losers Budgets          // the largest whose use is not listed
	fixed  map[logic.Switch]bool
	cubes  map[*lemma]map[literal]bool // of regions, which are asked about at state after state, and of one state's rivals
	undone map[*lemma][]literal        // the part of an undo's cube that the opponent can flip
}

func newSummary(p *proof) *summary {
	w := &summary{
		proof: p, wished: map[literal]bool{}, fixed: map[logic.Switch]bool{},
		cubes: map[*lemma]map[literal]bool{}, undone: map[*lemma][]literal{},
	}
	for i := range w.lemmas {
		l := &w.lemmas[i]
		w.losers = w.losers.max(l.game.loser(l.wins))
		if l.rule == cert.Attractor || l.rule == cert.Escape || l.rule == cert.Undo || l.rule == cert.CuttingPlanes {
			w.losers = w.losers.max(l.game.loser(!l.wins))
		}
		wishes := slices.Clip(l.move)
		for _, r := range l.replies {
			wishes = append(wishes, r.move...)
		}
		for _, plan := range l.plans {
			wishes = append(wishes, plan.cuts...)
			if plan.way != nil {
				wishes = append(wishes, on(plan.way.Own))
			}
		}
		for _, wish := range wishes {
			w.wished[wish] = true
		}
		if l.rule == cert.Undo {
			stays := func(c literal) bool { return !w.affords(l.game.foe, c.not()) }
			w.undone[l] = slices.DeleteFunc(slices.Collect(w.literals(l.cube)), stays)
		}
	}
	return w
}

// always reports whether a literal holds throughout every play of the strategy.
func (w *summary) always(l literal) bool {
	if !w.inFile(l) {
		return false
	}
	if !w.wished[l.not()] && !w.affords(w.losers, l.not()) && w.arena.Kind(l.Switch) != logic.LoopSwitch {
		return true
	}
	fixed, known := w.fixed[l.Switch]
	if !known {
		fixed = w.isFixed(l.Switch)
		w.fixed[l.Switch] = fixed
	}
	return fixed
}

// sure reports whether a literal holds wherever the winner plays by a lemma.
func (w *summary) sure(l *lemma, c literal) bool {
	if w.cubes[l] == nil {
		w.cubes[l] = w.inCube(l)
		for _, flipped := range w.undone[l] {
			delete(w.cubes[l], flipped)
		}
	}
	return w.cubes[l][c] || w.always(c)
}

func (w *summary) rules(g *game, wins bool, s logic.State) (rules []Rule) {
	fitting := slices.DeleteFunc(slices.Clone(g.lemmas[s]), func(l *lemma) bool { return !l.playable(wins) || l.rule == cert.CuttingPlanes })
	slices.SortStableFunc(fitting, func(a, b *lemma) int { return byStrength(a, b, s) })
	if !wins {
		rules = w.steps(fitting, s)
		replies := func(step Step) bool { return !step.Reply.Empty() }
		if g.op == logic.Now && rules != nil && !slices.ContainsFunc(rules[0].Steps, replies) {
			return nil // nobody steps either
		}
		return rules
	}
	rules = make([]Rule, len(fitting))
	for i, l := range slices.Backward(fitting) {
		rules[i] = w.rule(l, s)
		if i+1 < len(rules) && reflect.DeepEqual(rules[i], w.effective(l, rules[i+1])) {
			rules[i] = rules[i+1] // which does the same here
		}
	}
	actions := slices.Clone(rules)
	for i, l := range fitting {
		if !slices.ContainsFunc(actions[i:], func(r Rule) bool { return !reflect.DeepEqual(r, actions[i]) }) {
			rules = rules[:i+1]
			break
		}
		condition := moveOf(w.condition(fitting[i:], actions[i:]))
		rules[i].Present, rules[i].Absent = condition.Add, condition.Cut
		if slices.ContainsFunc(fitting[i:], func(rival *lemma) bool { return !l.allows(rival.left) }) {
			rules[i].Left = new(l.left)
		} else if condition.Empty() {
			rules = rules[:i+1]
			break
		}
	}
	for _, l := range fitting {
		if l.region == nil {
			delete(w.cubes, l)
		}
	}
	rules = withoutShadowed(rules)
	if len(rules) == 1 && rules[0].Move.Empty() && rules[0].Spare == nil {
		return nil
	}
	return rules
}

// withoutShadowed drops the rules that never apply, because an earlier one does whenever their condition holds.
func withoutShadowed(rules []Rule) (kept []Rule) {
	within := func(some, all []logic.Switch) bool {
		return !slices.ContainsFunc(some, func(x logic.Switch) bool { return !slices.Contains(all, x) })
	}
	for _, r := range rules {
		shadows := func(earlier Rule) bool {
			sameTotals := earlier.Left == nil || r.Left != nil && *earlier.Left == *r.Left
			return sameTotals && within(earlier.Present, r.Present) && within(earlier.Absent, r.Absent)
		}
		if len(rules) > maxRivals || len(r.Present)+len(r.Absent) > maxRivals || !slices.ContainsFunc(kept, shadows) {
			kept = append(kept, r)
		}
	}
	return kept
}

// maxRivals bounds the quadratic work of shortening conditions.
const maxRivals = 100

// condition returns enough of the first lemma's cube to tell it from the later ones that act differently. One of them
// all fits, so it is enough to contradict a rival's cube, or to supply what the rival's lacks.
func (w *summary) condition(fitting []*lemma, actions []Rule) []literal {
	first := fitting[0]
	cube := slices.DeleteFunc(slices.Collect(w.literals(first.cube)), func(c literal) bool {
		return w.always(c) || first.rule == cert.Undo && !w.sure(first, c)
	})
	if len(fitting) > maxRivals {
		return cube
	}
	needed := map[literal]bool{}
	for i, rival := range fitting {
		if reflect.DeepEqual(actions[i], actions[0]) {
			continue
		}
		clashes := slices.DeleteFunc(slices.Clone(cube), func(c literal) bool { return rival.rule == cert.Attractor || !w.sure(rival, c.not()) })
		changed := slices.IndexFunc(clashes, func(c literal) bool { return !w.inFile(c) })
		switch {
		case slices.ContainsFunc(clashes, func(c literal) bool { return needed[c] }):
		case len(clashes) > 0:
			needed[clashes[max(changed, 0)]] = true
		default:
			for _, c := range cube {
				needed[c] = needed[c] || !w.sure(rival, c)
			}
		}
	}
	return slices.DeleteFunc(cube, func(c literal) bool { return !needed[c] })
}

// rule returns the move of a winning lemma at s.
func (w *summary) rule(l *lemma, s logic.State) Rule {
	move, spare := l.move, []literal(nil)
	switch plan := l.region[s]; {
	case l.rule == cert.Invariant:
		move = plan.cuts
	case l.rule == cert.Undo:
		move = w.undone[l]
	case l.rule == cert.Attractor && plan.way != nil:
		absent := func(a logic.Arc) bool { return w.sure(l, off(a.Own)) }
		move, spare = attract(l, s, slices.DeleteFunc(slices.Collect(w.possibleArcs(s)), absent))
	}
	return w.effective(l, Rule{State: s, Move: moveOf(move), Undo: l.rule == cert.Undo && len(move) > 0, Spare: moveOf(spare).Cut})
}

// effective leaves out of a rule the wishes that change nothing where the winner plays by a lemma.
func (w *summary) effective(l *lemma, r Rule) Rule {
	r.Move = moveOf(slices.DeleteFunc(r.Move.wishes(), func(wish literal) bool { return w.sure(l, wish) }))
	return r
}

// steps gathers the replies and steps of losing lemmas into one rule.
func (w *summary) steps(fitting []*lemma, s logic.State) []Rule {
	rule, seen := Rule{State: s}, map[string]bool{}
	add := func(to logic.State, reply []literal) {
		step := Step{moveOf(slices.DeleteFunc(slices.Clone(reply), w.always)), to}
		key := fmt.Sprint(step)
		if !seen[key] {
			seen[key], rule.Steps = true, append(rule.Steps, step)
		}
	}
	for _, l := range fitting {
		for _, r := range l.replies {
			add(r.to, r.move)
		}
		plan := l.region[s]
		if plan != nil && plan.way != nil {
			tooDear := func(wish literal) bool { return !w.affords(l.game.foe, wish) }
			add(plan.way.To, slices.DeleteFunc(each(needs(*plan.way), on), tooDear))
		}
	}
	if rule.Steps == nil {
		return nil
	}
	return []Rule{rule}
}

// obstructPlan visits the states that the winner of <obstruct> lets the traveller reach.
func (p Play) obstructPlan() Plan {
	plan, b, seen := Plan{Goal: p.goal()}, p.playfield(), map[logic.State]bool{p.state: true}
	plan.At = logic.NoState
	for queue := []Play{p}; len(queue) > 0; queue = queue[1:] {
		here := queue[0]
		if here.ending != Playing {
			continue
		}
		rule, cost := Rule{State: here.state}, logic.Cost(0)
		if p.wins {
			rule.Move = moveOf(here.obstruct())
		}
		for a := range b.arcs(here.state) {
			enough := !p.wins && !b.arena.HasShared() && cost > p.game().team.Demon
			if enough || !here.good(a.To) {
				continue
			}
			cost = cost.Plus(b.arena.CutCost(a.Own))
			if !p.wins && (rule.Steps == nil || rule.Steps[len(rule.Steps)-1].To != a.To) {
				rule.Steps = append(rule.Steps, Step{To: a.To})
			}
			if !seen[a.To] {
				seen[a.To], queue = true, append(queue, here.after(turn{to: a.To}))
			}
		}
		if !rule.Move.Empty() || rule.Steps != nil {
			plan.Rules = append(plan.Rules, rule)
		}
	}
	return plan
}
