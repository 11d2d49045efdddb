package rounds

import (
	"sabot/logic"
	"sabot/qbf/frames"
)

// Cubes cannot count. When the traveller has many more winning edges than the demon can cut, each small set of them
// gives a cube, and the demon's attempts to break them multiply with every round. A margin counts them at once.

// A margin is a condition on a position: of these edges, those that are missing cost at most slack.
type margin struct {
	edges frames.Cube
	slack logic.Cost
}

// slack returns what the demon could still cut of a margin. It is negative if the position does not meet it.
func (w *worker) slack(m *margin) logic.Cost {
	left := m.slack
	for _, chunk := range m.edges {
		for chunk.Mask &^= w.holds[chunk.Index]; chunk.Mask != 0 && left >= 0; chunk.Mask &= chunk.Mask - 1 {
			left -= w.cost(pairOf(chunk.First()))
		}
	}
	return left
}

// pin adds to a cube enough of a margin's present edges that the margin is met wherever the cube fits.
func (w *worker) pin(cube *frames.Builder, m *margin) {
	left := w.slack(m)
	for l := range m.edges.Lits() {
		switch cost := w.cost(pairOf(l)); {
		case !w.holds.Has(l) || cube.Has(l):
		case cost <= left:
			left -= cost
		default:
			cube.Add(l)
		}
	}
}

// instance returns a lemma without a margin that follows from l and fits the position.
func (w *worker) instance(l *lemma) *lemma {
	if l.margin == nil {
		return l
	}
	why := w.newSupport()
	why.cube.AddCube(l.cube)
	w.pin(&why.cube, l.margin)
	special := w.conclude(why, l.op, l.state, l.value, l.level)
	special.rule, special.premises = byInstance, []premise{{lemma: l, step: arc{other: l.state}}}
	return special
}

// carry returns the margin under which a round's cuts cannot spoil m, or nil if they can at this position.
func (w *worker) carry(m *margin, budget logic.Cost) *margin {
	left := w.slack(m) - budget
	if left < 0 {
		return nil
	}
	carried := &margin{slack: left, edges: make(frames.Cube, 0, len(m.edges))}
	for _, chunk := range m.edges {
		carried.edges = extend(carried.edges, chunk.Index, chunk.Mask&w.holds[chunk.Index])
	}
	return carried
}

// outnumber looks among a lost round's threats for those that only cutting their own step answers. If these steps cost
// more than two rounds' budgets, it makes them the core and returns them as a margin.
func (w *worker) outnumber(p *picker) *margin {
	steps, total := w.builders.get(), logic.Cost(0)
	defer w.release(steps)
	var counted []int
	for i, t := range p.threats {
		word, cut := t.step.pair.absent().Word()
		if len(t.wish) == 0 && len(t.forgo) == 0 {
			return nil // one threat is enough
		}
		if len(t.wish) != 1 || t.wish[0] != (frames.Chunk{Index: word, Mask: cut}) || len(t.forgo) > 0 ||
			len(t.reply) > 0 || t.claim != nil || t.cube.Has(t.step.pair.present()) || steps.Has(t.step.pair.present()) ||
			total > 4*logic.MaxCost {
			continue
		}
		steps.Add(t.step.pair.present())
		total, counted = total+w.cost(t.step.pair), append(counted, i)
	}
	budget := p.side.budget[demon]
	if total <= 2*budget || len(counted) < 4 {
		return nil
	}
	p.stuck = p.stuck[:0]
	for i := range p.threats {
		p.threats[i].core = false
	}
	for _, i := range counted {
		t := &p.threats[i]
		word, present := t.step.pair.present().Word()
		for j := range t.reason {
			if t.reason[j].Index == word {
				t.reason[j].Mask &^= present
			}
		}
		t.core = true
	}
	return &margin{edges: steps.Cube(), slack: min(total-budget-1, logic.MaxCost)}
}

// merge returns a margin that implies both. Either may be nil.
func (w *worker) merge(a, b *margin) *margin {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	return &margin{edges: w.union(a.edges, b.edges), slack: min(a.slack, b.slack)}
}
