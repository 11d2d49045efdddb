package strategy

import (
	"fmt"
	"reflect"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// A team's rules at a state are its lemmas there, the strongest first, each with its cube as the condition. Cubes are
// long, so a condition keeps only what tells its lemma from the later ones that act differently. That is enough,
// because one of the lemmas fits every position that the strategy leads to.

// A summary turns lemmas into rules. Its board is at the setting of the file.
type summary struct {
	*proof
	picked map[literal]bool     // by the winner, somewhere
	losers Budgets              // the largest budgets whose picks the lemmas do not list
	undone map[*lemma][]literal // the part of an undo's cube that the opponent can flip

	fixed map[logic.Switch]bool       // remembers isFixed
	cubes map[*lemma]map[literal]bool // of regions, which state after state asks about, and of one state's lemmas
}

func newSummary(p *proof) *summary {
	w := &summary{
		proof:  p,
		picked: map[literal]bool{},
		undone: map[*lemma][]literal{},
		fixed:  map[logic.Switch]bool{},
		cubes:  map[*lemma]map[literal]bool{},
	}
	for i := range w.lemmas {
		w.notePicks(&w.lemmas[i])
	}
	return w
}

// notePicks takes in what both sides may pick while the winner plays by a lemma.
func (w *summary) notePicks(l *lemma) {
	w.losers = w.losers.max(l.operator.loser(l.wins))
	switch l.rule {
	case cert.Attractor, cert.Escape, cert.Undo, cert.CuttingPlanes: // these do not list all of the winner's picks
		w.losers = w.losers.max(l.operator.loser(!l.wins))
	}
	note := func(picks ...literal) {
		for _, pick := range picks {
			w.picked[pick] = true
		}
	}
	note(l.move...)
	for _, r := range l.replies {
		note(r.move...)
	}
	for _, plan := range l.plans {
		note(plan.cuts...)
		if plan.way != nil {
			note(on(plan.way.Own))
		}
	}
	if l.rule == cert.Undo {
		stays := func(c literal) bool { return !w.affords(l.operator.opponents, c.not()) }
		w.undone[l] = slices.DeleteFunc(slices.Collect(w.literals(l.cube)), stays)
	}
}

// always reports whether a literal holds throughout every play of the strategy.
func (w *summary) always(l literal) bool {
	if !w.inFile(l) {
		return false
	}
	isLoop := w.arena.Kind(l.Switch) == logic.LoopSwitch
	mayChange := isLoop || w.picked[l.not()] || w.affords(w.losers, l.not())
	if !mayChange {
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
		w.cubes[l] = w.literalSet(l.cube)
		for _, flipped := range w.undone[l] {
			delete(w.cubes[l], flipped)
		}
	}
	return w.cubes[l][c] || w.always(c)
}

// rules returns what the winning side does at s. There are none if it never has to do anything there.
func (w *summary) rules(winner side, s logic.State) []Rule {
	var lemmas []*lemma
	for _, l := range winner.operator.lemmas[s] {
		if l.wins == winner.isTeam && l.playable() && l.rule != cert.CuttingPlanes {
			lemmas = append(lemmas, l)
		}
	}
	slices.SortStableFunc(lemmas, func(a, b *lemma) int { return byStrength(a, b, s) })
	if winner.isTeam {
		return w.teamRules(lemmas, s)
	}
	steps := w.steps(lemmas, s)
	replies := slices.ContainsFunc(steps, func(step Step) bool { return !step.Reply.Empty() })
	if steps == nil || winner.operator.isNow() && !replies { // under "now" nobody steps
		return nil
	}
	return []Rule{{State: s, Steps: steps}}
}

// teamRules returns the rules of some winning lemmas at s, which are sorted by strength.
func (w *summary) teamRules(lemmas []*lemma, s logic.State) []Rule {
	rules := withoutShadowed(w.withConditions(lemmas, w.actions(lemmas, s)))
	for _, l := range lemmas {
		if l.region == nil {
			delete(w.cubes, l)
		}
	}
	if len(rules) == 1 && rules[0].Move.Empty() && rules[0].Spare == nil {
		return nil
	}
	return rules
}

// actions returns a rule without a condition for each lemma. A lemma takes the next one's action if that does the same
// wherever the lemma applies, since equal actions need no condition to tell them apart.
func (w *summary) actions(lemmas []*lemma, s logic.State) []Rule {
	actions := make([]Rule, len(lemmas))
	for i, l := range slices.Backward(lemmas) {
		actions[i] = w.action(l, s)
		if i+1 < len(actions) && reflect.DeepEqual(actions[i], w.trimmed(l, actions[i+1])) {
			actions[i] = actions[i+1]
		}
	}
	return actions
}

// action returns the move of a winning lemma at s.
func (w *summary) action(l *lemma, s logic.State) Rule {
	move := l.move
	var spare []literal
	switch {
	case l.rule == cert.Invariant:
		move = l.region[s].cuts
	case l.rule == cert.Undo:
		move = w.undone[l]
	case l.rule == cert.Attractor && l.region[s].way != nil:
		absent := func(a logic.Arc) bool { return w.sure(l, off(a.Own)) }
		move, spare = attract(l, s, slices.DeleteFunc(slices.Collect(w.possibleArcs(s)), absent))
	}
	undoes := l.rule == cert.Undo && len(move) > 0
	return w.trimmed(l, Rule{State: s, Move: moveOf(move), Undo: undoes, Spare: moveOf(spare).Cut})
}

// trimmed leaves out of a rule the picks that change nothing where the winner plays by a lemma.
func (w *summary) trimmed(l *lemma, r Rule) Rule {
	r.Move = moveOf(slices.DeleteFunc(r.Move.picks(), func(pick literal) bool { return w.sure(l, pick) }))
	return r
}

// withConditions gives each lemma's action its condition, up to the first that needs none.
func (w *summary) withConditions(lemmas []*lemma, actions []Rule) (rules []Rule) {
	for i, l := range lemmas {
		rule := actions[i]
		differs := func(later Rule) bool { return !reflect.DeepEqual(later, actions[i]) }
		if !slices.ContainsFunc(actions[i+1:], differs) {
			return append(rules, rule)
		}
		condition := moveOf(w.condition(lemmas[i:], actions[i:]))
		rule.Present = condition.Add
		rule.Absent = condition.Cut
		if slices.ContainsFunc(lemmas[i:], func(rival *lemma) bool { return !l.allows(rival.left) }) {
			rule.Left = new(l.left)
		}
		rules = append(rules, rule)
		if rule.Left == nil && condition.Empty() {
			break
		}
	}
	return rules
}

// maxRivals bounds the quadratic work of shortening conditions.
const maxRivals = 100

// condition returns enough of the first lemma's cube to tell it from the later ones that act differently.
func (w *summary) condition(lemmas []*lemma, actions []Rule) []literal {
	first := lemmas[0]
	cube := slices.DeleteFunc(slices.Collect(w.literals(first.cube)), func(c literal) bool {
		return w.always(c) || first.rule == cert.Undo && !w.sure(first, c)
	})
	if len(lemmas) > maxRivals {
		return cube
	}
	needed := map[literal]bool{}
	for i, rival := range lemmas {
		if !reflect.DeepEqual(actions[i], actions[0]) {
			w.tellFrom(rival, cube, needed)
		}
	}
	return slices.DeleteFunc(cube, func(c literal) bool { return !needed[c] })
}

// tellFrom marks the literals of a cube that are needed beside a rival: one that contradicts the rival's cube, or else
// all that the rival's lacks. An attractor applies beyond its cube, so nothing contradicts it.
func (w *summary) tellFrom(rival *lemma, cube []literal, needed map[literal]bool) {
	var clashes []literal
	for _, c := range cube {
		if rival.rule != cert.Attractor && w.sure(rival, c.not()) {
			clashes = append(clashes, c)
		}
	}
	if clashes == nil {
		for _, c := range cube {
			needed[c] = needed[c] || !w.sure(rival, c)
		}
		return
	}
	if slices.ContainsFunc(clashes, func(c literal) bool { return needed[c] }) {
		return
	}
	// A change that play has made tells a reader more than a switch that is as in the file.
	changed := slices.IndexFunc(clashes, func(c literal) bool { return !w.inFile(c) })
	needed[clashes[max(changed, 0)]] = true
}

// withoutShadowed drops the rules that never apply, because an earlier one does whenever their condition holds.
func withoutShadowed(rules []Rule) (kept []Rule) {
	if len(rules) > maxRivals {
		return rules
	}
	for _, r := range rules {
		tooLong := len(r.Present)+len(r.Absent) > maxRivals
		if tooLong || !slices.ContainsFunc(kept, func(earlier Rule) bool { return shadows(earlier, r) }) {
			kept = append(kept, r)
		}
	}
	return kept
}

// shadows reports whether a rule's condition holds wherever a later one's does.
func shadows(earlier, later Rule) bool {
	if earlier.Left != nil && (later.Left == nil || *earlier.Left != *later.Left) {
		return false
	}
	return isSubset(earlier.Present, later.Present) && isSubset(earlier.Absent, later.Absent)
}

func isSubset(some, all []logic.Switch) bool {
	for _, x := range some {
		if !slices.Contains(all, x) {
			return false
		}
	}
	return true
}

// steps gathers the different replies and steps of some losing lemmas at s.
func (w *summary) steps(lemmas []*lemma, s logic.State) (steps []Step) {
	seen := map[string]bool{}
	add := func(to logic.State, reply []literal) {
		step := Step{moveOf(slices.DeleteFunc(slices.Clone(reply), w.always)), to}
		key := fmt.Sprint(step)
		if !seen[key] {
			seen[key] = true
			steps = append(steps, step)
		}
	}
	for _, l := range lemmas {
		for _, r := range l.allReplies() {
			add(r.to, r.move)
		}
		plan := l.region[s]
		if plan != nil && plan.way != nil {
			tooDear := func(pick literal) bool { return !w.affords(l.operator.opponents, pick) }
			add(plan.way.To, slices.DeleteFunc(additionsFor(*plan.way), tooDear))
		}
	}
	return steps
}
