package rounds

import "sabot/qbf/frames"

// An activity scores wishes by how often they would have answered a threat, recent threats counting more.
type activity struct {
	score []float32
	step  float32
}

func (w *worker) bump(a *activity, wishes frames.Cube) {
	if more := 64*len(w.holds) - len(a.score); more > 0 {
		a.score = append(a.score, make([]float32, more)...)
	}
	a.step = max(a.step, 1) * w.style.growth
	if a.step > 1e20 {
		for i := range a.score {
			a.score[i] /= a.step
		}
		a.step = 1
	}
	for wish := range wishes.Lits() {
		a.score[wish] += a.step
	}
}

// promise ranks a wish by its activity per unit of cost. A wish that nobody on the side affords ranks below all others.
func (w *worker) promise(a *activity, wish frames.Lit) float32 {
	if int(wish) >= len(a.score) {
		return 1e-3 / float32(w.cost(pairOf(wish)))
	}
	return (a.score[wish] + 1e-3) / float32(w.cost(pairOf(wish)))
}
