package plan

import (
	"sabot/encode/rounds"
	"sabot/internal/game/round"
	"sabot/internal/game/term"
	"sabot/logic"
	"sabot/logic/cert"
)

// maxSubformulas bounds the operands that are taken: each subformula may cost a pass over the model.
const maxSubformulas = 2000

// A player is the one who picks in a round.
type player struct {
	angel  bool
	budget logic.Cost
}

// price returns what the player pays to turn a switch on, or off.
func (p player) price(arena *logic.Arena, x logic.Switch, on bool) logic.Cost {
	switch {
	case on != p.angel:
		return logic.Inf
	case on:
		return arena.AddCost(x)
	}
	return arena.CutCost(x)
}

// A kind is a connective of a goal.
type kind uint8

const (
	plain   kind = iota // it does not depend on the switches
	removed             // the atom
	both
	either
	counts   // the states where left is met weigh at least so much
	paths    // some path leads through left to right, or none does
	gains    // the same for what is gained in an attack graph
	joins    // the members, which are the states where left is not met, are connected
	strays   // this member lacks a path to the earlier ones, or from them; see strays.go
	survives // the player of a nested round cannot bring about left
	opaque   // see opaque.go
)

// A goal is a subformula with the truth value that the player wants for it. Negations have been pushed inwards, but the
// formula keeps its shape, since certificates name subformulas by their places.
type goal struct {
	kind        kind
	place       int // in the formula, as in cert.Fact
	want        bool
	left, right *goal
	formula     *logic.Formula // the subformula
	measured    bool           // of counts: it has a fact even if no plan can change its value
	oracle      *rounds.Oracle // of an opaque goal

	met      []bool      // of a plain goal, by state
	least    int64       // of counts, in the units of the scale
	scale    *term.Scale // of counts
	members  *goal       // of strays: it is met in the members
	reversed bool        // of strays: the paths go against the arcs
	blocked  bool        // of paths and gains: the player wants that there is none
	bound    int         // of paths: the most steps
	nested   player      // of survives
	unit     logic.Cost  // of survives: all that its player may pay is a multiple
	operator int         // of survives, as in cert.Operators
}

// blocksAllPaths reports whether the player wants that there is no path, of any length.
func (g *goal) blocksAllPaths() bool { return g.kind == paths && g.blocked && g.bound == unbounded }

// weight returns what a state adds to a count, in units.
func (g *goal) weight(s logic.State) int64 { return int64(g.scale.Weights[s] / g.scale.Unit) }

func (g *goal) hasCount() bool {
	return g != nil && (g.kind == counts || g.left.hasCount() || g.right.hasCount())
}

// A question is a formula whose outermost operator is one player's single round.
type question struct {
	formula    *logic.Formula
	holdsIfWon bool
	steps      bool // the operator is X
	player     player
	goal       *goal
	asksBudget bool
	asksCount  *goal // the atmost that has the "?"

	demonBudget, angelBudget logic.Cost // the largest in any round of the formula
}

// asks reports whether the formula has a "?".
func (q *question) asks() bool { return q.asksBudget || q.asksCount != nil }

// A reader turns a formula into a question.
type reader struct {
	*question
	model     *logic.Model
	terms     *term.Table
	oracle    *rounds.Oracle // if not nil, it decides what has no rows
	places    int            // the subformulas so far
	operators int            // likewise
	searches  bool           // the operand has more than plain goals and connectives
	declined  bool
}

// readQuestion returns nil if the formula is not one that this package takes. The oracle may be nil.
func readQuestion(m *logic.Model, f *logic.Formula, oracle *rounds.Oracle) *question {
	q := &question{formula: f}
	negations := 0
	for ; f.Op == logic.Not; f = f.Left {
		negations++
	}
	if (f.Op != logic.Now && f.Op != logic.Next) || (oracle == nil && isTooLarge(f)) {
		return nil
	}
	quantifier := f.Quantifier
	isNegated := negations%2 == 1
	q.holdsIfWon = isNegated == quantifier.Dual
	q.steps = f.Op == logic.Next
	q.asksBudget = quantifier.Asks()

	r := reader{question: q, model: m, terms: term.NewTable(m), oracle: oracle, places: negations + 1, operators: 1}
	if q.asksBudget {
		q.player = r.lonePlayer(logic.WithBudget(f, logic.MaxCost).Quantifier)
	} else {
		q.player = r.lonePlayer(quantifier)
	}
	own := quantifier.Demon
	if q.player.angel {
		own = quantifier.Angel
	}
	asksOwnBudget := own.Asked || own.TotalAsked
	if r.declined || q.asksBudget != asksOwnBudget {
		return nil
	}
	q.goal = r.read(f.Left, !quantifier.Dual, setting{required: !q.steps, mayNest: !q.steps})
	if r.declined || (q.steps && !r.searches) {
		return nil
	}
	return q
}

// isTooLarge stops counting early, since a formula that shares subformulas may have exponentially many.
func isTooLarge(f *logic.Formula) bool {
	count := 0
	for range f.Subformulas() {
		count++
		if count > maxSubformulas {
			return true
		}
	}
	return false
}

// lonePlayer returns the team of a quantifier, which must be its only player with a budget.
func (r *reader) lonePlayer(q logic.Quantifier) player {
	rules := round.Of(q)
	r.demonBudget = max(r.demonBudget, rules.Demon.Budget)
	r.angelBudget = max(r.angelBudget, rules.Angel.Budget)
	isAlone := rules.Demon.Team != rules.Angel.Team && (rules.Demon.Budget == 0 || rules.Angel.Budget == 0)
	if !isAlone || rules.Obstruct || q.Asks() {
		r.declined = true
	}
	budget := max(rules.Demon.Budget, rules.Angel.Budget)
	return player{angel: rules.Angel.Team, budget: min(budget, logic.MaxCost)}
}

// A setting says where in the operand a subformula stands.
type setting struct {
	required bool // every plan must meet it, at the state that is checked
	mayNest  bool
}

// readRows is read for a subformula that has rows. It declines any other.
func (r *reader) readRows(f *logic.Formula, want bool, at setting) *goal {
	g := &goal{place: r.places, want: want}
	r.places++
	if r.declined {
		return g
	}
	t, err := r.terms.Add(f)
	switch {
	case err == nil && !t.Temporal && !hasPath(f):
		g.met = r.evaluate(t, want)
		r.places += size(f) - 1
	case f.Op == logic.Atom:
		g.kind = removed
	case f.Op == logic.Not:
		return r.read(f.Left, !want, at)
	case f.Op == logic.And, f.Op == logic.Or, f.Op == logic.Implies:
		r.readConnective(g, f, at)
	case f.Op == logic.AtMost, f.Op == logic.Everywhere, f.Op == logic.Somewhere:
		r.readCount(g, f, at)
	case f.Op == logic.Connected:
		r.readConnected(g, f, at)
	case f.Op.IsPath():
		return r.readPath(g, f, at)
	default:
		r.declined = true
	}
	return g
}

func (r *reader) readConnective(g *goal, f *logic.Formula, at setting) {
	isConjunction := f.Op == logic.And
	if g.want == isConjunction {
		g.kind = both
	} else {
		g.kind = either
		at.required = false
	}
	wantLeft := g.want
	if f.Op == logic.Implies {
		wantLeft = !wantLeft
	}
	g.left = r.read(f.Left, wantLeft, at)
	g.right = r.read(f.Right, g.want, at)
}

func size(f *logic.Formula) (count int) {
	for range f.Subformulas() {
		count++
	}
	return count
}

func hasPath(f *logic.Formula) bool {
	for g := range f.Subformulas() {
		if g.Op.IsPath() {
			return true
		}
	}
	return false
}

// evaluate says in which states a term that is not temporal has a value.
func (r *reader) evaluate(t term.Term, value bool) []bool {
	met := make([]bool, r.model.NumStates())
	switch t.Kind {
	case term.Atom:
		for _, s := range t.States {
			met[s] = true
		}
	case term.And: // met says where it fails
		value = !value
		for _, arg := range t.Args {
			for s, fails := range r.evaluate(arg, false) {
				met[s] = met[s] || fails
			}
		}
	case term.Iff:
		left := r.evaluate(t.Args[0], true)
		for s, right := range r.evaluate(t.Args[1], true) {
			met[s] = left[s] == right
		}
	}
	if value == t.Negated {
		for s := range met {
			met[s] = !met[s]
		}
	}
	return met
}

// readCount reads atmost, everywhere or somewhere. Each of them, or for somewhere its negation, says that the operand
// has some value in states that weigh at most so much.
func (r *reader) readCount(g *goal, f *logic.Formula, at setting) {
	counted := f.Op != logic.Everywhere // that value
	wantsFew := g.want != (f.Op == logic.Somewhere)
	r.weigh(g, f, wantsFew)
	g.left = r.read(f.Left, counted != wantsFew, setting{mayNest: at.mayNest})
	if f.CountAsked {
		r.asksCount = g
		r.declined = r.declined || !at.required
	}
}

// weigh makes a goal a count on the scale of f: that its limit is kept, or passed.
func (r *reader) weigh(g *goal, f *logic.Formula, kept bool) {
	r.searches = true
	g.kind = counts
	var err error
	g.scale, err = term.NewScale(r.model, f)
	if err != nil || g.scale.Total/g.scale.Unit >= maxUnits {
		r.declined = true
		return
	}
	needed := min(max(g.scale.Needs(kept), 0), g.scale.Total+1)
	g.least = int64((needed + g.scale.Unit - 1) / g.scale.Unit)
}

// readConnected reads that the members are connected, or else that some state is a stray.
func (r *reader) readConnected(g *goal, f *logic.Formula, at setting) {
	r.searches = true
	r.places += cert.NumStrays
	members := r.read(f.Left, !g.want, setting{mayNest: at.mayNest})
	if g.want {
		g.kind = joins
		g.left = members
		return
	}
	r.weigh(g, f, false)
	g.left = &goal{kind: strays, place: g.place + 2, want: true, members: members, left: members}
	if !r.model.Undirected() {
		reversed := &goal{kind: strays, place: g.place + 3, want: true, members: members, reversed: true}
		g.left = &goal{kind: either, place: g.place + 1, want: true, left: g.left, right: reversed}
	}
}

func (r *reader) readPath(g *goal, f *logic.Formula, at setting) *goal {
	q := f.Quantifier
	g.operator = r.operators
	r.operators++
	r.searches = true
	static := !q.Asks() && round.Of(q) == round.Rules{}
	saysSomePath := q.Dual && (f.Op == logic.Finally || f.Op == logic.Until)
	saysNoPath := !q.Dual && (f.Op == logic.Globally || f.Op == logic.Release)
	wantsItsTeamToLose := g.want == q.Dual
	switch {
	case f.Op == logic.Now && static:
		return r.read(f.Left, g.want, at)
	case f.Op == logic.Now && at.mayNest && wantsItsTeamToLose:
		g.kind = survives
		g.nested = r.lonePlayer(q)
		g.left = r.read(f.Left, !q.Dual, setting{})
	case static && (saysSomePath || saysNoPath):
		g.blocked = g.want == saysNoPath
		r.readReachability(g, f, setting{mayNest: at.mayNest})
	default:
		r.declined = true
	}
	return g
}

func (r *reader) readReachability(g *goal, f *logic.Formula, at setting) {
	g.kind = paths
	if r.model.Gates() != nil {
		g.kind = gains
	}
	g.bound = unbounded
	if f.Bounded {
		g.bound = min(f.Bound, unbounded-1)
	}
	if f.Right == nil {
		g.right = r.read(f.Left, g.want, at)
		return
	}
	g.left = r.read(f.Left, g.want, at)
	g.right = r.read(f.Right, g.want, at)
}
