// Package family names every instance that sabot can generate, by a family, its parameters and a seed.
package family

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sabot/cmd/sabot/internal/instance"
	"sabot/logic"
	games "sabot/logic/generate"
	"sabot/qbf"
	qbfs "sabot/qbf/generate"
)

// A Param is a parameter of some families, and a flag of the commands that generate.
type Param struct{ Name, About string }

// Params lists the parameters of all families.
var Params = []Param{
	{"size", "the family's n"},
	{"demon", "the demon's budget"},
	{"angel", "the angel's budget"},
	{"blocks", "how many alternating quantifier blocks share the variables of a random QBF"},
	{"prefix", "a random QBF's blocks, in place of --size and --blocks: a10e20, or a10:2e20:3 with literals per clause"},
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

	make func(v Values, seed uint64) (instance.Instance, error)
}

// All returns the table of families, but for those named NETWORK-RECIPE.
func All() []Family {
	var all []Family
	for _, f := range append(games.Families(), games.Plans()...) {
		all = append(all, game(f))
	}
	all = slices.Concat(all, agentFamilies(), chartFamilies())
	return append(all,
		Family{"random", "a Chen-Interian QBF of n variables", instance.QBF,
			Values{"size": "12", "blocks": "2", "prefix": "", "density": "3"}, true, randomQBF},
		crafted("kbkf", "Kleine Büning, Karpinski and Flögel's QBF, with 2n alternations", qbfs.KBKF),
		crafted("parity", "a QBF that asks for n bits whose parity differs from any later bit", qbfs.Parity),
		crafted("equality", "a QBF that asks for n bits that differ from any n later bits", qbfs.Equality),
	)
}

// Find returns the family of that name.
func Find(name string) (Family, error) {
	var names []string
	for _, f := range All() {
		if strings.EqualFold(f.Name, name) {
			return f, nil
		}
		names = append(names, f.Name)
	}
	known := slices.Clone(names)
	for _, network := range games.Networks() {
		for _, recipe := range games.Recipes() {
			f := recipe.On(network)
			if strings.EqualFold(f.Name, name) {
				return game(f), nil
			}
			known = append(known, f.Name)
		}
	}
	if near, ok := logic.Nearest(name, known); ok {
		return Family{}, fmt.Errorf("unknown family %q; did you mean %s?", name, near)
	}
	return Family{}, fmt.Errorf("unknown family %q; the families are %s, and NETWORK-RECIPE as in ring-repair", name, strings.Join(names, ", "))
}

func game(f games.Family) Family {
	defaults := Values{"size": strconv.Itoa(f.Size)}
	if f.Demon > 0 {
		defaults["demon"] = f.Demon.String()
	}
	if f.Angel > 0 {
		defaults["angel"] = f.Angel.String()
	}
	return Family{f.Name, f.About, instance.Game, defaults, f.Seeded, func(v Values, seed uint64) (instance.Instance, error) {
		f, p := f, parser{values: v}
		size := p.whole("size")
		f.Demon, f.Angel = p.decimal("demon"), p.decimal("angel")
		if p.err != nil {
			return instance.Instance{}, p.err
		}
		g, err := f.Game(size, seed)
		return instance.Instance{Model: g.Model, Formula: g.Formula}, err
	}}
}

func randomQBF(v Values, seed uint64) (instance.Instance, error) {
	p := parser{values: v}
	size, blocks, density := p.whole("size"), p.whole("blocks"), p.decimal("density")
	if p.err != nil {
		return instance.Instance{}, p.err
	}
	shape, err := qbfs.Alternating(size, blocks)
	if v["prefix"] != "" {
		shape, err = qbfs.ParseShape(v["prefix"])
	}
	if err != nil {
		return instance.Instance{}, err
	}
	clauses := min(float64(density)*float64(shape.NumVars())/float64(logic.Unit), qbfs.MaxLiterals)
	cnf, err := qbfs.Random(shape, int(clauses+0.5), seed)
	return instance.Instance{CNF: cnf}, err
}

const maxCraftedSize = 1_000_000

func crafted(name, about string, draw func(n int) *qbf.CNF) Family {
	return Family{name, about, instance.QBF, Values{"size": "8", "value": "false"}, false, func(v Values, _ uint64) (instance.Instance, error) {
		p := parser{values: v}
		size := p.whole("size")
		switch {
		case p.err != nil:
			return instance.Instance{}, p.err
		case size < 1 || size > maxCraftedSize:
			return instance.Instance{}, fmt.Errorf("the size of %s must be from 1 to %d, not %d", name, maxCraftedSize, size)
		case v["value"] == "false":
			return instance.Instance{CNF: draw(size), Known: logic.Fails}, nil
		case v["value"] == "true":
			negation, _ := draw(size).Formula().Not().CNF()
			return instance.Instance{CNF: negation, Known: logic.Holds}, nil
		}
		return instance.Instance{}, fmt.Errorf("--value is true or false, not %q", v["value"])
	}}
}

// A parser reads parameters, and keeps an error. One that is left out reads as 0.
type parser struct {
	values Values
	err    error
}

func (p *parser) decimal(name string) logic.Cost {
	text, given := p.values[name]
	c, err := logic.ParseCost(text)
	if given && (err != nil || c == logic.Inf) {
		p.err = fmt.Errorf("--%s needs a number from 0 to %v, not %q", name, logic.MaxCost, text)
	}
	return c
}

func (p *parser) whole(name string) int {
	text, given := p.values[name]
	n, err := strconv.Atoi(text)
	if given && err != nil {
		p.err = fmt.Errorf("--%s needs a whole number, not %q", name, text)
	}
	return n
}

// A Spec names one instance. Results files store it.
type Spec struct {
	Family string `json:"family,omitempty"`
	Params Values `json:"params,omitempty"`
	Seed   uint64 `json:"seed,omitempty"`
}

// Make generates the instance.
func (s Spec) Make() (instance.Instance, error) {
	f, err := Find(s.Family)
	if err != nil {
		return instance.Instance{}, err
	}
	in, err := f.make(s.Params, s.Seed)
	in.Name = s.Name()
	return in, err
}

// Name returns FAMILY-SIZE-SEED, with any other parameter that is not at its default before the seed.
// It is fit for a file.
func (s Spec) Name() string {
	f, _ := Find(s.Family)
	parts := []string{s.Family}
	if size, ok := s.Params["size"]; ok {
		parts = append(parts, size)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Params)) {
		if value := s.Params[name]; name != "size" && value != f.Defaults[name] {
			parts = append(parts, name+strings.NewReplacer(":", "x", " ", "").Replace(value))
		}
	}
	if f.Seeded {
		parts = append(parts, strconv.FormatUint(s.Seed, 10))
	}
	return strings.Join(parts, "-")
}
