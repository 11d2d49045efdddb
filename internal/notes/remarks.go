package notes

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sabot/encode/portfolio"
	"sabot/logic"
)

// A Finding is the answer to a formula.
type Finding struct {
	portfolio.Answer
	ByState []portfolio.Answer // nil unless all states were checked
}

// Remarks tells, a line each, of what may make the result of a formula mean less than it seems to: a demon that has to
// leave the traveller a last edge, and one that can simply remove the start or the target. To see whether the last
// edge matters it may check the formula once more, with a small, fixed amount of work.
func (c Setting) Remarks(ctx context.Context, f *logic.Formula, r Finding) []string {
	if r.Verdict == logic.Unknown {
		return nil
	}
	remarks := []string{c.lastEdgeRemark(ctx, f, r), c.removalRemark(f, r)}
	return slices.DeleteFunc(remarks, func(text string) bool { return text == "" })
}

const (
	// secondCheckEffort is the counted work that a second check may take.
	secondCheckEffort = 15 * time.Millisecond
	// secondCheckEdges is the size of a model that could not be copied in that time.
	secondCheckEdges = 50_000
	// secondCheckGames is the most operators with players that a person writes in a formula. One with more comes from a
	// program, such as the reduction of a QBF, which means its last edges.
	secondCheckGames = 3
)

func (c Setting) lastEdgeRemark(ctx context.Context, f *logic.Formula, r Finding) string {
	var demon, angel logic.Cost
	games := 0
	for g := range f.Subformulas() {
		if g.Quantifier.Demon.Side != logic.Unnamed || g.Quantifier.Angel.Side != logic.Unnamed {
			games++
		}
		angel = max(angel, g.Quantifier.Angel.Most())
		if g.Op != logic.Now { // which may cut last edges
			demon = max(demon, g.Quantifier.Demon.Most())
		}
	}
	if demon == 0 || games > secondCheckGames || keepsOut(f, r) {
		return ""
	}
	order := c.reachable(angel).Order()
	i := slices.IndexFunc(order, func(s logic.State) bool { return c.canWallIn(s, demon) })
	if i < 0 {
		return ""
	}
	outcome := ""
	looped, known := c.checkWithLoops(ctx, f)
	if known && c.isSame(r, looped) {
		return ""
	}
	if known {
		outcome = ", which changes the answer"
	}
	names := c.Model.DisplayNames()
	s := order[i]
	present := slices.DeleteFunc(slices.Clone(c.Model.Out(s)), func(e logic.Edge) bool { return e.Absent })
	last := present[len(present)-1]
	return fmt.Sprintf("the demon can afford every edge out of %s but must leave it a last one, such as %[1]s -> %s; "+
		"with --loops the traveller may wait, and can be walled in%s", names.State(s), names.State(last.To), outcome)
}

// keepsOut reports whether the demon alone is known to keep the traveller out of some states. Its strategy then works
// with loops too, as she gains nothing by waiting.
func keepsOut(f *logic.Formula, r Finding) bool {
	q := f.Quantifier
	if f.Op != logic.Globally || q.Dual || q.Demon.Side != logic.Team || q.Angel.Side != logic.Unnamed {
		return false
	}
	nested := contains(f.Left, func(g *logic.Formula) bool { return g.Op.IsPath() })
	return !nested && r.Verdict == logic.Holds && r.Threshold == nil && r.ByState == nil
}

// canWallIn reports whether only the rule of the last edge keeps the demon from cutting all the edges of s. With a
// self-loop, the traveller can be walled in there already.
func (c Setting) canWallIn(s logic.State, demon logic.Cost) bool {
	var cost logic.Cost
	for _, e := range c.Model.Out(s) {
		if e.Absent {
			continue
		}
		cost = cost.Plus(e.Cost)
		if cost > demon || e.To == s {
			return false
		}
	}
	return true
}

// checkWithLoops returns the answers that --loops would have given, if that is found quickly.
func (c Setting) checkWithLoops(ctx context.Context, f *logic.Formula) (looped []portfolio.Answer, known bool) {
	if len(c.Model.Edges()) > secondCheckEdges {
		return nil, false
	}
	parts := c.Model.Parts()
	parts.Edges = slices.DeleteFunc(parts.Edges, func(e logic.Edge) bool { return e.From == e.To })
	for s := range logic.State(c.Model.NumStates()) {
		parts.Edges = append(parts.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
	}
	m, err := logic.NewModel(parts)
	if err != nil {
		return nil, false
	}
	options := portfolio.Options{Jobs: 1, MaxDepth: -1, Effort: secondCheckEffort}
	result, err := portfolio.New(m, options).Check(ctx, f, c.States)
	return result.Answers, err == nil && result.Reason == nil
}

// isSame reports whether a finding has the same verdicts and thresholds as answers in the order of the states.
func (c Setting) isSame(r Finding, answers []portfolio.Answer) bool {
	for i, s := range c.States {
		found := r.Answer
		if r.ByState != nil {
			found = r.ByState[s]
		}
		sameThreshold := found.Threshold == nil || found.Threshold.Budget == answers[i].Threshold.Budget
		if found.Verdict != answers[i].Verdict || !sameThreshold {
			return false
		}
	}
	return true
}

// removalRemark tells of a demon that wins the formula, and can afford to remove the start or all of a target.
func (c Setting) removalRemark(f *logic.Formula, r Finding) string {
	holds := r.Verdict == logic.Holds
	for f.Op == logic.Not || f.Op.IsPath() && f.Quantifier.Demon.Most() == 0 && f.Right == nil {
		if f.Op == logic.Not {
			holds = !holds
		}
		f = f.Left
	}
	q := f.Quantifier
	// The verdict that the demon plays for.
	aim := (q.Demon.Side == logic.Team) != q.Dual
	budget := q.Demon.Most()
	if (q.Demon.Asked || q.Demon.TotalAsked) && r.Threshold != nil {
		budget = min(budget, r.Threshold.Budget)
	}
	if !c.Model.Arena().HasShared() || budget == 0 || holds != aim {
		return ""
	}
	if contains(f, isRemovedAtom) { // the formula says what may be removed
		return ""
	}
	var goal demonGoal
	goal.collect(f, aim)

	remark := func(what string, cost logic.Cost) string {
		return fmt.Sprintf("the demon can simply remove %s, for %v; if that is no option, "+
			"give it a removal_cost of inf, as with --removal-cost-where", what, cost)
	}
	for _, name := range goal.shunned {
		states, fixed := c.Model.Where(name)
		cost := c.removalCost(states)
		if fixed && len(states) > 0 && cost <= budget {
			return remark(fmt.Sprintf("what %v names", name), cost)
		}
	}
	start := c.Model.Initial()
	if start == logic.NoState || goal.shunned == nil || goal.seeks || contains(f, counts) {
		return ""
	}
	cost := c.removalCost([]logic.State{start})
	if cost <= budget {
		return remark("the start, "+c.Model.DisplayNames().State(start), cost)
	}
	return ""
}

// A demonGoal sorts the names in a formula by whether the demon wants them to hold.
type demonGoal struct {
	shunned []*logic.Formula
	seeks   bool // there is a name that it wants to hold
}

func isRemovedAtom(f *logic.Formula) bool { return f.Op == logic.Atom && f.Name == logic.RemovedAtom }

func (g *demonGoal) collect(f *logic.Formula, wanted bool) {
	if f == nil {
		return
	}
	switch {
	case isName(f) && !wanted:
		g.shunned = append(g.shunned, f)
	case isName(f), f.Op == logic.Iff:
		g.seeks = true
	default:
		g.collect(f.Left, wanted != f.Op.NegatesLeft())
		g.collect(f.Right, wanted)
	}
}

func (c Setting) removalCost(states []logic.State) (total logic.Cost) {
	arena := c.Model.Arena()
	for _, s := range states {
		x, removable := arena.Removal(s)
		if !removable {
			return logic.Inf
		}
		total = total.Plus(arena.CutCost(x))
	}
	return total
}
