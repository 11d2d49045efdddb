package narrate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sabot/logic"
	"sabot/logic/strategy"
)

// An Explanation is a strategy's plans, and one line of play.
type Explanation struct {
	*Narrator
	Formula *logic.Formula // with a budget in place of any "?"
	Holds   bool
	Start   logic.State
	Plans   []strategy.Plan
	Line    []strategy.Scene
}

// Explain plays a strategy out.
func Explain(ctx context.Context, s *strategy.Strategy) (*Explanation, error) {
	line, err := s.Line(ctx)
	if err != nil {
		return nil, err
	}
	return &Explanation{New(s.Model()), s.Formula(), s.Holds(), s.Start().Position().State, s.Plans(line), line}, nil
}

// How much the text shows. JSON has everything.
const (
	maxPlans = 3
	maxRules = 12
	maxLines = 30
)

// Text returns the plans and the line of play.
func (e *Explanation) Text() []string {
	if len(e.Line) == 0 {
		return []string{"the atoms of " + e.State(e.Start) + " decide it, and no round is played"}
	}
	var lines []string
	round := 0
	for i, scene := range e.Line {
		if i > 0 || e.Nested(scene.Goal) {
			lines = append(lines, "  "+Claim(scene.Goal)+":")
		}
		for _, r := range scene.Rounds {
			round++
			lines = append(lines, fmt.Sprintf("  %d. %s", round, e.Round(scene.Goal, r)))
		}
		if e.Closes(i) {
			lines = append(lines, "  "+e.Ending(scene.Goal, scene.Ending, End(scene)))
		}
	}
	if hidden := len(lines) - maxLines; hidden > 1 {
		const head = maxLines * 2 / 3
		lines = slices.Replace(lines, head, head+hidden, fmt.Sprintf("  ... %d more lines, which --json has", hidden))
	}
	return slices.Concat(e.PlanText(maxRules), []string{"one line of play:"}, lines)
}

// Closes reports whether a scene's ending is worth a line. That of X is told by the next scene.
func (e *Explanation) Closes(scene int) bool {
	return scene == len(e.Line)-1 || e.Line[scene].Ending != strategy.Stepped
}

// Nested reports whether a goal is not the whole formula.
func (e *Explanation) Nested(g strategy.Goal) bool {
	whole := *e.Formula
	whole.Bounded, whole.Bound = g.Formula.Bounded, g.Formula.Bound
	return whole.String() != g.Formula.String()
}

// PlanText returns the plans, with at most so many rules of each.
func (e *Explanation) PlanText(maxRules int) (lines []string) {
	for i, plan := range e.Plans {
		if i == maxPlans {
			return append(lines, fmt.Sprintf("... and plans for %d more operators, which --json has", len(e.Plans)-i))
		}
		head := Winner(plan.Goal) + ":"
		if e.Nested(plan.Goal) {
			head = "where " + Claim(plan.Goal) + ", " + head
		}
		lines = append(lines, head)
		rules := e.rules(plan)
		if len(rules) > maxRules+1 {
			rules = append(rules[:maxRules], fmt.Sprintf("  ... %d more rules, which --json has", len(rules)-maxRules))
		}
		if lines = append(lines, rules...); plan.Formula.Op != logic.Next || len(rules) == 0 {
			lines = append(lines, "  "+fallback(plan))
		}
	}
	return lines
}

// rules returns a line for each rule. States with the same rules share their lines.
func (n *Narrator) rules(plan strategy.Plan) (lines []string) {
	var order []string
	states := map[string][]logic.State{}
	for rest := plan.Rules; len(rest) > 0; {
		var texts []string
		s := rest[0].State
		for ; len(rest) > 0 && rest[0].State == s; rest = rest[1:] {
			texts = append(texts, n.rule(plan.Goal, rest[0], texts != nil))
		}
		key := strings.Join(texts, "\n")
		if states[key] == nil {
			order = append(order, key)
		}
		states[key] = append(states[key], s)
	}
	for _, key := range order {
		texts, at := strings.Split(key, "\n"), "  at "+List(states[key], "and", n.State)+":"
		if len(texts) == 1 {
			lines = append(lines, at+" "+key)
			continue
		}
		lines = append(lines, at)
		for _, text := range texts {
			lines = append(lines, "    "+text)
		}
	}
	return lines
}

func fallback(plan strategy.Plan) string {
	where := "elsewhere: "
	if len(plan.Rules) == 0 {
		where = "everywhere: "
	}
	switch {
	case plan.TeamWins:
		return where + "change nothing"
	case plan.Pursues:
		return where + "head for the nearest state that breaks it, by the edges that are left"
	}
	return where + "take any edge that is left"
}

func (n *Narrator) rule(g strategy.Goal, r strategy.Rule, follows bool) string {
	are := func(pairs []logic.Pair, state string) string {
		switch len(pairs) {
		case 0:
			return ""
		case 1:
			return n.Edge(pairs[0]) + " is " + state
		}
		return List(pairs, "and", n.Edge) + " are " + state
	}
	head := ""
	switch absent, present := are(r.Absent, "missing"), are(r.Present, "there"); {
	case absent != "" && present != "":
		head = "if " + absent + ", and " + present + ": "
	case absent+present != "":
		head = "if " + absent + present + ": "
	case follows:
		head = "otherwise: "
	}
	if r.Steps != nil {
		return n.steps(r)
	}
	action := n.orders(g, r.Move)
	if r.Spare != nil {
		spare := "cut " + n.priced(r.Spare)
		if len(r.Spare) > 1 {
			spare = "cut " + List(r.Spare, "and", n.Edge) + ", one on each visit"
		}
		if action != "" {
			spare = "after that, " + spare
		}
		action = Join(action, spare)
	}
	if action == "" {
		action = "change nothing"
	}
	return head + action
}

func (n *Narrator) orders(g strategy.Goal, m strategy.Move) string {
	var cut, add string
	if len(m.Cut) > 0 {
		cut = cutVerb(g) + " " + n.priced(m.Cut)
	}
	if len(m.Add) > 0 {
		add = "add " + n.priced(m.Add)
	}
	return Join(cut, add)
}

func (n *Narrator) steps(r strategy.Rule) string {
	if len(r.Steps) == 1 && r.Steps[0].To == r.State && r.Steps[0].Reply.Empty() {
		return "stay"
	}
	text := "go to " + List(r.Steps, "or", func(step strategy.Step) string {
		var after []string
		if cuts := step.Reply.Cut; len(cuts) > 0 {
			after = append(after, "cutting "+List(cuts, "and", n.Edge))
		}
		if adds := step.Reply.Add; len(adds) > 0 {
			after = append(after, "adding "+List(adds, "and", n.Edge))
		}
		if after == nil {
			return n.State(step.To)
		}
		return n.State(step.To) + " (" + Join(after...) + ")"
	})
	if len(r.Steps) > 1 {
		text += ", as the move allows"
	}
	return text
}
