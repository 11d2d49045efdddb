package narrate

import (
	"reflect"
	"slices"
	"strings"

	"sabot/logic"
	"sabot/logic/strategy"
)

// A Change is one thing that the winner does to the model.
type Change struct {
	Switch logic.Switch
	On     bool
	Verb   string
	At     logic.State // where the traveller is then
	When   string      // in words: "now", or "at app, if a→b is there"
	Undo   bool        // it is made only to reverse a change of the opponent's
}

// Plan returns every change of the winner's. First come those that it makes before the loser has had a choice, and then
// those of its plans' rules.
func (e *Explanation) Plan() (changes []Change) {
	add := func(g strategy.Goal, m strategy.Move, at logic.State, when string, undo bool) {
		for _, x := range m.Cut {
			changes = append(changes, Change{x, false, e.Verb(g, x, false), at, when, undo})
		}
		for _, x := range m.Add {
			changes = append(changes, Change{x, true, e.Verb(g, x, true), at, when, undo})
		}
	}

	var done []string
	for i, scene := range e.Line {
		oneRound := scene.Formula.Op == logic.Now || scene.Formula.Op == logic.Next
		direct := i == 0 || e.Line[i-1].Formula.Left == scene.Formula
		if !oneRound || !direct || !scene.TeamWins || len(scene.Rounds) != 1 || i == 0 && e.countsAround(scene.Formula) {
			break
		}
		add(scene.Goal, scene.Rounds[0].Move, scene.Start.State, "now", false)
		done = append(done, scene.Formula.String())
		if scene.Formula.Op == logic.Next || Side(scene.Goal, false) != "" {
			break
		}
	}

	whole := e.Unabridged()
	for _, plan := range e.Plans {
		if slices.Contains(done, plan.Formula.String()) {
			continue
		}
		rules, anywhere := plan.Rules, undoesEverywhere(plan)
		if anywhere {
			rules = rules[:1]
		}
		for i, rule := range rules {
			var when []string
			if !anywhere {
				when = append(when, "at "+e.State(rule.State))
			}
			if e.Nested(plan.Goal) {
				when = slices.Insert(when, 0, "where "+Claim(plan.Goal))
			}
			if condition := whole.condition(plan.Goal, rule, i > 0 && plan.Rules[i-1].State == rule.State); condition != "" {
				when = append(when, condition)
			}
			if rule.Undo {
				when = append(when, "whenever the opponent has changed it")
			}
			text := strings.Join(when, ", ")
			add(plan.Goal, rule.Move, rule.State, text, rule.Undo)
			add(plan.Goal, strategy.Move{Cut: rule.Spare}, rule.State, text+", one on each visit with nothing else to do", false)
			for _, step := range rule.Steps {
				add(plan.Goal, step.Reply, rule.State, text+", if the traveller is to go to "+e.State(step.To), false)
			}
		}
	}
	return changes
}

// undoesEverywhere reports whether a plan is one rule for all its states: to undo what the opponent has done.
func undoesEverywhere(plan strategy.Plan) bool {
	differs := func(r strategy.Rule) bool {
		first := plan.Rules[0]
		r.State = first.State
		return !r.Undo || !reflect.DeepEqual(r, first)
	}
	return len(plan.Rules) > 0 && !slices.ContainsFunc(plan.Rules, differs)
}

// WinnerChanges reports whether the winner changes the model in the line of play. It may although Plan is empty, if each
// move of the loser has its own answer.
func (e *Explanation) WinnerChanges() bool {
	for _, scene := range e.Line {
		for _, r := range scene.Rounds {
			if scene.TeamWins && !r.Move.Empty() || !scene.TeamWins && !r.Reply.Empty() {
				return true
			}
		}
	}
	return false
}

func counts(f *logic.Formula) bool {
	return f.Op == logic.AtMost || f.Op == logic.Everywhere || f.Op == logic.Somewhere
}

// countsAround reports whether an operator is within a counting word, and so is played from many states.
func (e *Explanation) countsAround(operator *logic.Formula) bool {
	for f := range e.Formula.Subformulas() {
		if counts(f) && strings.Contains(f.String(), operator.String()) {
			return true
		}
	}
	return false
}
