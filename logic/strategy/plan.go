package strategy

import (
	"fmt"
	"reflect"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/internal/lemmas"
)

// A Plan sums up what the winner of one operator does. At a state without a rule, a team changes nothing, and any step
// serves the traveller, unless she Pursues.
type Plan struct {
	Goal    // without its bound
	Rules   []Rule
	Pursues bool // she takes a shortest path to a violation
}

// A Rule says what to do at a state. A state's rules are next to each other, and the first whose condition holds applies.
type Rule struct {
	State           logic.State
	Present, Absent []logic.Pair // the condition

	Move  Move         // of a team, so far as it changes something
	Spare []logic.Pair // if it changes nothing, the team cuts the first of these that is there
	Steps []Step       // against a team: whatever it does, one of these keeps the win
}

// A Step is the traveller's, after her allies' reply.
type Step struct {
	Reply Move
	To    logic.State
}

// Plans returns a plan for each operator that changes the model, and for each <obstruct> in a line of play.
func (s *Strategy) Plans(line []Scene) (plans []Plan) {
	type outcome struct {
		game *lemmas.Game
		wins bool
	}
	all, skipped := s.proof.Lemmas, map[outcome]bool{}
	for _, c := range s.Start().claims {
		skipped[outcome{c.game(), !c.wins}] = true // these lemmas are for other states
	}
	for _, c := range s.Start().claims {
		skipped[outcome{c.game(), c.wins}] = false
	}
	w, index, planned := s.newPlanner(), map[outcome]int{}, map[[2]int]bool{}
	for i := range all {
		l := &all[i]
		key := outcome{l.Game, l.Wins}
		if skipped[key] || !playable(l, l.Wins) {
			continue
		}
		n, known := index[key]
		if !known {
			goal := claim{&lemmas.Node{Op: l.Game.Op, Game: l.Game, Bound: cert.Forever}, l.Wins}.goal()
			n, index[key], plans = len(plans), len(plans), append(plans, Plan{Goal: goal})
		}
		plans[n].Pursues = plans[n].Pursues || l.Rule == cert.Pursuit
		states := []logic.State{l.State}
		for _, plan := range l.Plans {
			states = append(states, plan.State)
		}
		for _, state := range states {
			if site := [2]int{n, int(state)}; !planned[site] {
				planned[site], plans[n].Rules = true, append(plans[n].Rules, w.rules(l.Game, l.Wins, state)...)
			}
		}
	}
	for _, scene := range line {
		if scene.play.game().Obstruct {
			plans = append(plans, scene.play.obstructPlan())
		}
	}
	return plans
}

// A planner turns lemmas into rules.
type planner struct {
	*lemmas.Proof
	wished  lemmas.Wishes  // by the winner, somewhere
	losers  lemmas.Budgets // the largest whose use is not listed
	assumed *lemma
	regions map[*lemma]lemmas.Wishes // their cubes, which are long and are asked about at state after state
}

func (w *planner) assume(l *lemma) {
	if w.assumed == l {
		return
	}
	switch w.assumed = l; {
	case l.Region == nil:
		w.Assume(l.Cube, nil)
	case w.regions[l] == nil:
		w.regions[l] = inCube(w.Proof, l)
	}
}

// sure reports whether a literal holds wherever the assumed lemma fits.
func (w *planner) sure(l literal) bool {
	switch {
	case w.assumed.Region == nil:
		return w.Sure(l)
	case l.Fixed:
		return l.Present != l.Absent
	}
	return w.regions[w.assumed].Has(l)
}

func (s *Strategy) newPlanner() *planner {
	w := &planner{Proof: s.proof, wished: lemmas.Wishes{}, regions: map[*lemma]lemmas.Wishes{}}
	s.current = nil
	for i := range w.Lemmas {
		l := &w.Lemmas[i]
		loser := claim{&lemmas.Node{Game: l.Game}, l.Wins}.loser()
		if l.Rule == cert.Attractor || l.Rule == cert.Escape {
			loser = lemmas.Budgets{Demon: l.Game.Team.Demon + l.Game.Foe.Demon, Angel: l.Game.Team.Angel + l.Game.Foe.Angel}
		}
		w.losers = lemmas.Budgets{Demon: max(w.losers.Demon, loser.Demon), Angel: max(w.losers.Angel, loser.Angel)}
		wishes := slices.Clip(l.Move)
		for _, r := range l.Replies {
			wishes = append(wishes, r.Move...)
		}
		for _, plan := range l.Plans {
			if wishes = append(wishes, plan.Cuts...); plan.Way != nil {
				wishes = append(wishes, plan.Way.Present())
			}
		}
		for _, wish := range wishes {
			w.wished.Add(wish)
		}
	}
	return w
}

// always reports whether a literal holds throughout every play of the strategy.
func (w *planner) always(l literal) bool {
	return l.Present != l.Absent && (l.Fixed || !w.wished.Has(l.Not()) && !w.losers.Afford(l.Not()))
}

func (w *planner) rules(g *lemmas.Game, wins bool, s logic.State) (rules []Rule) {
	fitting := slices.DeleteFunc(slices.Clone(g.At(s)), func(l *lemma) bool { return !playable(l, wins) })
	slices.SortStableFunc(fitting, func(a, b *lemma) int { return byStrength(a, b, s) })
	if !wins {
		return w.steps(fitting, s)
	}
	rules = make([]Rule, len(fitting))
	for i, l := range slices.Backward(fitting) {
		rules[i] = w.rule(l, s)
		if i+1 < len(rules) && reflect.DeepEqual(rules[i], w.effective(rules[i+1])) {
			rules[i] = rules[i+1] // which does the same here
		}
	}
	actions := slices.Clone(rules)
	for i := range rules {
		condition := moveOf(w.condition(fitting[i:], actions[i:]))
		if rules[i].Present, rules[i].Absent = condition.Add, condition.Cut; condition.Empty() {
			rules = rules[:i+1]
			break
		}
	}
	if len(rules) == 1 && rules[0].Move.Empty() && rules[0].Spare == nil {
		return nil
	}
	return rules
}

// maxRivals bounds the quadratic work of shortening conditions.
const maxRivals = 100

// condition returns enough of the first lemma's cube to tell it from the later ones that act differently. One of them
// all fits, so it is enough to contradict a rival's cube, or to supply what the rival's lacks.
func (w *planner) condition(fitting []*lemma, actions []Rule) []literal {
	if !slices.ContainsFunc(actions, func(r Rule) bool { return !reflect.DeepEqual(r, actions[0]) }) {
		return nil
	}
	cube := slices.DeleteFunc(slices.Collect(w.Literals(fitting[0].Cube)), w.always)
	if len(fitting) > maxRivals {
		return cube
	}
	needed := map[literal]bool{}
	for i, rival := range fitting {
		if reflect.DeepEqual(actions[i], actions[0]) {
			continue
		}
		w.assume(rival)
		clashes := slices.DeleteFunc(slices.Clone(cube), func(c literal) bool { return rival.Rule == cert.Attractor || !w.sure(c.Not()) })
		switch changed := slices.IndexFunc(clashes, func(c literal) bool { return c.Present == c.Absent }); {
		case slices.ContainsFunc(clashes, func(c literal) bool { return needed[c] }):
		case len(clashes) > 0:
			needed[clashes[max(changed, 0)]] = true
		default:
			for _, c := range cube {
				needed[c] = needed[c] || !w.sure(c)
			}
		}
	}
	return slices.DeleteFunc(cube, func(c literal) bool { return !needed[c] })
}

// rule assumes a winning lemma, and returns its move at s.
func (w *planner) rule(l *lemma, s logic.State) Rule {
	w.assume(l)
	move, spare := l.Move, []literal(nil)
	switch plan := l.Region[s]; {
	case l.Rule == cert.Invariant:
		move = plan.Cuts
	case l.Rule == cert.Attractor && plan.Way != nil:
		move, spare = besiege(w.Proof, l, s, func(e *pair) bool { return !w.sure(e.Missing()) })
	}
	return w.effective(Rule{State: s, Move: moveOf(move), Spare: moveOf(spare).Cut})
}

// effective leaves out of a rule the wishes that change nothing where the assumed lemma fits.
func (w *planner) effective(r Rule) Rule {
	var wishes []literal
	for i, ends := range slices.Concat(r.Move.Cut, r.Move.Add) {
		if wish := (literal{Pair: w.Pair(ends.From, ends.To), Present: i >= len(r.Move.Cut)}); !w.sure(wish) && !w.always(wish) {
			wishes = append(wishes, wish)
		}
	}
	r.Move = moveOf(wishes)
	return r
}

// steps gathers the replies and steps of losing lemmas into one rule.
func (w *planner) steps(fitting []*lemma, s logic.State) []Rule {
	rule, seen := Rule{State: s}, map[string]bool{}
	add := func(to logic.State, reply ...literal) {
		step := Step{moveOf(slices.DeleteFunc(slices.Clone(reply), w.always)), to}
		if key := fmt.Sprint(step); !seen[key] {
			seen[key], rule.Steps = true, append(rule.Steps, step)
		}
	}
	for _, l := range fitting {
		for _, r := range l.Replies {
			add(r.To, r.Move...)
		}
		if plan := l.Region[s]; plan != nil && plan.Way != nil && l.Game.Foe.CanAdd(plan.Way) {
			add(plan.Way.To, plan.Way.Present())
		} else if plan != nil && plan.Way != nil {
			add(plan.Way.To)
		}
	}
	if rule.Steps == nil {
		return nil
	}
	return []Rule{rule}
}

// obstructPlan visits the states that the winner of <obstruct> lets the traveller reach.
func (p Play) obstructPlan() Plan {
	plan, b, seen := Plan{Goal: p.goal()}, p.board(), map[logic.State]bool{p.state: true}
	for queue := []Play{p}; len(queue) > 0; queue = queue[1:] {
		here := queue[0]
		if here.ending != Playing {
			continue
		}
		rule, cost := Rule{State: here.state}, logic.Cost(0)
		if p.wins {
			rule.Move = moveOf(here.obstruct())
		}
		for e := range b.Out(here.state) {
			if !b.Has(e) || !here.good(e.To) || cost > p.game().Team.Demon {
				continue
			}
			if !p.wins {
				rule.Steps, cost = append(rule.Steps, Step{To: e.To}), cost.Plus(e.Cost)
			}
			if !seen[e.To] {
				seen[e.To], queue = true, append(queue, here.after(turn{to: e.To}))
			}
		}
		if !rule.Move.Empty() || rule.Steps != nil {
			plan.Rules = append(plan.Rules, rule)
		}
	}
	return plan
}
