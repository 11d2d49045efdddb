package modelio

import (
	"slices"
	"strings"

	"sabot/logic"
)

// A plan is a file that check --plan has written, and that people may have edited since. It takes effect on the
// finished model, where its rows mean what they meant to its writer:
//
//   - plan_read.go reads the rows;
//   - plan_find.go finds the switch of each;
//   - revision.go turns those switches, or prices them out of reach.

// An action is what a row of a plan does.
type action string

// turnsOn says, for each action, whether it turns a switch on.
var turnsOn = map[action]bool{"cut": false, "block": false, "remove": false, "add": true, "restore": true}

// A change is a row of a plan, with what it names in a model.
type change struct {
	planRow
	target
	on bool
}

// A target is a switch, or a state, which need not have one.
type target struct {
	logic.Switch
	state logic.State // or NoState
}

func switchTarget(x logic.Switch) target { return target{x, logic.NoState} }

// A planUse is what a flag does with a plan.
type planUse string

const (
	applying planUse = "--apply"
	keeping  planUse = "--keep"
)

// revised returns the model after the plans of the options, and without the states that its file marks as removed.
// The file has so many rows of edges.
func (g *Graph) revised(m *logic.Model, rows int, o Options) (_ *logic.Model, err error) {
	marks := g.nodes.values("removal_cost", len(g.ids))
	if !o.Plain && slices.ContainsFunc(marks, isRemovedMark) {
		r := newRevision(m, rows, o)
		for s, mark := range marks {
			if isRemovedMark(mark) {
				r.remove(logic.State(s))
			}
		}
		m, err = r.finish()
		if err != nil {
			return nil, g.errorf("%w", err)
		}
	}
	for i, path := range slices.Concat(o.Apply, o.Keep) {
		use := applying
		if i >= len(o.Apply) {
			use = keeping
		}
		m, err = newRevision(m, rows, o).follow(path, use)
		if err != nil {
			return nil, err
		}
	}
	return m, nil
}

// removedMark is the removal_cost of a state that is gone for good.
const removedMark = "removed"

func isRemovedMark(cost string) bool { return strings.EqualFold(strings.TrimSpace(cost), removedMark) }

// follow returns the model after the plan in a file.
func (r *revision) follow(path string, use planUse) (*logic.Model, error) {
	rows, err := loadPlan(path, r.options)
	if err != nil {
		return nil, err
	}
	changes, err := newFinder(r.model, use).changes(rows)
	if err != nil {
		return nil, err
	}
	if use == applying {
		err = r.apply(changes)
	} else {
		err = r.keep(changes)
	}
	if err != nil {
		return nil, err
	}
	m, err := r.finish()
	if err != nil {
		return nil, source{name: path}.errorf("%w", err)
	}
	noteRows(rows, path, use, r.options)
	return m, nil
}

// apply makes the changes, all at once.
func (r *revision) apply(changes []change) error {
	wanted := map[target]bool{}
	for _, c := range changes {
		on, isRepeat := wanted[c.target]
		wanted[c.target] = c.on
		switch {
		case isRepeat && on != c.on:
			return c.fault("this row undoes an earlier one, and --apply makes all the changes at once")
		case isRepeat, isOn(r.model, c.target) == c.on:
		case c.state == logic.NoState:
			r.turn(c.Switch, c.on)
		case r.options.Plain:
			return c.fault("--plain is the paper's model, in which no state can be removed")
		case c.on:
			return c.fault("the state is removed for good")
		default:
			r.remove(c.state)
		}
	}
	return nil
}

// isOn reports whether a target is there before anybody has played.
func isOn(m *logic.Model, t target) bool {
	if t.state != logic.NoState {
		return !m.IsRemoved(t.state)
	}
	return m.Arena().On(t.Switch)
}

// keep forbids the changes.
func (r *revision) keep(changes []change) error {
	for _, c := range changes {
		isShared := c.state != logic.NoState || r.arena.Kind(c.Switch) == logic.NameSwitch
		undoes := isOn(r.model, c.target) == c.on
		switch {
		case undoes && (isShared || r.options.Plain):
			return c.fault("--keep cannot forbid this change alone, since it has one price with its opposite")
		case c.state != logic.NoState:
			r.forbidRemoval(c.state)
		default:
			r.forbid(c.Switch, c.on)
		}
	}
	return nil
}

// noteRows tells how many rows a plan has, and whether they were meant to be carried out together.
func noteRows(rows []planRow, path string, use planUse, o Options) {
	var formulas []string
	later := 0
	for _, row := range rows {
		formulas = append(formulas, row.cell("formula"))
		if !row.isAtOnce() {
			later++
		}
	}
	if len(rows) == 0 {
		o.notef("%s %s: the plan has no rows, so nothing changes", use, path)
	}
	if use == keeping {
		return
	}
	formulas = distinct(filled(formulas))
	if len(formulas) > 1 {
		o.notef("%s %s: the rows are for %d formulas, and all are made", use, path, len(formulas))
	}
	if later > 0 {
		o.notef("%s %s: the column \"when\" is ignored, so what was meant for later is made at once: %s",
			use, path, count(later, "row"))
	}
}
