package solver

import (
	"slices"

	"sabot/internal/collect"
	"sabot/qbf"
)

// A rule is one step of a refutation of the loser, and one entry in the decision lists of the winner's variables.
//
// The first rule whose clause is false, and that has a variable in its move, sets that variable. A rule's clause speaks
// only of blocks before its move. The loser cannot reach its goal in a play where the clause is false, the clauses of
// all earlier rules hold, and the move is made. So if it does reach its goal, every clause holds, by induction; and the
// last one is empty. This is Balabanov and Jiang's reading of Q-resolution, and it fits abstraction refinement too.
type rule struct {
	clause []qbf.Lit
	move   []qbf.Lit // inputs of the winner, to be made true
	// free says that the winner just commits to the move where the clause is false.
	// There is no claim that the clause holds.
	free bool
}

// A builder makes a strategy for the formula of the race. It starts with one for the problem that was decided, and
// undoes the rewritings from the last to the first. Values always holds the strategy for the formula that it has got
// to.
type builder struct {
	qbf.Strategy
	stage  []qbf.Lemma   // those of the step that is being undone
	stages [][]qbf.Lemma // those of the later steps, the last first
	inList []bool        // by node: it is part of a decision list
	walker walker
}

// strategy builds the winner's strategy. Without rules, it is right only for the first block.
func (a answer) strategy(prefix qbf.Prefix) *qbf.Strategy {
	b := &builder{Strategy: qbf.Strategy{Winner: a.winner, Circuit: new(qbf.Circuit)}}
	for _, block := range prefix {
		for _, v := range block.Vars {
			b.Values = grown(b.Values, int(v)+1)
			if block.Quantifier != a.winner && a.rules != nil {
				b.Values[v] = b.Circuit.Input()
			}
		}
	}
	if a.rules != nil {
		b.follow(a.of, a.rules())
	} else {
		b.fix(a.of.Prefix, a.of.provenance, a.move)
	}
	for h := a.of.history; h != nil; h = h.earlier {
		if h.undo != nil {
			b.stages = append(b.stages, b.stage)
			b.stage = nil
			h.undo(b)
		}
	}
	slices.Reverse(b.stages)
	b.Lemmas = append(b.stage, slices.Concat(b.stages...)...)
	return &b.Strategy
}

func (b *builder) loser() qbf.Quantifier { return b.Winner.Dual() }

// fix makes those literals true that are the winner's. The prefix must number its variables from 1.
func (b *builder) fix(prefix qbf.Prefix, p provenance, lits []qbf.Lit) {
	levels := prefix.Levels(numVars(prefix) + 1)
	for _, l := range lits {
		if prefix[levels[l.Var()]].Quantifier == b.Winner {
			b.Values[p.original(l.Var())] = qbf.Const(!l.Negated())
		}
	}
}

// images replaces literals of a problem's circuit by their values under the strategy.
func (b *builder) images(f *problem, lits []qbf.Lit) []qbf.Lit {
	isNotConstant := func(v qbf.Var) bool { return v != 0 }
	value := func(v qbf.Var) qbf.Lit { return b.Values[f.original(v)] }
	b.walker.substitute(b.Circuit, f.Circuit, lits, isNotConstant, value)
	return lits
}

func (b *builder) image(f *problem, l qbf.Lit) qbf.Lit { return b.images(f, []qbf.Lit{l})[0] }

// claim adds the lemma that a literal of the strategy's circuit holds.
func (b *builder) claim(l qbf.Lit) {
	if l != qbf.True {
		b.stage = append(b.stage, qbf.Lemma{Holds: l})
	}
}

// claimImplied adds lemmas by which the loser loses nothing if each gate of f gives way to its image, a literal of g.
// A checker can prove each from those of the gate's arguments, where it would be lost comparing two whole circuits.
func (b *builder) claimImplied(f, g *problem, image []qbf.Lit) {
	b.claimImpliedIf(qbf.True, f, g, image)
}

// claimImpliedIf is claimImplied for the plays in which a literal of the strategy's circuit holds.
func (b *builder) claimImpliedIf(given qbf.Lit, f, g *problem, image []qbf.Lit) {
	var before, after []qbf.Lit
	for v, signs := range f.Circuit.Polarities(goal(f, b.loser())) {
		for _, l := range [...]qbf.Lit{qbf.Var(v).Lit(), qbf.Var(v).Lit().Not()} {
			if signs&qbf.Positive.Through(l) != 0 && f.Circuit.IsGate(l.Var()) {
				before = append(before, l)
				after = append(after, l.Map(image))
			}
		}
	}
	b.images(f, before)
	b.images(g, after)
	for i := range before {
		b.claim(b.Circuit.Or(given.Not(), before[i].Not(), after[i]))
	}
}

// override makes a literal of an original variable true wherever the literal of a lemma does not hold.
func (b *builder) override(l qbf.Lit, lemma *qbf.Lemma) {
	fails := l.Not().Map(b.Values)
	link := b.Circuit.And(lemma.Holds, fails)
	if link != fails && link != lemma.Holds && link != qbf.False {
		// The last gate of a list, or one for a unit clause, may well be a gate of the formula too, which a checker
		// must not put off. So these are not named as links.
		b.inList = grown(b.inList, b.Circuit.Len())
		if b.inList[fails.Var()] && lemma.Holds.Negated() && b.Circuit.IsGate(lemma.Holds.Var()) {
			lemma.Links = append(lemma.Links, link.Var())
		}
		b.inList[link.Var()] = true
	}
	b.Values[l.Var()] = link.NotIf(!l.Negated())
}

// follow gives the winner the decision lists of some rules. It goes through the blocks from the outermost in, so that
// the functions that a clause reads are complete.
func (b *builder) follow(f *problem, rules []rule) {
	c := f.Circuit
	levels := levelsOf(f)
	lists := decisionLists(f, levels, rules)
	gates := gatesRead(f, levels, rules)

	image := make([]qbf.Lit, c.Len())
	var args []qbf.Lit
	mapped := func(lits []qbf.Lit) []qbf.Lit {
		args = args[:0]
		for _, l := range lits {
			args = append(args, l.Map(image))
		}
		return args
	}
	lemmas := make([]qbf.Lemma, len(rules))
	built := make([]bool, len(rules))
	lemma := func(i int32) *qbf.Lemma {
		if !built[i] {
			built[i] = true
			lemmas[i].Holds = b.Circuit.Or(mapped(rules[i].clause)...)
		}
		return &lemmas[i]
	}
	for level, block := range f.Prefix {
		for _, e := range lists[level] { // where no rule applies, a variable does as its last one says
			b.Values[f.original(e.move.Var())] = qbf.Const(!e.move.Negated())
		}
		for _, e := range slices.Backward(lists[level]) {
			b.override(f.originalLit(e.move), lemma(e.rule))
		}
		for _, v := range block.Vars {
			image[v] = b.Values[f.original(v)]
		}
		for _, v := range gates[level] {
			image[v] = b.Circuit.And(mapped(c.Args(v))...)
		}
	}
	b.claim(goal(f, b.loser()).Map(image))
	for i, r := range rules {
		l := lemma(int32(i))
		if !r.free && l.Holds != qbf.True {
			b.stage = append(b.stage, *l)
		}
	}
}

// A listEntry is one literal of a rule's move.
type listEntry struct {
	rule int32
	move qbf.Lit
}

// decisionLists sorts the moves of some rules by block.
func decisionLists(f *problem, levels levels, rules []rule) [][]listEntry {
	lists := make([][]listEntry, len(f.Prefix))
	for i, r := range rules {
		for _, l := range r.move {
			level := levels[l.Var()]
			lists[level] = append(lists[level], listEntry{int32(i), l})
		}
	}
	return lists
}

// gatesRead lists by level the gates that the output or the clauses of some rules depend on.
func gatesRead(f *problem, levels levels, rules []rule) [][]qbf.Var {
	roots := []qbf.Lit{f.Output}
	isRoot := make([]bool, f.Circuit.Len())
	for _, r := range rules {
		for _, l := range r.clause {
			if !isRoot[l.Var()] {
				isRoot[l.Var()] = true
				roots = append(roots, l)
			}
		}
	}
	gates := make([][]qbf.Var, len(f.Prefix))
	for v, signs := range f.Circuit.Polarities(roots...) {
		if signs != 0 && f.Circuit.IsGate(qbf.Var(v)) {
			gates[levels[v]] = append(gates[levels[v]], qbf.Var(v))
		}
	}
	return gates
}

// negations returns the negation of each literal, in a new slice.
func negations(lits []qbf.Lit) []qbf.Lit { return collect.Map(lits, qbf.Lit.Not) }
