package rounds

import (
	"slices"

	"sabot/encode/internal/round"
	"sabot/logic"
	"sabot/qbf/frames"
)

// The demon must leave every state an edge. That limits her moves, and so is part of the reason for a win or a loss.

// keepsSerial reports whether one more wish still leaves its state an edge. If not, the state joins the core.
func (w *worker) keepsSerial(p *picker, wish frames.Lit) bool {
	if !isCut(wish) {
		return true
	}
	s := w.endpoints(pairOf(wish)).From
	for _, e := range w.out(s) {
		if e.pair != pairOf(wish) && round.Outlasts(w.has(e.pair), w.branching.chosen.Has(e.pair.absent())) {
			return true
		}
	}
	if !slices.Contains(p.stuck, s) {
		p.stuck = append(p.stuck, s)
	}
	return false
}

// noteStuck adds to a cube why the demon could not empty the states of the core: they have no other edges.
func (w *worker) noteStuck(cube *frames.Builder, p *picker) {
	for _, s := range p.stuck {
		for _, e := range w.possible(s) {
			if !w.has(e.pair) {
				w.note(cube, e.pair.absent())
			}
		}
	}
}

// noteSurvivors adds to a cube why the cuts among the wishes are legal: an edge that each of their states keeps.
// It takes one that the cube has, or else the one least likely to be cut.
func (w *worker) noteSurvivors(cube *frames.Builder, wishes []frames.Lit, a *activity) {
	if len(wishes) == 0 {
		return
	}
	cuts, done := w.gatherWishes(wishes), logic.NoState
	for _, wish := range wishes {
		s := w.endpoints(pairOf(wish)).From
		if !isCut(wish) || s == done {
			continue
		}
		best := pair(-1)
		for _, e := range w.out(s) {
			if !round.Outlasts(w.has(e.pair), cuts.Has(e.pair.absent())) {
				continue
			}
			if cube.Has(e.pair.present()) || !w.volatile.Has(e.pair.present()) {
				best = e.pair
				break
			}
			if best < 0 || w.promise(a, e.pair.absent()) < w.promise(a, best.absent()) {
				best = e.pair
			}
		}
		w.note(cube, best.present())
		done = s
	}
	w.release(cuts)
}
