package moves

import (
	"slices"

	"sabot/internal/game/position"
)

// An Activity scores picks by how often they would have met a clause, recent clauses counting more.
type Activity struct {
	Favoured position.Cube // these picks rank before those of like activity

	score []float32
	step  float32
}

// growth is how much more each clause counts than the one before.
const growth = 1.01

// favour is by how much a favoured pick is more promising.
const favour = 1000

// Clone returns a copy.
func (a *Activity) Clone() Activity { return Activity{a.Favoured, slices.Clone(a.score), a.step} }

// Of returns a pick's score.
func (a *Activity) Of(pick position.Lit) float32 {
	if int(pick) >= len(a.score) {
		return 0
	}
	return a.score[pick]
}

// Bump raises the scores of some picks.
func (a *Activity) Bump(picks position.Cube) {
	a.step = max(a.step, 1) * growth
	if a.step > 1e20 { // before it overflows
		for i := range a.score {
			a.score[i] /= a.step
		}
		a.step = 1
	}
	for _, chunk := range picks {
		more := 64*int(chunk.Index+1) - len(a.score)
		if more > 0 {
			a.score = append(a.score, make([]float32, more)...)
		}
		for ; chunk.Mask != 0; chunk.Mask &= chunk.Mask - 1 {
			a.score[chunk.First()] += a.step
		}
	}
}

// Promise ranks a pick by its activity per unit of cost. Among picks with no activity, the cheaper ranks higher.
func (a *Activity) Promise(b *position.Board, pick position.Lit) float32 {
	promise := (a.Of(pick) + 1e-3) / float32(b.Cost(pick))
	if a.Favoured.Has(pick) {
		promise *= favour
	}
	return promise
}

// rank appends some picks with their promise.
func (a *Activity) rank(b *position.Board, list []ranked, picks position.Cube) []ranked {
	first := len(list)
	for _, chunk := range picks {
		for ; chunk.Mask != 0; chunk.Mask &= chunk.Mask - 1 {
			list = append(list, ranked{chunk.First(), a.Promise(b, chunk.First())})
		}
	}
	b.Count(2 * (len(list) - first))
	return list
}

// ranked is a pick with its promise.
type ranked struct {
	pick    position.Lit
	promise float32
}

// compare puts the more promising pick first.
func (x ranked) compare(y ranked) int {
	switch {
	case x.promise > y.promise:
		return -1
	case x.promise < y.promise:
		return 1
	}
	return int(x.pick - y.pick)
}
