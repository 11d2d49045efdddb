package modelio

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"sabot/logic"
)

// An Export is a graph that is ready to be written, with sabot's attributes spelt out, so that it means the same in
// every format and needs no options.
type Export struct {
	g          *Graph
	model      *logic.Model
	undirected bool // all its edges are links; otherwise some may be

	hasVia bool // some edge needs a state beside its ends, which no attribute can say

	unchosen *unchosenError // the model's PriceError, if it is of that kind
	unpriced []bool         // by listed edge: it is one of the unchosen ones, and is written without a cost
}

// The attributes that a model defines, which an export spells out afresh.
var (
	ownOfGraph  = []string{"initial", "absent_cost", "atoms", "switches", "directed", "charset", directoryMark}
	ownOfStates = []string{"atoms", "removal_cost", "logic"}
	ownOfEdges  = []string{"cost", "absent", "add_cost", "needs", "directed"}
)

// exportOf returns a model's export.
func exportOf(m *logic.Model) *Export {
	e := newExport(m)
	parts := m.Parts()
	// A state has two attributes for other names, and no file gives it more.
	labelled := make([]bool, m.NumStates())
	for _, label := range slices.Sorted(maps.Keys(parts.Labels)) {
		for _, s := range parts.Labels[label] {
			attribute := "label"
			if labelled[s] {
				attribute = "name"
			}
			e.g.nodes.set(int(s), attribute, label)
			labelled[s] = true
		}
	}
	e.g.nodes.adopt(tableOf(m.StateAttributes(), m.NumStates()), slices.Concat(ownOfStates, e.g.nodes.names())...)
	listed := 0
	for _, edge := range m.Edges() {
		listed = max(listed, int(edge.ID))
	}
	attributes := otherAttributes(tableOf(m.EdgeAttributes(), listed), listed)
	for i, edge := range m.Edges() {
		if !edge.Link || edge.From < edge.To {
			e.addEdge(i, attributes, true)
		}
	}
	e.g.markAsRaw()
	return e
}

// Export applies the options to the graph. It keeps the edges in the order of the file, and every other attribute.
// It fails if it would have to state prices that are not known.
func (g *Graph) Export(o Options) (*Export, error) {
	o.Note = nil // they tell of the game, and not of the file
	// A directory's rights lead from the principal, so one that is turned round cannot stay a directory.
	o.asListed = !o.Reverse
	g, m, err := g.lower(o)
	if err != nil {
		return nil, err
	}
	if g.hasWays(o) && !o.asListed {
		reversed := exportOf(m)
		return reversed, reversed.check()
	}
	e := g.exportAsListed(m, o)
	if err := e.check(); err != nil {
		return nil, err
	}
	if g.hasWays(o) {
		if err := e.dropRevoked(g, o); err != nil {
			return nil, err
		}
		return e, e.g.markAsDirectory()
	}
	e.g.markAsRaw()
	return e, nil
}

// exportAsListed returns the export of the graph's model, with the file's order of edges and its other attributes.
func (g *Graph) exportAsListed(m *logic.Model, o Options) *Export {
	e := newExport(m)
	for _, a := range g.graph.ofGraph() {
		parent, _, _ := strings.Cut(a.name, ".")
		if !containsFold(ownOfGraph, parent) {
			e.g.graph.set(0, a.name, a.value)
		}
	}
	e.g.nodes.adopt(&g.nodes, ownOfStates...)
	if g.dialect == MulVAL && m.Gates() == nil { // or else its DOT would be recognised again
		e.g.nodes.column("logic").runs = []run{{0, int32(m.NumStates() - 1), gateNames[logic.OrGate]}}
	}
	attributes := otherAttributes(&g.edges, len(g.links))
	order := g.inFileOrder(m)
	e.g.links = make([]link, 0, len(order))
	// Beside these, a missing cost would not be read as 1.
	priced := g.edges.has("cost") || g.edges.has("value") || len(g.costLookalikes()) > 0 || g.hasWays(o)
	for _, i := range order {
		e.addEdge(int(i), attributes, priced)
	}
	keepsLoops := o.Loops || len(o.Apply) > 0 // a dead end to which a plan adds an edge still has its loop
	for i, edge := range m.Edges() {
		wasUnlisted := int(edge.ID) > len(g.links) && (!edge.Link || edge.From < edge.To)
		if wasUnlisted || edge.ID == 0 && keepsLoops {
			e.addEdge(i, attributes, true)
		}
	}
	return e
}

// newExport returns an export with what a model defines of the graph and the states, and with no edges yet.
func newExport(m *logic.Model) *Export {
	g := &Graph{source: source{name: "model"}, ids: make([]string, m.NumStates())}
	for s := range g.ids {
		g.ids[s] = m.Name(logic.State(s))
	}
	if m.Initial() != logic.NoState {
		name := m.Name(m.Initial())
		_, err := m.Resolve(name)
		if err != nil {
			name = "id=" + name
		}
		g.graph.set(0, "initial", name)
	}
	if m.HasAbsentCost() {
		g.graph.set(0, "absent_cost", m.AbsentCost().String())
	}
	g.setAtoms(m)
	g.setSwitches(m.Arena())
	for _, s := range m.Removed() {
		g.nodes.set(int(s), "removal_cost", removedMark)
	}
	for s, gate := range m.Gates() {
		g.nodes.set(s, "logic", gateNames[gate])
	}
	e := &Export{g: g, model: m, undirected: m.Undirected()}
	if errors.As(m.PriceError(), &e.unchosen) {
		e.unpriced = make([]bool, len(e.unchosen.edges))
	}
	return e
}

// check refuses a graph that would be read as another model.
func (e *Export) check() error {
	if e.hasVia {
		return errors.New("DCSync depends on groups that can be removed, which only a directory's own file can say; " +
			"convert that file, without --reverse")
	}
	return e.checkPrices()
}

// checkPrices refuses to write costs that only stand in for unknown prices. Edges whose cost is yet to be chosen can go
// without one, if each is still an edge of its own, and no format would price them by another attribute.
func (e *Export) checkPrices() error {
	staysOpen := e.unchosen != nil && slices.Equal(e.unpriced, e.unchosen.edges)
	if staysOpen && e.g.weighsAlike("weight", "value") {
		return nil
	}
	return e.model.PriceError()
}

func (g *Graph) setAtoms(m *logic.Model) {
	var nowhere []string
	atoms := make([][]string, m.NumStates())
	for _, name := range m.Atoms() {
		states, _ := m.Atom(name)
		if len(states) == 0 {
			nowhere = append(nowhere, name)
		}
		for _, s := range states {
			atoms[s] = append(atoms[s], name)
		}
	}
	g.graph.set(0, "atoms", joinList(nowhere))
	for s, names := range atoms {
		g.nodes.set(s, "atoms", joinList(names))
	}
}

// setSwitches sets the prices of the named switches and of the states' own.
func (g *Graph) setSwitches(a *logic.Arena) {
	var prices []string
	for x := range a.Switches() {
		switch a.Kind(x) {
		case logic.NameSwitch:
			prices = append(prices, pricedItem(a.Name(x), a.CutCost(x)))
		case logic.StateSwitch:
			g.nodes.set(int(a.Ends(x).From), "removal_cost", a.CutCost(x).String())
		}
	}
	g.graph.set(0, "switches", strings.Join(prices, " "))
}
