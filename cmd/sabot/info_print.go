package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"sabot/logic"
	"sabot/logic/modelio"
)

// print writes the facts for a person. Long lists are cut short; --json has them whole.
func (f *modelFacts) print(out io.Writer, g *modelio.Graph, m *logic.Model) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	line := func(name, format string, args ...any) {
		fmt.Fprintf(w, "%s\t%s\n", name, printable(fmt.Sprintf(format, args...)))
	}
	line("format", "%s", f.Format)
	line("states", "%d", f.States)
	if f.Edges == f.ListedEdges {
		line("edges", "%d", f.Edges)
	} else {
		line("edges", "%d (the file lists %d)", f.Edges, f.ListedEdges)
	}
	line("costs", "%v", f.Costs)
	line("absent pairs", "%s", f.absentPairs())
	var atoms []string
	for _, name := range m.Atoms() {
		atoms = append(atoms, fmt.Sprintf("%v (%d)", &logic.Formula{Op: logic.Atom, Name: name}, f.Atoms[name]))
	}
	if atoms == nil {
		atoms = []string{"none; @NAME holds in one state, and --atom makes atoms from attributes"}
	}
	line("atoms", "%s", firstFew(atoms, 20))
	if f.Unreachable == nil {
		line("initial", "none; check needs --initial STATE or --all-states")
	} else {
		line("initial", "%s", bestName(g, m, m.Initial()))
		line("unreachable", "%s", countedList(f.Unreachable))
	}
	line("dead ends", "%s", countedList(f.DeadEnds))
	for _, formula := range f.Formulas {
		line("brDepth", "%s, for %s", formula.BrDepth, formula.Formula)
	}

	ids := modelio.AttributeSummary{Name: "id", Count: f.States}
	for s := range logic.State(min(3, f.States)) {
		ids.Examples = append(ids.Examples, m.Name(s))
	}
	others := slices.DeleteFunc(f.StateAttributes, func(a modelio.AttributeSummary) bool { return strings.EqualFold(a.Name, "id") })
	printAttributes(w, "State attributes, for --atom NAME=ATTR:REGEXP:", append([]modelio.AttributeSummary{ids}, others...), f.States)
	printAttributes(w, "Edge attributes, for --cost ATTR:", f.EdgeAttributes, f.ListedEdges)
	if f.Formulas == nil {
		printQuestions(w, m, bestName(g, m, f.farthest))
	}
	return w.Flush()
}

func (c costFacts) String() string {
	var parts []string
	if c.Min != c.Max {
		parts = append(parts, fmt.Sprintf("%s to %s", c.Min, c.Max))
	} else if c.Min != "" {
		parts = append(parts, c.Min.String())
	}
	if c.Infinite > 0 {
		parts = append(parts, fmt.Sprintf("%d at inf", c.Infinite))
	}
	return strings.Join(parts, ", and ")
}

func (f *modelFacts) absentPairs() string {
	listed := fmt.Sprintf("%d listed, costing %v", f.AbsentPairs, f.AbsentCosts)
	switch {
	case f.AbsentPairs > 0 && f.AbsentCost != "":
		return listed + "; the others cost " + f.AbsentCost
	case f.AbsentPairs > 0:
		return listed + "; no others can be added"
	case f.AbsentCost != "":
		return "each costs " + f.AbsentCost
	}
	return "none is priced; an angel needs --absent-cost N"
}

func printAttributes(w io.Writer, title string, attributes []modelio.AttributeSummary, total int) {
	const shown = 40
	if len(attributes) > 0 {
		fmt.Fprintf(w, "\n%s\n", title)
	}
	for _, a := range attributes[:min(shown, len(attributes))] {
		var values []string
		for _, example := range a.Examples {
			if runes := []rune(example); len(runes) > 30 {
				example = string(runes[:28]) + "…"
			}
			values = append(values, strconv.Quote(example))
		}
		text := strings.Join(values, ", ")
		if a.Range != nil && len(a.Examples) > 1 {
			text = strconv.FormatFloat(a.Range.Min, 'g', 15, 64) + " to " + strconv.FormatFloat(a.Range.Max, 'g', 15, 64)
		}
		fmt.Fprintf(w, "  %s\t%d of %d\t%s\n", printable(a.Name), a.Count, total, text)
	}
	if len(attributes) > shown {
		fmt.Fprintf(w, "  and %d more\n", len(attributes)-shown)
	}
}

// printQuestions suggests formulas about an atom that is false at the start, or else about a distant state.
func printQuestions(w io.Writer, m *logic.Model, distant string) {
	goal := &logic.Formula{Op: logic.At, Name: distant}
	for _, name := range slices.Backward(m.Atoms()) {
		if states, _ := m.Atom(name); len(states) > 0 && !slices.Contains(states, m.Initial()) {
			goal = &logic.Formula{Op: logic.Atom, Name: name}
		}
	}
	fmt.Fprintf(w, `
Formulas to try with sabot check:
  EF %[1]s	can the traveller get there?
  <demon ?> G !%[1]s	what budget each round keeps her away? (with --loops)
  [demon ?] X EF %[1]s	what does it cost to cut her off at once? (with --loops)
`, printable(goal.String()))
}

// bestName returns a state's label if that is short and names it, or else its id.
func bestName(g *modelio.Graph, m *logic.Model, s logic.State) string {
	if label := g.Label(s); label != "" && len(label) <= 30 && label == printable(label) {
		if named, _ := m.Lookup(label); named == s {
			return label
		}
	}
	return m.Name(s)
}

func countedList(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return fmt.Sprintf("%d: %s", len(names), firstFew(names, 8))
}

func firstFew(names []string, shown int) string {
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
