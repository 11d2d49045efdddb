package solver

import (
	"slices"

	"sabot/qbf"
)

// searchCircuit decides f by search.
func searchCircuit(t *turn, f *qbf.Formula) answer {
	if f = stratify(f); f.Output.Var() == 0 {
		return constant(f.Output)
	}
	s := newSearch(t, f.Prefix)
	for _, player := range [...]qbf.Quantifier{qbf.Exists, qbf.Forall} {
		if clause, ok := s.encode(f, player); !ok {
			return s.lost(player, clause)
		}
	}
	t.spend(60 * f.Circuit.NumArgs())
	return s.run()
}

// encode gives a player the clauses that say that its goal holds. It returns a clause that the player cannot satisfy, if any.
func (s *search) encode(f *qbf.Formula, player qbf.Quantifier) (clause []qbf.Lit, ok bool) {
	c, root := f.Circuit, goal(f, player)
	signs := c.Polarities(root)
	image := make([]qbf.Lit, c.Len())
	for v, level := range placement(f, signs) {
		if image[v] = qbf.Var(v).Lit(); c.IsGate(qbf.Var(v)) && signs[v] != 0 {
			image[v] = s.newVar(level+int32(f.Prefix[0].Quantifier), player).Lit()
		}
	}
	if clause = append(clause, root.Map(image)); !s.add(player, clause) {
		return clause, false
	}
	for v := root.Var(); c.IsGate(v); v-- {
		for _, l := range c.Args(v) {
			if clause = append(clause[:0], image[v].Not(), l.Map(image)); signs[v]&qbf.Positive != 0 && !s.add(player, clause) {
				return clause, false
			}
		}
		clause = append(clause[:0], image[v])
		for _, l := range c.Args(v) {
			clause = append(clause, l.Map(image).Not())
		}
		if signs[v]&qbf.Negative != 0 && !s.add(player, clause) {
			return clause, false
		}
	}
	return nil, true
}

const minGrouped = 4

// stratify returns a compact copy of f whose conjunctions nest by level: each takes in the conjunctions that only it uses,
// and has one argument for all that come from outer levels. A lemma then needs one literal to say that all went well there.
func stratify(f *qbf.Formula) *qbf.Formula {
	f = compact(f)
	c, levels := f.Circuit, levelsOf(f)
	uses := useCounts(c)
	absorbed := make([]bool, len(uses))
	for v := range qbf.Var(len(uses)) {
		for _, l := range c.Args(v) {
			absorbed[l.Var()] = uses[l.Var()] == 1 && !l.Negated() && c.IsGate(l.Var())
		}
	}
	image := make([]qbf.Lit, len(uses))
	var args, stack []qbf.Lit
	for v := range qbf.Var(len(uses)) {
		if image[v] = v.Lit(); !c.IsGate(v) || absorbed[v] {
			continue
		}
		for args, stack = args[:0], append(stack, c.Args(v)...); len(stack) > 0; {
			if l := pop(&stack); absorbed[l.Var()] {
				stack = append(stack, c.Args(l.Var())...)
			} else {
				args = append(args, l.Map(image))
			}
		}
		slices.SortFunc(args, func(l, m qbf.Lit) int { return int(levels[l.Var()] - levels[m.Var()]) })
		start := 0
		for i := 1; i < len(args); i++ {
			if i-start >= minGrouped && levels[args[i].Var()] > levels[args[i-1].Var()] {
				args[i-1], start = c.And(args[start:i]...), i-1
				levels.extend(c)
			}
		}
		image[v] = c.And(args[start:]...)
		levels.extend(c)
	}
	f.Output = f.Output.Map(image)
	return compact(f)
}

// placement returns for each gate the first block after which a player can set its variable, given the signs in its goal.
// That is when its value is known or, for a gate of one polarity, when it is known whether the gate is needed: "the rest
// of the game is won" is needed as soon as the game goes on. Placed late, it would keep every move in every lemma.
func placement(f *qbf.Formula, signs []qbf.Polarity) levels {
	c, known := f.Circuit, levelsOf(f)
	place := make(levels, c.Len())
	for v := qbf.Var(c.Len() - 1); v > 0; v-- {
		if place[v] = min(place[v], known[v]); signs[v] == qbf.Positive|qbf.Negative {
			place[v] = known[v]
		}
		var second int32 // a disjunct is needed when the others fail; only the deepest can be placed before it is known
		if signs[v]&qbf.Negative != 0 {
			deepest := 0
			for _, l := range c.Args(v) {
				if known[l.Var()] == known[v] {
					deepest++
				}
				if known[l.Var()] < known[v] || deepest > 1 {
					second = max(second, known[l.Var()])
				}
			}
		}
		for _, l := range c.Args(v) {
			place[l.Var()] = max(place[l.Var()], place[v], second)
		}
	}
	return place
}
