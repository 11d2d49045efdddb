package generate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sabot/logic"
)

// A Logic is a fragment of the formula language. Each includes CTL.
type Logic uint8

// The fragments.
const (
	Mixed Logic = iota // all of them in one formula
	SDL
	SCL
	SUL
	OL
	CTL
)

var logicNames = [...]string{"mixed", "sdl", "scl", "sul", "ol", "ctl"}

func (l Logic) String() string { return logicNames[l] }

// ParseLogic finds a fragment by its name.
func ParseLogic(name string) (Logic, error) {
	i := slices.Index(logicNames[:], strings.ToLower(name))
	if i >= 0 {
		return Logic(i), nil
	}
	return 0, fmt.Errorf("unknown logic %q; the logics are %s", name, strings.Join(logicNames[:], ", "))
}

// RandomOptions size a random case. With the zero value the explicit engine needs well under a millisecond for most.
type RandomOptions struct {
	Logic      Logic
	States     int  // at most; 5 if 0
	Changeable int  // pairs that a demon or an angel can afford to change for good, at most; 7 if 0
	Depth      int  // nesting of temporal operators, at most; 3 if 0
	Plain      bool // only what other checkers have too: whole costs, no inf on an edge, no bounds, no W, no @
	// Features may be drawn beyond the paper's models and formulas. A case has about half of them.
	Features Features
	// MinStates, if it is not 0, asks for a model of that many states or more in which plays are long: edges lead to
	// nearby states, and atoms hold in few. States is raised to it.
	MinStates int
}

// WithDefaults returns the options with the sizes that [Random] uses.
func (o RandomOptions) WithDefaults() RandomOptions {
	o.States = max(cmp.Or(o.States, 5), o.MinStates)
	o.Changeable = cmp.Or(o.Changeable, 7)
	o.Depth = cmp.Or(o.Depth, 3)
	return o
}

// Random draws a small model with the atoms p and q, and a formula that is valid on it. A seed gives the same case on
// every platform.
//
// The cases are aimed at where checkers go wrong. States have few edges, so that last edges matter. Budgets are sums
// of the model's costs, or just miss one. Goals look at the edges, so that they depend on what has been changed.
func Random(seed uint64, options RandomOptions) (*logic.Model, *logic.Formula) {
	c := &randomCase{dice: newDice(seed, 0), RandomOptions: options.WithDefaults(), unit: logic.Unit}
	if !c.Plain {
		c.unit = oneOf(c, logic.Unit, logic.Unit, logic.Unit, logic.Unit/10, 1_000_003*logic.Unit)
	}
	c.drawFeatures()
	c.model = c.drawModel()
	f := c.path(c.between(1, c.Depth))
	if c.chance(15) {
		f = c.connect(f, c.operand(c.Depth))
	}
	return c.model, f
}

// A randomCase is a model and a formula while they are drawn.
type randomCase struct {
	dice
	RandomOptions
	unit   logic.Cost   // affordable pairs cost about 1 to 3 units
	prices []logic.Cost // of the affordable pairs
	model  *logic.Model
	drawn  Features // that this case has
}

// beyondBudget, in units, is more than any three affordable pairs cost.
const beyondBudget = 13

// price draws an affordable price, and keeps it for the budgets to be made of.
func (c *randomCase) price() logic.Cost {
	cost := oneOf[logic.Cost](c, 1, 1, 1, 2, 2, 3) * c.unit
	if c.unit > logic.Unit {
		cost += logic.Cost(c.Int64N(int64(c.unit))) // no common divisor
	}
	c.prices = append(c.prices, cost)
	return cost
}

// unaffordable draws a price that no budget reaches.
func (c *randomCase) unaffordable() logic.Cost {
	if c.Plain || c.chance(50) {
		return beyondBudget * c.unit
	}
	return logic.Inf
}

func (c *randomCase) drawModel() *logic.Model {
	n := c.drawSize()
	parts := logic.Parts{Names: stateNames(n), AbsentCost: c.unaffordable()}
	parts.Edges = c.drawEdges(n)
	c.drawPrices(&parts)
	parts.Atoms = map[string][]logic.State{}
	for _, atom := range []string{"p", "q"} {
		parts.Atoms[atom] = c.drawStates(n)
	}
	c.addFeatures(&parts)
	model, err := logic.NewModel(parts)
	if err != nil {
		panic(err) // every state has an edge, and every cost is positive
	}
	return model
}

// spreadOut reports whether the model is one in which plays are long.
func (c *randomCase) spreadOut() bool { return c.MinStates > 0 }

func (c *randomCase) drawSize() int {
	if c.spreadOut() {
		return c.between(c.MinStates, c.States)
	}
	return 1 + max(c.IntN(c.States), c.IntN(c.States))
}

// drawTargets returns the states, of n, to which s may have an edge, in a random order. In a model that is spread out
// they lie near s on a ring, and mostly ahead.
func (c *randomCase) drawTargets(s, n int) []int {
	const behind, ahead = 1, 4
	if !c.spreadOut() {
		return c.Perm(n)
	}
	targets := c.Perm(min(n, behind+1+ahead))
	for i, step := range targets {
		targets[i] = (s + n - behind + step) % n
	}
	return targets
}

// drawEdges gives each of n states up to three edges and, in a logic with an angel, up to two absent ones.
func (c *randomCase) drawEdges(n int) []logic.Edge {
	hasAngel := c.Logic == Mixed || c.Logic == SCL || c.Logic == SUL
	var edges []logic.Edge
	for s := range logic.State(n) {
		present := oneOf(c, 1, 2, 2, 2, 3)
		listed := present
		if hasAngel {
			listed += oneOf(c, 0, 1, 1, 2)
		}
		for i, t := range c.drawTargets(int(s), n)[:min(n, listed)] {
			edges = append(edges, logic.Edge{From: s, To: logic.State(t), Absent: i >= present})
		}
	}
	return edges
}

// drawPrices makes at most Changeable pairs affordable, since each doubles the positions of the game.
func (c *randomCase) drawPrices(p *logic.Parts) {
	affordable := c.Changeable - c.reserved()
	unlisted := len(p.Names)*len(p.Names) - len(p.Edges)
	switch {
	case c.Logic == OL || c.Logic == CTL:
		affordable = len(p.Edges) // no change lasts
	case unlisted <= affordable-2 && c.chance(50):
		p.AbsentCost = c.price()
		affordable -= unlisted
	}
	for rank, i := range c.Perm(len(p.Edges)) {
		if rank < affordable && c.chance(90) {
			p.Edges[i].Cost = c.price()
		} else {
			p.Edges[i].Cost = c.unaffordable()
		}
	}
}

// drawStates draws some of n states, and seldom none or all.
func (c *randomCase) drawStates(n int) []logic.State {
	most := n - 1
	if c.spreadOut() {
		most = n / 4
	}
	count := c.between(1, max(1, most))
	if c.chance(4) {
		count = oneOf(c, 0, n)
	}
	var states []logic.State
	for _, s := range c.Perm(n)[:count] {
		states = append(states, logic.State(s))
	}
	return states
}
