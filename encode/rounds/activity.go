package rounds

import "sabot/qbf/frames"

// An activity scores wishes by how often they would have answered a threat, recent threats counting more.
type activity struct {
	score []float32
	step  float32
}

// growth is how much more each threat counts than the one before.
const growth = 1.01

func (a *activity) of(wish frames.Lit) float32 {
	if int(wish) >= len(a.score) {
		return 0
	}
	return a.score[wish]
}

func (w *worker) bump(a *activity, wishes frames.Cube) {
	if more := 64*len(w.holds) - len(a.score); more > 0 {
		a.score = append(a.score, make([]float32, more)...)
	}
	if a.step = max(a.step, 1) * growth; a.step > 1e20 {
		for i := range a.score {
			a.score[i] /= a.step
		}
		a.step = 1
	}
	for _, chunk := range wishes {
		for ; chunk.Mask != 0; chunk.Mask &= chunk.Mask - 1 {
			a.score[chunk.First()] += a.step
		}
	}
}

// promise ranks a wish by its activity per unit of cost. Among wishes with no activity, the cheaper ranks higher.
func (w *worker) promise(a *activity, wish frames.Lit) float32 {
	return (a.of(wish) + 1e-3) / float32(w.cost(pairOf(wish)))
}

// A rankedWish is a wish with its promise.
type rankedWish struct {
	wish    frames.Lit
	promise float32
}

// compare puts the more promising wish first.
func (x rankedWish) compare(y rankedWish) int {
	switch {
	case x.promise > y.promise:
		return -1
	case x.promise < y.promise:
		return 1
	}
	return int(x.wish - y.wish)
}
