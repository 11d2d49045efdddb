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
	Counting   // atmost, everywhere and somewhere
	Attributes // ATTR=value

	ModelFeatures   = Links | ParallelEdges | NamedSwitches | Removal | AddCosts
	FormulaFeatures = Totals | Now | Counting | Attributes
	AllFeatures     = ModelFeatures | Gates | FormulaFeatures
)

const kindAttribute = "kind"

func (d *dice) has(f Features) bool { return d.drawn&f != 0 }

// drawFeatures chooses among the allowed features: at least one, and seldom those that hide the others.
func (d *dice) drawFeatures() {
	for d.drawn == 0 && d.Features&AllFeatures != 0 {
		d.drawn = d.Features & Features(d.Uint32())
		if d.chance(65) {
			d.drawn &^= Gates
		}
		if d.chance(40) {
			d.drawn &^= Removal
		}
	}
	if d.has(Gates) {
		d.drawn &^= Links
	}
}

// reserved is how many of the changeable switches are kept for the features.
func (d *dice) reserved() int {
	reserved := 0
	for _, f := range []Features{ParallelEdges, NamedSwitches, Removal} {
		if d.has(f) {
			reserved++
		}
	}
	return reserved
}

// addSwitches gives a model of the paper the features that were drawn.
func (d *dice) addSwitches(p *logic.Parts) {
	if d.drawn == 0 {
		return
	}
	if d.has(ParallelEdges) {
		twin := oneOf(d, p.Edges...)
		twin.Cost, twin.Absent = d.price(), d.chance(30)
		p.Edges = append(p.Edges, twin)
	}
	if d.has(Removal) {
		d.addRemoval(p)
	}
	for i := range p.Edges {
		p.Edges[i].ID = int32(i + 1)
	}
	if d.has(NamedSwitches) {
		d.addNamedSwitches(p)
	}
	if d.has(AddCosts) {
		d.addAddCosts(p)
	}
	if d.has(Links) {
		d.addLinks(p)
	}
	if d.has(Gates) {
		for range p.Names {
			p.Gates = append(p.Gates, oneOf(d, logic.OrGate, logic.OrGate, logic.OrGate, logic.AndGate, logic.AndGate, logic.FactGate))
		}
		p.Gates[d.IntN(len(p.Gates))] = logic.AndGate
	}
	if d.has(Attributes) {
		var kinds [][]string
		for range p.Names {
			kinds = append(kinds, oneOf(d, []string{"user"}, []string{"web server"}, []string{"user", "7"}))
		}
		p.StateAttributes = logic.Table{kindAttribute: kinds}
	}
}

// addRemoval gives one or two states a switch, and so every state its lasting loop.
func (d *dice) addRemoval(p *logic.Parts) {
	n := len(p.Names)
	p.RemovalCosts = make([]logic.Cost, n)
	for range oneOf(d, 1, 2) {
		p.RemovalCosts[d.IntN(n)] = d.price()
	}
	p.Edges = slices.DeleteFunc(p.Edges, func(e logic.Edge) bool { return e.From == e.To })
	for s := range logic.State(n) {
		p.Edges = append(p.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
	}
}

func (d *dice) addNamedSwitches(p *logic.Parts) {
	for _, name := range []string{"a", "b"}[:oneOf(d, 1, 2)] {
		p.Switches = append(p.Switches, logic.NamedSwitch{Name: name, Cost: d.price()})
	}
	p.Needs = make([][]int32, len(p.Edges))
	for i, e := range p.Edges {
		for x := range int32(len(p.Switches)) {
			lasting := e.From == e.To && p.RemovalCosts != nil
			if !lasting && d.chance(35) {
				p.Needs[i] = append(p.Needs[i], x)
			}
		}
	}
}

// addAddCosts reprices only edges that can change anyway, so that the game does not grow.
func (d *dice) addAddCosts(p *logic.Parts) {
	p.AddCosts = make([]logic.Cost, len(p.Edges))
	for i, e := range p.Edges {
		switch {
		case e.Cost >= beyondBudget*d.unit || d.chance(30):
		case d.chance(25):
			p.AddCosts[i] = d.unaffordable()
		default:
			p.AddCosts[i] = d.price()
		}
	}
}

// addLinks turns all edges into links, or some. Most of those that are then parallel are dropped.
func (d *dice) addLinks(p *logic.Parts) {
	p.Undirected = d.chance(60)
	edges := p.Edges
	p.Edges = nil
	for _, e := range edges {
		doubled := slices.ContainsFunc(p.Edges, func(other logic.Edge) bool {
			return other.Pair() == e.Pair() && (e.Absent || !other.Absent)
		})
		switch {
		case doubled && !d.has(ParallelEdges):
		case p.Undirected || d.chance(40):
			p.AddLink(e)
		default:
			p.Edges = append(p.Edges, e)
		}
	}
}
