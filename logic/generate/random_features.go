package generate

import (
	"slices"

	"sabot/logic"
)

// Features is a set of things that random cases may have beyond the paper's models and formulas.
type Features uint16

// The features.
const (
	Links         Features = 1 << iota // undirected edges, in an undirected graph or among arcs
	ParallelEdges                      // with a switch each
	NamedSwitches                      // that several edges need
	Removal                            // states with a switch, and the atom "removed"
	AddCosts                           // other prices for the angel
	Gates                              // AND states and facts; such a case has only now, EF and AG
	Totals
	Now
	Counting     // atmost, everywhere and somewhere
	Attributes   // ATTR=value
	Connectivity // connected
	Numbers      // comparisons, and atmost by an attribute

	ModelFeatures = Links | ParallelEdges | NamedSwitches | Removal | AddCosts
	AllFeatures   = ModelFeatures | Gates | Totals | Now | Counting | Attributes | Connectivity | Numbers
)

const kindAttribute, loadAttribute = "kind", "load"

func (c *randomCase) has(f Features) bool { return c.drawn&f != 0 }

// drawFeatures chooses among the allowed features: at least one, and seldom those that hide the others.
func (c *randomCase) drawFeatures() {
	for c.drawn == 0 && c.Features&AllFeatures != 0 {
		c.drawn = c.Features & Features(c.Uint32())
		if c.chance(65) {
			c.drawn &^= Gates
		}
		if c.chance(40) {
			c.drawn &^= Removal
		}
	}
	if c.has(Gates) {
		c.drawn &^= Links | Connectivity
	}
}

// reserved is how many of the changeable switches are kept for the features.
func (c *randomCase) reserved() int {
	reserved := 0
	for _, f := range []Features{ParallelEdges, NamedSwitches, Removal} {
		if c.has(f) {
			reserved++
		}
	}
	return reserved
}

// addFeatures gives a model of the paper the features that were drawn.
func (c *randomCase) addFeatures(p *logic.Parts) {
	if c.drawn == 0 {
		return
	}
	if c.has(ParallelEdges) {
		twin := oneOf(c, p.Edges...)
		twin.Cost = c.price()
		twin.Absent = c.chance(30)
		p.Edges = append(p.Edges, twin)
	}
	if c.has(Removal) {
		c.addRemoval(p)
	}
	for i := range p.Edges {
		p.Edges[i].ID = int32(i + 1)
	}
	if c.has(NamedSwitches) {
		c.addNamedSwitches(p)
	}
	if c.has(AddCosts) {
		c.addAddCosts(p)
	}
	if c.has(Links) {
		c.addLinks(p)
	}
	if c.has(Gates) {
		c.addGates(p)
	}
	attributes := logic.Table{}
	if c.has(Attributes) {
		attributes[kindAttribute] = c.drawKinds(len(p.Names))
	}
	if c.has(Numbers) {
		attributes[loadAttribute] = c.drawLoads(len(p.Names))
	}
	if len(attributes) > 0 {
		p.StateAttributes = attributes
	}
}

// addGates gives each state a gate, and at least one an AND.
func (c *randomCase) addGates(p *logic.Parts) {
	for range p.Names {
		gate := oneOf(c, logic.OrGate, logic.OrGate, logic.OrGate, logic.AndGate, logic.AndGate, logic.FactGate)
		p.Gates = append(p.Gates, gate)
	}
	p.Gates[c.IntN(len(p.Gates))] = logic.AndGate
}

func (c *randomCase) drawKinds(states int) (kinds [][]string) {
	for range states {
		kinds = append(kinds, oneOf(c, []string{"user"}, []string{"web server"}, []string{"user", "7"}))
	}
	return kinds
}

// loads are the numbers that states have, and that formulas compare them to.
var loads = []logic.Cost{0, logic.Unit / 2, logic.Unit, 2 * logic.Unit, 7 * logic.Unit / 2}

// drawLoads leaves some states without one, but not all.
func (c *randomCase) drawLoads(states int) [][]string {
	column := make([][]string, states)
	sure := c.IntN(states)
	for s := range column {
		if s == sure || c.chance(80) {
			column[s] = []string{oneOf(c, loads...).String()}
		}
	}
	return column
}

// addRemoval gives one or two states a switch, and so every state its lasting loop.
func (c *randomCase) addRemoval(p *logic.Parts) {
	n := len(p.Names)
	p.RemovalCosts = make([]logic.Cost, n)
	for range oneOf(c, 1, 2) {
		s := c.IntN(n)
		p.RemovalCosts[s] = c.price()
	}
	p.Edges = slices.DeleteFunc(p.Edges, func(e logic.Edge) bool { return e.From == e.To })
	for s := range logic.State(n) {
		p.Edges = append(p.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
	}
}

func (c *randomCase) addNamedSwitches(p *logic.Parts) {
	for _, name := range []string{"a", "b"}[:oneOf(c, 1, 2)] {
		p.Switches = append(p.Switches, logic.NamedSwitch{Name: name, Cost: c.price()})
	}
	p.Needs = make([][]int32, len(p.Edges))
	for i, e := range p.Edges {
		for x := range int32(len(p.Switches)) {
			lasting := e.From == e.To && p.RemovalCosts != nil
			if !lasting && c.chance(35) {
				p.Needs[i] = append(p.Needs[i], x)
			}
		}
	}
}

// addAddCosts reprices only edges that can change anyway, so that the game does not grow.
func (c *randomCase) addAddCosts(p *logic.Parts) {
	p.AddCosts = make([]logic.Cost, len(p.Edges))
	for i, e := range p.Edges {
		if e.Cost >= beyondBudget*c.unit || c.chance(30) {
			continue
		}
		if c.chance(25) {
			p.AddCosts[i] = c.unaffordable()
		} else {
			p.AddCosts[i] = c.price()
		}
	}
}

// addLinks turns all edges into links, or some. Most of those that are then parallel are dropped.
func (c *randomCase) addLinks(p *logic.Parts) {
	p.Undirected = c.chance(60)
	edges := p.Edges
	p.Edges = nil
	for _, e := range edges {
		doubled := slices.ContainsFunc(p.Edges, func(other logic.Edge) bool {
			return other.Pair() == e.Pair() && (e.Absent || !other.Absent)
		})
		if doubled && !c.has(ParallelEdges) {
			continue
		}
		if p.Undirected || c.chance(40) {
			p.AddLink(e)
		} else {
			p.Edges = append(p.Edges, e)
		}
	}
}
