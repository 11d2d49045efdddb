package narrate

import (
	"reflect"
	"slices"
	"strings"

	"sabot/logic"
	"sabot/logic/strategy"
)

// AtOnce is the When of a change that is made before the loser has had a choice.
const AtOnce = "now"

// A Change is one thing that the winner does to the model.
type Change struct {
	Switch logic.Switch
	On     bool
	Verb   string
	At     logic.State // where the traveller is then
	When   string      // in words: "now", or "at app, if a→b is there"
	Undo   bool        // it is made only to reverse a change of the opponent's
}

// Plan returns every change of the winner's. First come those that it makes before the loser has had a choice, and
// then those of its plans' rules.
func (e *Explanation) Plan() (changes []Change) {
	var done []string // the formulas whose plans the opening has carried out
	for _, scene := range e.opening() {
		changes = append(changes, e.changes(scene.Goal, scene.Rounds[0].Move, scene.Start.State, AtOnce)...)
		done = append(done, scene.Formula.String())
	}
	whole := e.Unabridged()
	for _, plan := range e.Plans {
		if !slices.Contains(done, plan.Formula.String()) {
			changes = append(changes, whole.planChanges(plan)...)
		}
	}
	return changes
}

// FirstPick returns how many changes at the start of Plan are the winning move of the outermost operator.
func (e *Explanation) FirstPick() int {
	opening := e.opening()
	if len(opening) == 0 {
		return 0
	}
	move := opening[0].Rounds[0].Move
	return len(move.Cut) + len(move.Add)
}

// opening returns the first scenes of the line of play, for as long as each is one winning move of the team's that
// does not depend on any choice of the loser's.
func (e *Explanation) opening() []strategy.Scene {
	for i, scene := range e.Line {
		isOneRound := scene.Formula.Op == logic.Now || scene.Formula.Op == logic.Next
		if !isOneRound || !scene.TeamWins || len(scene.Rounds) != 1 || !e.followsDirectly(i) {
			return e.Line[:i]
		}
		loserChooses := scene.Formula.Op == logic.Next || Side(scene.Goal, false) != ""
		if loserChooses {
			return e.Line[:i+1]
		}
	}
	return e.Line
}

// followsDirectly reports whether a scene is about the operand of the one before it. The first scene must be played
// from the start alone.
func (e *Explanation) followsDirectly(scene int) bool {
	f := e.Line[scene].Formula
	if scene == 0 {
		return !e.countsAround(f)
	}
	return e.Line[scene-1].Formula.Left == f
}

// planChanges returns the changes of a plan's rules.
func (e *Explanation) planChanges(plan strategy.Plan) (changes []Change) {
	rules := plan.Rules
	anywhere := undoesEverywhere(plan)
	if anywhere {
		rules = rules[:1]
	}
	nested := e.Nested(plan.Goal)
	for i, rule := range rules {
		var clauses []string
		if nested {
			clauses = append(clauses, "where "+Claim(plan.Goal))
		}
		if !anywhere {
			clauses = append(clauses, "at "+e.State(rule.State))
		}
		follows := i > 0 && rules[i-1].State == rule.State
		condition := e.condition(plan.Goal, rule, follows)
		if condition != "" {
			clauses = append(clauses, condition)
		}
		if rule.Undo {
			clauses = append(clauses, "whenever the opponent has changed it")
		}
		changes = append(changes, e.ruleChanges(plan.Goal, rule, strings.Join(clauses, ", "))...)
	}
	return changes
}

// ruleChanges returns the changes of a rule's move, of its spare cuts, and of its replies.
func (n *Narrator) ruleChanges(g strategy.Goal, rule strategy.Rule, when string) []Change {
	changes := n.changes(g, rule.Move, rule.State, when)
	for i := range changes {
		changes[i].Undo = rule.Undo
	}
	whenIdle := when + ", one on each visit with nothing else to do"
	changes = append(changes, n.changes(g, strategy.Move{Cut: rule.Spare}, rule.State, whenIdle)...)
	for _, step := range rule.Steps {
		whenGoing := when + ", if the traveller is to go to " + n.State(step.To)
		changes = append(changes, n.changes(g, step.Reply, rule.State, whenGoing)...)
	}
	return changes
}

func (n *Narrator) changes(g strategy.Goal, m strategy.Move, at logic.State, when string) (changes []Change) {
	for _, x := range m.Cut {
		changes = append(changes, Change{Switch: x, Verb: n.Verb(g, x, false), At: at, When: when})
	}
	for _, x := range m.Add {
		changes = append(changes, Change{Switch: x, On: true, Verb: n.Verb(g, x, true), At: at, When: when})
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

// WinnerChanges reports whether the winner changes the model in the line of play. It may although Plan is empty, if
// each move of the loser has its own answer.
func (e *Explanation) WinnerChanges() bool {
	for _, scene := range e.Line {
		for _, r := range scene.Rounds {
			winners := r.Reply
			if scene.TeamWins {
				winners = r.Move
			}
			if !winners.Empty() {
				return true
			}
		}
	}
	return false
}

// countsAround reports whether an operator is within a counting word, and so is played from many states.
func (e *Explanation) countsAround(operator *logic.Formula) bool {
	for f := range e.Formula.Subformulas() {
		if f.Op.IsCount() && strings.Contains(f.String(), operator.String()) {
			return true
		}
	}
	return false
}
