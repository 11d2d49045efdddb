package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// RandomOptions choose what a random model may contain.
type RandomOptions struct {
	Agents int // besides the environment, which most models have
	// Strategies adds formulas of SL[SG]. Without it the model keeps to what MCMAS 1.3 reads and decides rightly:
	// it has no division by zero, and under fairness no A(p U q) and no formula with an atom of the Fairness section.
	Strategies bool
	// Paths makes the formulas ones of LTL and CTL*.
	Paths bool
	// Extras adds what MCMAS does not read: <->, R, W and bounds.
	Extras bool
	// Teams makes most operators those of coalitions.
	Teams bool
	// NoRedStates leaves out that section, and NoComplement the operator ~. Some builds of MCMAS 1.3 crash on them.
	NoRedStates, NoComplement bool
}

// Random returns a small model with formulas, the same for the same seed. Between them the models have every part of
// the language, and also states without a successor and values out of range.
func Random(seed uint64, options RandomOptions) string {
	g := &random{Rand: rand.New(rand.NewPCG(seed, 0)), RandomOptions: options}
	g.singleAssignment = g.oneIn(3)
	g.fair = g.oneIn(4)
	g.linef("-- A random model, seed %d.", seed)
	if g.singleAssignment {
		g.linef("Semantics = SingleAssignment;")
	}
	if !g.oneIn(5) {
		g.declare("Environment")
	}
	for i := range options.Agents {
		g.declare(fmt.Sprint("Agent", i+1))
	}
	for _, a := range g.agents {
		g.agent(a)
	}
	g.specification()
	return g.String()
}

type random struct {
	*rand.Rand
	RandomOptions
	text
	singleAssignment, fair bool
	agents                 []agent
	variables              []variable
}

type agent struct {
	name    string
	actions []string
}

type variable struct {
	agent, name string
	values      []string // of a Boolean or an enumeration
	min, max    int
	observable  bool
}

func (v variable) isBoolean() bool { return slices.Contains(v.values, "true") }
func (v variable) isInteger() bool { return v.values == nil }

// A view is the variables that an expression may read, under the names that it must use. An agent's own are first.
type view []variable

func (w view) filter(keep func(variable) bool) view {
	return slices.DeleteFunc(slices.Clone(w), func(v variable) bool { return !keep(v) })
}

func (g *random) oneIn(n int) bool { return g.IntN(n) == 0 }

func pick[T any](g *random, list ...T) T { return list[g.IntN(len(list))] }

// some returns a part of list that is not empty.
func (g *random) some(list []string) string {
	sure := pick(g, list...)
	kept := slices.DeleteFunc(slices.Clone(list), func(s string) bool { return s != sure && g.oneIn(3) })
	return strings.Join(kept, ", ")
}

func (g *random) declare(name string) {
	actions := []string{"a", "b", "c"}[:pick(g, 1, 2, 2, 3)]
	g.Shuffle(len(actions), func(i, j int) { actions[i], actions[j] = actions[j], actions[i] })
	g.agents = append(g.agents, agent{name, actions})
	for i := range 1 + g.IntN(2) {
		v := variable{agent: name, name: fmt.Sprint("x", i), observable: name == "Environment" && g.oneIn(2)}
		switch g.IntN(3) {
		case 0:
			v.values = []string{"false", "true"}
		case 1:
			v.values = pick(g,
				[]string{"red", "green"}, []string{"red", "green", "blue"}, []string{"blue", "red", "green"})
		default:
			v.min = g.IntN(4) - 2
			v.max = v.min + 1 + g.IntN(4)
		}
		g.variables = append(g.variables, v)
	}
}

func (g *random) agent(a agent) {
	g.linef("Agent %s", a.name)
	own := view(g.variables).filter(func(v variable) bool { return v.agent == a.name })
	seen := own
	if a.name != "Environment" {
		seen = slices.Concat(own, g.lobsvars())
	}
	g.declarations("Obsvars", own.filter(func(v variable) bool { return v.observable }))
	g.declarations("Vars", own.filter(func(v variable) bool { return !v.observable }))
	if g.oneIn(2) && !g.NoRedStates {
		g.linef("  RedStates:\n    %s;\n  end RedStates", g.condition(seen, false, 1))
	}
	g.linef("  Actions = {%s};\n  Protocol:", strings.Join(a.actions, ", "))
	for range 1 + g.IntN(2) {
		g.linef("    %s : {%s};", g.condition(seen, false, 1), g.some(a.actions))
	}
	if !g.oneIn(12) {
		g.linef("    Other : {%s};", g.some(a.actions))
	}
	g.linef("  end Protocol\n  Evolution:")
	// MCMAS reads no Lobsvars on the right of an assignment.
	operands := seen.filter(func(v variable) bool { return g.Strategies || v.agent == a.name || v.observable })
	for range 2 + g.IntN(4) {
		targets := own
		if g.singleAssignment || g.oneIn(2) {
			targets = view{pick(g, own...)}
		}
		var assigns []string
		for _, v := range targets {
			assigns = append(assigns, v.name+" = "+g.assigned(v, operands))
		}
		g.linef("    %s if %s;", strings.Join(assigns, " and "), g.condition(seen, true, 1+g.IntN(2)))
	}
	g.linef("  end Evolution\nend Agent")
}

// lobsvars writes an agent's Lobsvars, and returns all that it sees of the environment.
func (g *random) lobsvars() (seen view) {
	var names []string
	for _, v := range g.variables {
		if v.agent != "Environment" || !v.observable && g.oneIn(2) {
			continue
		}
		if !v.observable {
			names = append(names, v.name)
		}
		v.name = "Environment." + v.name
		seen = append(seen, v)
	}
	if len(names) > 0 {
		g.linef("  Lobsvars = {%s};", strings.Join(names, ", "))
	}
	return seen
}

func (g *random) declarations(section string, variables view) {
	if len(variables) == 0 {
		return
	}
	g.linef("  %s:", section)
	for _, v := range variables {
		switch {
		case v.isBoolean():
			g.linef("    %s : boolean;", v.name)
		case v.isInteger():
			g.linef("    %s : %d..%d;", v.name, v.min, v.max)
		default:
			g.linef("    %s : {%s};", v.name, strings.Join(v.values, ", "))
		}
	}
	g.linef("  end %s", section)
}

func (g *random) constant(v variable) string {
	if v.isInteger() {
		return fmt.Sprint(v.min + g.IntN(v.max-v.min+1))
	}
	return pick(g, v.values...)
}

func (g *random) assigned(v variable, seen view) string {
	switch {
	case g.oneIn(2):
		return g.constant(v)
	case v.isBoolean():
		return g.bits(seen, 1)
	case !v.isInteger():
		alike := seen.filter(func(w variable) bool { return len(w.values) == len(v.values) && !w.isBoolean() })
		return pick(g, alike...).name
	case g.oneIn(2):
		return g.arithmetic(seen, 1)
	}
	return g.constant(v)
}

func (g *random) bits(seen view, depth int) string {
	name := pick(g, "", "~") + pick(g, seen.filter(variable.isBoolean)...).name
	if g.NoComplement {
		name = strings.TrimPrefix(name, "~")
	}
	if depth == 0 || g.oneIn(3) {
		return name
	}
	return name + pick(g, " & ", " | ", " ^ ") + g.bits(seen, depth-1)
}

func (g *random) arithmetic(seen view, depth int) string {
	integers := seen.filter(variable.isInteger)
	left := pick(g, integers...).name
	operator := pick(g, " + ", " - ", " + ", " - ", " * ", " / ")
	if depth > 0 && g.oneIn(3) {
		left = "(" + g.arithmetic(seen, depth-1) + ")"
	}
	switch {
	case operator == " / " && !g.Strategies, g.oneIn(2):
		return left + operator + pick(g, "1", "1", "2", "-2")
	case depth > 0 && g.oneIn(3):
		return left + operator + "(" + g.arithmetic(seen, depth-1) + ")"
	}
	return left + operator + pick(g, integers...).name
}

func (g *random) condition(seen view, actions bool, depth int) string {
	if depth > 0 && !g.oneIn(3) {
		return pick(g, "(", "(", "!(") + g.condition(seen, actions, depth-1) + pick(g, " and ", " and ", " or ") +
			g.condition(seen, actions, depth-1) + ")"
	}
	if actions && !g.oneIn(3) {
		a := pick(g, g.agents...)
		return strings.TrimPrefix(a.name+".Action = ", seen[0].agent+".") + pick(g, a.actions...)
	}
	v := pick(g, seen...)
	equality := pick(g, " = ", " = ", " <> ")
	switch {
	case g.oneIn(2):
		return v.name + equality + g.constant(v)
	case v.isBoolean():
		return "(" + g.bits(seen, 2) + ")" + equality + g.constant(v)
	case v.isInteger():
		return g.arithmetic(seen, 1) + pick(g, equality, " < ", " <= ", " > ", " >= ") + pick(g, v.name, g.constant(v))
	}
	enumerations := seen.filter(func(w variable) bool { return !w.isInteger() && !w.isBoolean() })
	return v.name + equality + pick(g, enumerations...).name
}
