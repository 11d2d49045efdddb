// Package family names every instance that sabot can generate, by a family, its parameters and a seed.
package family

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sabot/cmd/sabot/internal/instance"
	"sabot/internal/collect"
	"sabot/logic"
	"sabot/logic/generate"
)

// A Param is a parameter of some families, and a flag of the commands that generate.
type Param struct{ Name, About string }

// Params lists the parameters of all families.
var Params = []Param{
	{"size", "the family's n"},
	{"demon", "the demon's budget"},
	{"angel", "the angel's budget"},
	{"depth", "the rounds of a game: each F, G, U, R and W without a bound gets <=depth"},
	{"blocks", "how many alternating quantifier blocks share the variables of a random QBF"},
	{"prefix", "a random QBF's blocks, in place of --size and --blocks: " +
		"a10e20, or a10:2e20:3 with literals per clause"},
	{"density", "clauses per variable of a random QBF"},
	{"value", "true or false: the verdict of a crafted QBF, or of a question about charts"},
}

// Values holds parameters by name. Numbers are in their shortest decimal form.
type Values map[string]string

// A Family makes an instance from its parameters and a seed.
type Family struct {
	Name     string
	About    string
	Kind     instance.Kind
	Defaults Values // of each parameter that the family takes; empty for one that may be left out
	Seeded   bool   // else every seed gives the same instance

	draw func(v Values, seed uint64) (instance.Instance, error)
}

// all returns the table of families, but for those named NETWORK-RECIPE.
func all() []Family {
	games := collect.Map(append(generate.Families(), generate.Plans()...), gameFamily)
	return slices.Concat(games, agentFamilies(), chartFamilies(), qbfFamilies())
}

// Find returns the family of that name.
func Find(name string) (Family, error) {
	for _, f := range all() {
		if strings.EqualFold(f.Name, name) {
			return f, nil
		}
	}
	known := Names()
	for _, network := range generate.Networks() {
		for _, recipe := range generate.Recipes() {
			f := recipe.On(network)
			if strings.EqualFold(f.Name, name) {
				return gameFamily(f), nil
			}
			known = append(known, f.Name)
		}
	}
	nearest, found := logic.Nearest(name, known)
	if found {
		return Family{}, fmt.Errorf("unknown family %q; did you mean %s?", name, nearest)
	}
	return Family{}, fmt.Errorf("unknown family %q; the families are %s, and NETWORK-RECIPE as in ring-repair",
		name, strings.Join(Names(), ", "))
}

// takes reports whether the family has a parameter.
func (f Family) takes(param string) bool {
	_, takes := f.Defaults[param]
	return takes
}

func gameFamily(f generate.Family) Family {
	defaults := Values{"size": strconv.Itoa(f.Size), "depth": ""}
	if f.Demon > 0 {
		defaults["demon"] = f.Demon.String()
	}
	if f.Angel > 0 {
		defaults["angel"] = f.Angel.String()
	}
	draw := func(v Values, seed uint64) (instance.Instance, error) {
		p := parser{values: v}
		size := p.whole("size")
		budgeted := f
		budgeted.Demon = p.decimal("demon")
		budgeted.Angel = p.decimal("angel")
		if p.err != nil {
			return instance.Instance{}, p.err
		}
		game, err := budgeted.Game(size, seed)
		return instance.Instance{Model: game.Model, Formula: game.Formula}, err
	}
	return Family{Name: f.Name, About: f.About, Kind: instance.Game, Defaults: defaults, Seeded: f.Seeded, draw: draw}
}
