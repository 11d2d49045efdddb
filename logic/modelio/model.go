package modelio

import (
	"cmp"

	"sabot/logic"
)

// Model gives the graph's attributes their meaning, as the options say.
func (g *Graph) Model(o Options) (*logic.Model, error) {
	_, m, err := g.lower(o)
	return m, err
}

// lower returns the model, and the graph whose states and edges it has: g without what the options drop.
func (g *Graph) lower(o Options) (*Graph, *logic.Model, error) {
	var notes []string // held back, so that an error is the only message
	tell := o.Note
	o.Note = func(text string) { notes = append(notes, text) }

	if err := o.check(); err != nil {
		return nil, nil, err
	}
	whole := g
	g, err := g.shaped(o)
	if err != nil {
		return nil, nil, err
	}
	if err := whole.keepsInitial(g, o); err != nil {
		return nil, nil, err
	}
	l := &listing{pricer: pricer{Graph: g}}
	parts, err := l.parts(o)
	if err != nil {
		return nil, nil, err
	}
	listed, err := g.withInitial(parts, o)
	if err != nil {
		return nil, nil, err
	}
	m, err := g.revised(listed, len(l.links), o)
	if err != nil {
		return nil, nil, err
	}
	if tell != nil {
		o.Note = tell
		g.noteDirections(listed, o)
		g.noteLookalikes(o)
		for _, text := range notes {
			tell(text)
		}
		noteDeadEnds(m, l.deadEnds, o)
		g.noteGates(m, o)
	}
	return g, m, nil
}

// A listing is a graph with what the options make of each listed edge.
type listing struct {
	pricer
	costs, addCosts []logic.Cost
	absent          []bool
	repeats         []bool // the edge is the second direction of an earlier one; nil if none is
	unwalked        []bool // the edge is a right, or its ways replace it; nil but in a directory, and short of the ways

	deadEnds  []logic.State // that got a loop for being so
	overflows bool          // some merged arc costs more than logic.MaxCost
}

// hasArcs reports whether a listed edge gives the model arcs of its own.
func (l *listing) hasArcs(i int) bool {
	isRepeat := l.repeats != nil && l.repeats[i]
	isUnwalked := i < len(l.unwalked) && l.unwalked[i]
	return !isRepeat && !isUnwalked
}

// isWay reports whether an edge is one of the ways of a DCSync edge.
func (l *listing) isWay(e logic.Edge) bool { return l.unwalked != nil && int(e.ID) > len(l.unwalked) }

// parts returns all of the model but its initial state.
func (l *listing) parts(o Options) (p logic.Parts, err error) {
	g := l.Graph
	p = logic.Parts{Names: g.ids, Labels: g.labels(), Initial: logic.NoState, AllowEmpty: o.AllowEmpty}
	p.StateAttributes = g.nodes.attributes(len(g.ids), "atoms")
	described, hasAny := p.StateAttributes.(*fileAttributes)
	if hasAny {
		described.separator = g.separator
	}
	if g.hasWays(o) {
		l.replication, err = g.findReplication(nil, o.Reverse)
		if err != nil {
			return p, err
		}
	}
	p.AbsentCost = l.absentCost(o)
	p.Atoms, err = g.atoms(o)
	if err != nil {
		return p, err
	}
	l.costs, err = l.edgeCosts(o)
	if err != nil {
		return p, err
	}
	l.absent, err = g.absent()
	if err != nil {
		return p, err
	}
	if !o.Plain {
		if err := l.addSwitches(&p, o); err != nil {
			return p, err
		}
	}
	if l.replication != nil && !o.asListed {
		l.addWays(&p, o)
	}
	p.EdgeAttributes = l.edges.attributes(len(l.links), "cost", "absent")
	if p.RemovalCosts != nil && !o.Loops {
		o.Loops = true
		o.notef("states can be removed, so each got a self-loop that cannot be cut, as with --loops")
	}
	p.PriceError = l.priceError()
	p.Edges, err = l.serialArcs(o)
	p.Overflows = l.overflows
	if err == nil && o.AbsentMetric != "" {
		err = l.listByLength(&p, o)
	}
	return p, err
}

// addSwitches adds the parts that go beyond the paper's model.
func (l *listing) addSwitches(p *logic.Parts, o Options) (err error) {
	l.addCosts, err = l.angelCosts(o, l.costs, l.absent)
	if err != nil {
		return err
	}
	p.AddCosts = l.addCosts
	p.Undirected = l.isUndirected(o)
	p.RemovalCosts, err = l.removalCosts(o)
	if err != nil {
		return err
	}
	p.Gates, err = l.gates(o)
	if err != nil {
		return err
	}
	p.Switches, p.Needs, err = l.pricedSwitches(o)
	if err != nil {
		return err
	}
	if o.Undirected {
		// Opposites whose prices differ stay two links, which only a budget can tell from one.
		l.fault = cmp.Or(l.fault, l.pairOpposites(p.Needs))
	}
	return nil
}
