package symbolic

import (
	"slices"

	"sabot/qbf"
)

// Whether a path closes a fair loop depends on its past. A watch keeps what matters of that in a few more bits, so that
// the rest of the search is a function of the position. This is Biere, Artho and Schuppan's reduction of liveness to
// safety: the walker says when the loop begins, and the watch saves that state and notes the conditions met since.

// A pathWatch follows a path for some queries. Before the first step all its bits are false.
type pathWatch struct {
	queries []queryWatch
	loops   Word // one bit, that the loop has begun, or none if no query takes an infinite path
	saved   Word // the state in which it began
}

type queryWatch struct {
	Query
	strayed       qbf.Lit // a step was not allowed
	fair, neglect Word    // by condition: the loop has met it
}

// newPathWatch returns a watch that has the values of newBit, in the order of its method bits.
func newPathWatch(queries []Query, newBit func() qbf.Lit, stateBits int) *pathWatch {
	w := new(pathWatch)
	for _, q := range queries {
		watch := queryWatch{Query: q, strayed: newBit()}
		watch.fair = newWord(len(q.Fair), newBit)
		watch.neglect = newWord(len(q.Neglect), newBit)
		w.queries = append(w.queries, watch)
	}
	if slices.ContainsFunc(queries, func(q Query) bool { return len(q.Neglect) > 0 }) {
		w.loops = newWord(1, newBit)
		w.saved = newWord(stateBits, newBit)
	}
	return w
}

func newWord(length int, newBit func() qbf.Lit) Word {
	w := make(Word, length)
	for i := range w {
		w[i] = newBit()
	}
	return w
}

func (w *pathWatch) bits() (all Word) {
	for _, q := range w.queries {
		all = slices.Concat(all, Word{q.strayed}, q.fair, q.neglect)
	}
	return slices.Concat(all, w.loops, w.saved)
}

// step makes a round a walk and takes note of it. It returns whether some query has a path that ends with this step.
func (w *pathWatch) step(r *round) qbf.Lit {
	c := r.circuit
	r.walk()
	inLoop, closes := w.followLoop(r)
	note := func(met Word, conditions []Condition) {
		for i, condition := range conditions {
			met[i] = c.And(inLoop, c.Or(met[i], r.meets(condition)))
		}
	}
	var ends []qbf.Lit
	for i := range w.queries {
		q := &w.queries[i]
		ends = append(ends, c.And(q.strayed.Not(), r.read(q.Target)))
		q.strayed = c.Or(q.strayed, r.read(q.Allowed).Not())
		note(q.fair, q.Fair)
		note(q.neglect, q.Neglect)
		ends = append(ends, c.And(q.strayed.Not(), closes, c.And(q.fair...), c.And(q.neglect...).Not()))
	}
	return c.Or(ends...)
}

// followLoop lets the loop begin with a step. It returns whether the step is in the loop, and whether it closes it.
func (w *pathWatch) followLoop(r *round) (inLoop, closes qbf.Lit) {
	if len(w.loops) == 0 {
		return qbf.False, qbf.False
	}
	c := r.circuit
	for i, bit := range r.before {
		w.saved[i] = c.Ite(w.loops[0], w.saved[i], bit)
	}
	inLoop = c.Or(w.loops[0], r.choose(0, "the loop begins", 0))
	w.loops[0] = inLoop
	return inLoop, c.And(inLoop, equal(c, w.saved, r.after))
}

// isHopeful returns whether some query has allowed all the steps.
func (w *pathWatch) isHopeful(c *qbf.Circuit) qbf.Lit {
	var allowed []qbf.Lit
	for _, q := range w.queries {
		allowed = append(allowed, q.strayed.Not())
	}
	return c.Or(allowed...)
}
