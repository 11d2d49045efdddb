package generate

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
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
	if i := slices.Index(logicNames[:], strings.ToLower(name)); i >= 0 {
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
}

// Random draws a tiny model with the atoms p and q, and a formula that is valid on it. A seed gives the same case on
// every platform.
//
// The cases are aimed at where checkers go wrong. States have few edges, so that last edges matter. Budgets are sums
// of the model's costs, or just miss one. Goals look at the edges, so that they depend on what has been changed.
func Random(seed uint64, options RandomOptions) (*logic.Model, *logic.Formula) {
	options.States = cmp.Or(options.States, 5)
	options.Changeable = cmp.Or(options.Changeable, 7)
	options.Depth = cmp.Or(options.Depth, 3)
	d := &dice{Rand: rand.New(rand.NewPCG(seed, 0)), RandomOptions: options, unit: logic.Unit}
	if !d.Plain {
		d.unit = oneOf(d, logic.Unit, logic.Unit, logic.Unit, logic.Unit/10, 1_000_003*logic.Unit)
	}
	d.drawFeatures()
	d.model = d.drawModel()
	f := d.path(1 + d.IntN(d.Depth))
	if d.chance(15) {
		f = d.connect(f, d.operand(d.Depth))
	}
	return d.model, f
}

// dice draw one random case.
type dice struct {
	*rand.Rand
	RandomOptions
	unit   logic.Cost   // affordable pairs cost about 1 to 3 units
	prices []logic.Cost // of the affordable pairs
	model  *logic.Model
	drawn  Features // that this case has
}

// beyondBudget, in units, is more than any three affordable pairs cost.
const beyondBudget = 13

func (d *dice) chance(percent int) bool { return d.IntN(100) < percent }

func oneOf[T any](d *dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d *dice) price() logic.Cost {
	cost := oneOf[logic.Cost](d, 1, 1, 1, 2, 2, 3) * d.unit
	if d.unit > logic.Unit {
		cost += logic.Cost(d.Int64N(int64(d.unit))) // no common divisor
	}
	d.prices = append(d.prices, cost)
	return cost
}

func (d *dice) unaffordable() logic.Cost {
	if d.Plain || d.chance(50) {
		return beyondBudget * d.unit
	}
	return logic.Inf
}

func (d *dice) drawModel() *logic.Model {
	n := 1 + max(d.IntN(d.States), d.IntN(d.States))
	parts := logic.Parts{Atoms: map[string][]logic.State{}, AbsentCost: d.unaffordable()}
	for s := range n {
		parts.Names = append(parts.Names, "s"+strconv.Itoa(s))
		present := oneOf(d, 1, 2, 2, 2, 3)
		listed := present
		if d.Logic == Mixed || d.Logic == SCL || d.Logic == SUL {
			listed += oneOf(d, 0, 1, 1, 2)
		}
		for i, t := range d.Perm(n)[:min(n, listed)] {
			parts.Edges = append(parts.Edges, logic.Edge{From: logic.State(s), To: logic.State(t), Absent: i >= present})
		}
	}
	room := d.Changeable - d.reserved()
	if d.Logic == OL || d.Logic == CTL {
		room = len(parts.Edges)
	} else if unlisted := n*n - len(parts.Edges); unlisted <= room-2 && d.chance(50) {
		parts.AbsentCost, room = d.price(), room-unlisted
	}
	for rank, i := range d.Perm(len(parts.Edges)) {
		if rank < room && d.chance(90) {
			parts.Edges[i].Cost = d.price()
		} else {
			parts.Edges[i].Cost = d.unaffordable()
		}
	}
	for _, atom := range []string{"p", "q"} {
		parts.Atoms[atom] = nil
		count := 1 + d.IntN(max(1, n-1))
		if d.chance(4) {
			count = oneOf(d, 0, n)
		}
		for _, s := range d.Perm(n)[:count] {
			parts.Atoms[atom] = append(parts.Atoms[atom], logic.State(s))
		}
	}
	d.addSwitches(&parts)
	model, err := logic.NewModel(parts)
	if err != nil {
		panic(err) // every state has an edge, and every cost is positive
	}
	return model
}
