package modelio

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sabot/internal/collect"
	"sabot/logic"
)

// A finder finds what the rows of one plan name in a model.
type finder struct {
	model    *logic.Model
	arena    *logic.Arena
	use      planUse
	states   *stateNames
	switches glossary[logic.Switch]

	ofStates, ofEdges []string     // the names of their attributes
	turns             map[turn]int // how many rows have fitted each set of parallel edges
	number            string       // in the column "plan"
}

// A turn is one move's change to some parallel edges that are all alike. Each of its rows takes another of them.
type turn struct {
	formula, when string
	first         logic.Switch
}

func newFinder(m *logic.Model, use planUse) *finder {
	f := &finder{model: m, arena: m.Arena(), use: use, states: newStateNames(m), turns: map[turn]int{}}
	f.ofStates = m.StateAttributes().Names()
	f.ofEdges = m.EdgeAttributes().Names()
	for x := logic.Switch(len(m.Edges())); f.arena.Kind(x) == logic.NameSwitch; x++ {
		f.switches.add(f.arena.Name(x), x)
	}
	return f
}

// changes returns what the rows ask for.
func (f *finder) changes(rows []planRow) (changes []change, err error) {
	for _, row := range rows {
		on, isStated, err := directionOfRow(row)
		if err != nil {
			return nil, err
		}
		targets, err := f.targets(row)
		if err != nil {
			return nil, err
		}
		if err := f.checkNumber(row, targets[0]); err != nil {
			return nil, err
		}
		for _, t := range targets {
			if !isStated {
				on = !isOn(f.model, t)
			}
			if f.use == applying && row.isAtOnce() && isOn(f.model, t) == on {
				return nil, row.fault("the model is already as this row would leave it")
			}
			changes = append(changes, change{row, t, on})
		}
	}
	return changes, nil
}

// mayBeAttribute reports whether a column that only some plans have could as well be an attribute of the model's.
func (f *finder) mayBeAttribute(row planRow, key string) bool {
	_, isTaken := row.cells["file_"+key]
	hasKey := func(name string) bool { return ColumnKey(name) == key }
	isAttribute := slices.ContainsFunc(f.ofEdges, hasKey) || slices.ContainsFunc(f.ofStates, hasKey)
	return isAttribute && !isTaken && !row.listsAttributes
}

// attributeOf returns an attribute of a target. Of a named switch, it is that of the first edge that needs it.
func (f *finder) attributeOf(t target, name string) string {
	if t.state != logic.NoState {
		return listCell(f.model.StateAttributes().Values(name, int(t.state)))
	}
	_, isEdge := f.arena.Edge(t.Switch)
	if !isEdge && f.arena.Kind(t.Switch) == logic.NameSwitch && f.arena.Users(t.Switch) != nil {
		return f.attribute(logic.Switch(f.arena.Users(t.Switch)[0]), name)
	}
	return f.attribute(t.Switch, name)
}

// checkNumber refuses a row of another plan than the rows before it.
func (f *finder) checkNumber(row planRow, t target) error {
	number := row.cell("plan")
	if f.mayBeAttribute(row, "plan") && loosely(number) == loosely(f.attributeOf(t, "plan")) {
		return nil
	}
	f.number = cmp.Or(f.number, number)
	if number != "" && loosely(number) != loosely(f.number) {
		return row.fault("this row is of plan %.20s, and an earlier one of plan %.20s; %s takes one plan, so delete "+
			"the rows of the others", number, f.number, f.use)
	}
	return nil
}

// directionOfRow reports whether a row turns its switch on, and whether the plan has a column that says so.
func directionOfRow(row planRow) (on, isStated bool, err error) {
	text, isStated := row.cells["action"]
	on, isKnown := turnsOn[action(strings.ToLower(text))]
	if isStated && !isKnown {
		return false, false, row.fault("the action is %.40q, and not cut, add, remove, restore or block", text)
	}
	return on, isStated, nil
}

// targets returns what a row names. There are several only where a row that is kept fits edges that are all alike.
func (f *finder) targets(row planRow) ([]target, error) {
	kind := strings.ToLower(row.cell("kind"))
	hasEnds := row.names("source") || row.names("target")
	switch {
	case kind == "edge", kind == "link", kind == "" && hasEnds:
		return f.edges(row, kind)
	case kind == "state", kind == "" && row.names("state"):
		s, err := f.state(row, "state")
		return []target{{state: s}}, err
	case kind == "switch", kind == "":
		x, err := f.namedSwitch(row)
		return []target{switchTarget(x)}, err
	}
	return nil, row.fault("the kind is %.40q, and not edge, link, state or switch", row.cell("kind"))
}

func (f *finder) state(row planRow, role string) (logic.State, error) {
	id := row.cell(role + "_id")
	if row.cell(role) != "" && f.mayBeAttribute(row, role+"_id") {
		id = ""
	}
	return f.states.find(row, role, id)
}

func (f *finder) namedSwitch(row planRow) (logic.Switch, error) {
	name := row.cell("switch")
	if name == "" {
		return 0, row.fault("this row names no edge, state or switch")
	}
	found := f.switches.find(name)
	switch {
	case len(found) == 0:
		hint := cmp.Or(suggest(name, f.switches.names), "; give the --switch that the plan was made with")
		return 0, row.fault("the model has no switch %.100q%s", name, hint)
	case len(found) > 1:
		return 0, row.fault("%.100q fits the switches %.100q and %.100q",
			name, f.arena.Name(found[0]), f.arena.Name(found[1]))
	}
	return found[0], nil
}

// edges returns the switch of the edge that a row names, which has a kind unless that is empty.
func (f *finder) edges(row planRow, kind string) ([]target, error) {
	from, err := f.state(row, "source")
	if err != nil {
		return nil, err
	}
	to, err := f.state(row, "target")
	if err != nil {
		return nil, err
	}
	fitting, err := f.fitting(row, kind, logic.Pair{From: from, To: to})
	if err != nil {
		return nil, err
	}
	fitting = f.narrowed(row, fitting)
	for _, x := range fitting[1:] {
		difference := f.difference(fitting[0], x)
		if difference != "" {
			return nil, row.fault("this row fits %d parallel edges that differ in their %s; "+
				"it needs a column that tells them apart", len(fitting), difference)
		}
	}
	if f.use == applying {
		t := turn{row.cell("formula"), row.cell("when"), fitting[0]}
		next := min(f.turns[t], len(fitting)-1)
		f.turns[t]++
		fitting = fitting[next : next+1]
	}
	return collect.Map(fitting, switchTarget), nil
}

// fitting returns the switches between two states that have a row's kind and label. There is at least one.
func (f *finder) fitting(row planRow, kind string, ends logic.Pair) ([]logic.Switch, error) {
	edge := fmt.Sprintf("%s from %.100q to %.100q", cmp.Or(kind, "edge"),
		f.states.shown.names[ends.From], f.states.shown.names[ends.To])
	switches := f.arena.Parallels(ends)
	if len(switches) == 1 && f.isAddedLoop(switches[0]) {
		return nil, row.fault("the %s is the loop that sabot adds, which never changes", edge)
	}
	if switches == nil {
		on, isStated, _ := directionOfRow(row)
		mayBeAdded := on || !isStated || !row.isAtOnce()
		switch {
		case !mayBeAdded:
			return nil, row.fault("the model has no %s", edge)
		case !f.model.HasAbsentCost():
			return nil, row.fault("the model has no %s, nor a price for it; "+
				"give the --absent-cost that the plan was made with", edge)
		}
		switches = []logic.Switch{f.arena.PairArc(ends).Own}
	}
	isOtherKind := func(x logic.Switch) bool { return kind != "" && f.isLink(x) != (kind == "link") }
	switches = slices.DeleteFunc(switches, isOtherKind)
	if len(switches) == 0 {
		return nil, row.fault("the model has no %s, but one of the other kind: a link goes both ways, and an edge "+
			"one way; give the --undirected, --directed or --plain that the plan was made with", edge)
	}
	label, _ := row.attribute("label")
	if label == "" {
		return switches, nil
	}
	labelled := f.having(switches, "label", label)
	if labelled != nil {
		return labelled, nil
	}
	labels := collect.Map(switches, func(x logic.Switch) string { return f.attribute(x, "label") })
	return nil, row.fault("no %s has the label %.100q; the labels there are %s",
		edge, label, brief(distinct(filled(labels))))
}

// narrowed returns those of some parallel edges that fit a row best: by its attributes, its cost and its action.
// A cell that fits none of them is passed over, since the plan may have been made with other prices. The action comes
// last, or a row whose edge has been changed since would go to another edge.
func (f *finder) narrowed(row planRow, switches []logic.Switch) []logic.Switch {
	prefer := func(fewer []logic.Switch) {
		if len(fewer) > 0 {
			switches = fewer
		}
	}
	for _, name := range f.ofEdges {
		cell, found := row.attribute(name)
		if found && len(switches) > 1 {
			prefer(f.having(switches, name, cell))
		}
	}
	on, isStated, _ := directionOfRow(row)
	price := func(x logic.Switch) logic.Cost {
		if on || !isStated && !f.arena.On(x) {
			return f.arena.AddCost(x)
		}
		return f.arena.CutCost(x)
	}
	costs := readingsOf(row.cell("cost"))
	prefer(selected(switches, func(x logic.Switch) bool { return slices.Contains(costs, price(x)) }))
	if isStated && row.isAtOnce() {
		prefer(selected(switches, func(x logic.Switch) bool { return f.arena.On(x) != on }))
	}
	return switches
}

// readingsOf returns the costs that a cell may mean, with a unit or separators of thousands. There are two for 1,200.
func readingsOf(cell string) (costs []logic.Cost) {
	number := strings.Join(strings.Fields(figures(cell)), "")
	withoutPoints := strings.ReplaceAll(number, ".", "")
	var readings []string
	commaIsLast := strings.LastIndexByte(number, ',') > strings.LastIndexByte(number, '.')
	if commaIsLast {
		readings = append(readings, withPoint(withoutPoints))
	}
	if !commaIsLast || withoutPoints == number && !hasDecimalCommas([]string{number}) {
		readings = append(readings, strings.ReplaceAll(number, ",", ""))
	}
	for _, reading := range readings {
		cost, err := logic.ParseCost(reading)
		if err == nil {
			costs = append(costs, cost)
		}
	}
	return costs
}

// having returns the switches whose edges have a cell as an attribute, or else those that loosely have.
func (f *finder) having(switches []logic.Switch, name, cell string) []logic.Switch {
	exact := selected(switches, func(x logic.Switch) bool { return f.attribute(x, name) == cell })
	if exact != nil {
		return exact
	}
	cell = loosely(cell)
	return selected(switches, func(x logic.Switch) bool { return loosely(f.attribute(x, name)) == cell })
}

func selected(switches []logic.Switch, fits func(logic.Switch) bool) (some []logic.Switch) {
	for _, x := range switches {
		if fits(x) {
			some = append(some, x)
		}
	}
	return some
}

// attribute returns an attribute of a switch's edge, as a plan's cell has it.
func (f *finder) attribute(x logic.Switch, name string) string {
	e, _ := f.arena.Edge(x)
	if e.ID == 0 { // an unlisted pair
		return ""
	}
	return listCell(f.model.EdgeAttributes().Values(name, int(e.ID)-1))
}

// isAddedLoop reports whether a switch belongs to the loop of a dead end, or of --loops.
func (f *finder) isAddedLoop(x logic.Switch) bool {
	e, _ := f.arena.Edge(x)
	return e.ID == 0
}

func (f *finder) isLink(x logic.Switch) bool {
	e, isListed := f.arena.Edge(x)
	ends := f.arena.Ends(x)
	return e.Link || !isListed && f.model.Undirected() && ends.From != ends.To
}

// difference names something in which two parallel edges differ. It is empty if either can stand for the other.
func (f *finder) difference(x, y logic.Switch) string {
	for _, name := range f.ofEdges {
		if f.attribute(x, name) != f.attribute(y, name) {
			return name
		}
	}
	a := f.arena
	switch {
	case a.On(x) != a.On(y):
		return "presence"
	case f.isLink(x) != f.isLink(y):
		return "kind"
	case a.CutCost(x) != a.CutCost(y), a.AddCost(x) != a.AddCost(y):
		return "cost"
	case a.Kind(x) != a.Kind(y), a.Kind(x) == logic.EdgeSwitch && !f.needAlike(x, y):
		return "switches"
	}
	return ""
}

// needAlike reports whether two edges need the same switches beside their own.
func (f *finder) needAlike(x, y logic.Switch) bool {
	needs := func(own logic.Switch) []logic.Switch {
		return slices.Sorted(slices.Values(f.arena.Arc(int(own)).Shared))
	}
	return slices.Equal(needs(x), needs(y))
}
