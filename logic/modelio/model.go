package modelio

import (
	"cmp"
	"slices"

	"sabot/logic"
)

// Model gives the graph's attributes their meaning, as the options say.
func (g *Graph) Model(o Options) (*logic.Model, error) {
	var notes []string // held back, so that an error is the only message
	tell := o.Note
	o.Note = func(text string) { notes = append(notes, text) }

	parts := logic.Parts{Names: g.ids, Labels: g.labels(), Initial: logic.NoState}
	initial, err := g.initial(o)
	if err != nil {
		return nil, err
	}
	if parts.AbsentCost, err = g.absentCost(o); err != nil {
		return nil, err
	}
	if parts.Atoms, err = g.atoms(o); err != nil {
		return nil, err
	}
	if parts.Edges, err = g.pairs(o); err != nil {
		return nil, err
	}
	m, err := g.withInitial(parts, initial)
	if err != nil {
		return nil, err
	}
	if tell != nil {
		o.Note = tell
		g.noteDirections(m, o)
		g.noteLookalikes(o)
		for _, text := range notes {
			tell(text)
		}
	}
	return m, nil
}

// withInitial makes the model. Only a model can look up a label, so for one it is made twice.
func (g *Graph) withInitial(parts logic.Parts, initial string) (*logic.Model, error) {
	if s := slices.Index(g.ids, initial); s >= 0 && initial != "" {
		parts.Initial, initial = logic.State(s), ""
	}
	m, err := logic.NewModel(parts)
	if err != nil {
		return nil, g.errorf("%w", err)
	}
	if initial == "" {
		return m, nil
	}
	if parts.Initial, err = m.Lookup(initial); err != nil {
		return nil, g.errorf("initial: %w", err)
	}
	return logic.NewModel(parts)
}

// pairs turns the listed edges into one arc a pair, and makes the graph serial.
func (g *Graph) pairs(o Options) ([]logic.Edge, error) {
	arcs, ends, err := g.arcsBySource(o)
	if err != nil {
		return nil, err
	}
	pairs := arcs[:0] // never overtakes the row being read, since each row has a spare place
	parallel, start := 0, int32(0)
	var deadEnds []string
	for i, end := range ends {
		s, row, first, serial := logic.State(i), arcs[start:end], len(pairs), false
		start = end + 1
		slices.SortFunc(row, func(a, b logic.Edge) int { return cmp.Compare(a.To, b.To) })
		for _, e := range row {
			serial = serial || !e.Absent
			if len(pairs) == first || pairs[len(pairs)-1].To != e.To {
				pairs = append(pairs, e)
				continue
			}
			merged := &pairs[len(pairs)-1]
			if merged.Absent != e.Absent {
				return nil, g.bothPresentAndAbsent(e.Pair(), o)
			}
			if merged.Cost = merged.Cost.Plus(e.Cost); merged.Cost > logic.MaxCost {
				merged.Cost = logic.Inf // no budget reaches it
			}
			parallel++
		}
		if serial && !o.Loops {
			continue
		}
		loop := logic.Edge{From: s, To: s, Cost: logic.Inf}
		if k := slices.IndexFunc(pairs[first:], func(e logic.Edge) bool { return e.To == s }); k >= 0 {
			pairs[first+k] = loop
		} else {
			pairs = append(pairs, loop)
		}
		if !o.Loops {
			deadEnds = append(deadEnds, g.ids[s])
		}
	}
	if parallel > 0 {
		o.notef("%s merged: parallel arcs are one arc, whose cost is their sum", count(parallel, "arc"))
	}
	if deadEnds != nil {
		o.notef("%s got a self-loop that cannot be cut: %s", count(len(deadEnds), "dead end"), brief(deadEnds))
	}
	return pairs, nil
}

// arcsBySource groups the arcs by source, in one pass. The row of state s stops at ends[s], where a place is spare.
func (g *Graph) arcsBySource(o Options) (arcs []logic.Edge, ends []int32, err error) {
	costs, err := g.costs(o)
	if err != nil {
		return nil, nil, err
	}
	absent, err := g.absent()
	if err != nil {
		return nil, nil, err
	}
	ends = make([]int32, len(g.ids))
	for _, l := range g.links {
		ends[l.from]++
		if l.twoWay(o) {
			ends[l.to]++
		}
	}
	var total int32
	for s, degree := range ends {
		ends[s], total = total, total+degree+1
	}
	arcs = make([]logic.Edge, total)
	add := func(i int, from, to logic.State) {
		arcs[ends[from]] = logic.Edge{From: from, To: to, Cost: costs[i], Absent: absent[i]}
		ends[from]++
	}
	for i, l := range g.links {
		add(i, l.from, l.to)
		if l.twoWay(o) {
			add(i, l.to, l.from)
		}
	}
	return arcs, ends, nil
}

// twoWay reports whether the link is two arcs.
func (l link) twoWay(o Options) bool { return (l.undirected || o.Undirected) && l.from != l.to }

func (g *Graph) bothPresentAndAbsent(p logic.Pair, o Options) error {
	last := 0
	for i, l := range g.links {
		if l.from == p.From && l.to == p.To || l.twoWay(o) && l.to == p.From && l.from == p.To {
			last = i
		}
	}
	return g.edgeError(last, "the pair is listed as both present and absent")
}
