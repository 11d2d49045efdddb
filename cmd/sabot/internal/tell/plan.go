package tell

import (
	"fmt"
	"maps"
	"slices"

	"sabot"
	"sabot/cmd/sabot/internal/narrate"
	"sabot/cmd/sabot/internal/schema"
	"sabot/internal/collect"
	"sabot/logic"
)

// PlanRows returns a row for each change of the winner's plan.
func PlanRows(e *narrate.Explanation) []schema.PlanRow {
	formula := e.Formula.String()
	return collect.Map(e.Plan(), func(c narrate.Change) schema.PlanRow { return planRow(e.Narrator, formula, c) })
}

func planRow(n *narrate.Narrator, formula string, change narrate.Change) schema.PlanRow {
	row := switchRow(n, change.Switch)
	row.Turns = change.Switch
	row.Formula = formula
	row.When = change.When
	row.At = n.Model().Name(change.At)
	row.Action = change.Verb
	row.Cost = schema.Cost(n.Cost(change.Switch, change.On))
	becomesAnother := func(id string) bool { return respelled(id) != id && n.Model().HasID(respelled(id)) }
	row.Mistakable = slices.ContainsFunc([]string{row.SourceID, row.TargetID, row.StateID}, becomesAnother)
	return row
}

// switchRow returns the cells that say what is changed.
func switchRow(n *narrate.Narrator, x logic.Switch) schema.PlanRow {
	m := n.Model()
	ends := n.Ends(x)
	switch n.Kind(x) {
	case logic.StateSwitch:
		return schema.PlanRow{
			Kind: "state", State: n.Name(ends.From), StateID: m.Name(ends.From),
			Attributes: attributesOf(m.StateAttributes(), int(ends.From)),
		}
	case logic.NameSwitch:
		edges, shared := sharedByUsers(n, x)
		return schema.PlanRow{Kind: "switch", Switch: m.Arena().Name(x), Edges: edges, Attributes: shared}
	}
	row := schema.PlanRow{
		Kind:   "edge",
		Source: n.Name(ends.From), SourceID: m.Name(ends.From),
		Target: n.Name(ends.To), TargetID: m.Name(ends.To),
		Attributes: attributesOf(m.EdgeAttributes(), n.Row(x)),
		Derived:    n.IsDerived(x),
	}
	if n.IsLink(x) {
		row.Kind = "link"
	}
	parallels := n.Parallels(ends)
	for _, name := range m.EdgeAttributes().Names() {
		has := func(y logic.Switch) bool { return n.Row(y) >= 0 && len(m.EdgeAttributes().Values(name, n.Row(y))) > 0 }
		if row.Attributes[name] == nil && slices.ContainsFunc(parallels, has) {
			row.Lacks = append(row.Lacks, name)
		}
	}
	return row
}

// attributesOf returns a row of a table. An edge that the file does not list has the row -1, which is empty.
func attributesOf(table logic.Attributes, row int) map[string][]string {
	values := map[string][]string{}
	if row < 0 {
		return values
	}
	for _, name := range table.Names() {
		cell := table.Values(name, row)
		if len(cell) > 0 {
			values[name] = cell
		}
	}
	return values
}

// sharedByUsers counts the edges that need a named switch, and returns the attributes on which they all agree.
// Those of derived edges that cannot be cut do not count, since such an edge may only inherit the need.
func sharedByUsers(n *narrate.Narrator, x logic.Switch) (edges int, shared map[string][]string) {
	m := n.Model()
	for _, i := range m.Arena().Users(x) {
		own := logic.Switch(i)
		if m.Arena().Own(int(i)) != own { // the second direction of a link
			continue
		}
		edges++
		if n.IsDerived(own) && m.Arena().CutCost(own) == logic.Inf {
			continue
		}
		row := n.Row(own)
		if shared == nil {
			shared = attributesOf(m.EdgeAttributes(), row)
		}
		maps.DeleteFunc(shared, func(name string, cell []string) bool {
			return !slices.Equal(cell, m.EdgeAttributes().Values(name, row))
		})
	}
	if shared == nil {
		shared = map[string][]string{}
	}
	return edges, shared
}

// WhyNoPlanRow ends a sentence that names a formula whose explanation has no PlanRows. The threshold may be nil.
func WhyNoPlanRow(f *logic.Formula, e *narrate.Explanation, t *sabot.Threshold) string {
	verdict := fmt.Sprint("which is ", e.Holds)
	switch {
	case t == nil || t.Budget == logic.Inf:
	case !isOtherCount(f, t, e.Formula):
		verdict += fmt.Sprint(" at ", t.Budget)
	case t.Exact() && t.Turns():
		verdict += fmt.Sprint(" below ", t.Budget)
	}
	if e.WinnerChanges() {
		return verdict + " by changes that depend on the loser's move; --explain shows one case"
	}
	return verdict + " without any change by the winner"
}
