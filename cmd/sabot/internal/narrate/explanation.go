package narrate

import (
	"context"
	"fmt"
	"math"
	"slices"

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
	Split   *logic.Pair // at the start; see strategy.Play.Split
}

// Explain plays a strategy out.
func Explain(ctx context.Context, s *strategy.Strategy) (*Explanation, error) {
	line, err := s.Line(ctx)
	if err != nil {
		return nil, err
	}
	// An operator's plan comes before those of the operators within it, which are smaller.
	plans := s.Plans(line)
	sizes := map[*logic.Formula]int{}
	for _, plan := range plans {
		for range plan.Formula.Subformulas() {
			sizes[plan.Formula]++
		}
	}
	slices.SortStableFunc(plans, func(a, b strategy.Plan) int { return sizes[b.Formula] - sizes[a.Formula] })
	return &Explanation{
		Narrator: New(s.Model()),
		Formula:  s.Formula(),
		Holds:    s.Holds(),
		Start:    s.Start().Position().State,
		Plans:    plans,
		Line:     line,
		Split:    s.Start().Split(),
	}, nil
}

// Unabridged returns an explanation whose sentences list everything.
func (e *Explanation) Unabridged() *Explanation {
	narrator := *e.Narrator
	narrator.maxListed = math.MaxInt
	whole := *e
	whole.Narrator = &narrator
	return &whole
}

// WithoutPlan says what it means that an explanation has no plan.
func (e *Explanation) WithoutPlan() string {
	return fmt.Sprintf("The formula is %v on the model as it is. No player changes it, so there is nothing to plan: "+
		"the line of play shows how the verdict comes about.", e.Holds)
}

// withoutLine says what it means that an explanation has no line of play.
func (e *Explanation) withoutLine() string {
	if e.Split != nil {
		return e.NoWalk(*e.Split)
	}
	deciders := "the atoms of " + e.State(e.Start)
	for f := range e.Formula.Subformulas() {
		if f.Op == logic.Connected {
			deciders = "the edges of the model"
			break
		}
		if f.Op.IsCount() {
			deciders = "the atoms of the states"
		}
	}
	return deciders + " decide it, and no round is played"
}

// Opening says what a scene is about, and where if the one before it ended elsewhere.
func (e *Explanation) Opening(scene int) string {
	from := e.Start
	if scene > 0 {
		from = End(e.Line[scene-1])
	}
	start := e.Line[scene].Start.State
	if start != from {
		return "from " + e.State(start) + ", " + Claim(e.Line[scene].Goal)
	}
	return Claim(e.Line[scene].Goal)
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
		return []string{e.withoutLine()}
	}
	plans := e.PlanText(maxRules)
	isAbridged := !slices.Equal(plans, e.Unabridged().PlanText(maxRules))
	if isAbridged {
		plans = append(plans, "  (--plan FILE.csv lists every change)")
	}
	return slices.Concat(plans, []string{"one line of play:"}, e.lineText())
}

// lineText returns the line of play. Of a long one, it leaves out the middle.
func (e *Explanation) lineText() (lines []string) {
	round := 0
	for i, scene := range e.Line {
		if i > 0 || e.Nested(scene.Goal) {
			lines = append(lines, "  "+e.Opening(i)+":")
		}
		for _, r := range scene.Rounds {
			round++
			lines = append(lines, fmt.Sprintf("  %d. %s", round, e.Round(scene.Goal, r)))
		}
		for _, s := range scene.Attack {
			lines = append(lines, "  "+e.Gain(s))
		}
		if e.Closes(i) {
			lines = append(lines, "  "+e.Closing(scene))
		}
	}
	hidden := len(lines) - maxLines
	if hidden > 1 {
		const head = maxLines * 2 / 3
		lines = slices.Replace(lines, head, head+hidden, fmt.Sprintf("  ... %d more lines, which --json has", hidden))
	}
	return lines
}

// Closing says how a scene ends.
func (e *Explanation) Closing(scene strategy.Scene) string {
	ending := e.Ending(scene.Goal, scene.Ending, End(scene))
	switch {
	case scene.Split == nil:
		return ending
	case !scene.Formula.DependsOnState():
		return e.NoWalk(*scene.Split)
	}
	return ending + "; " + e.NoWalk(*scene.Split)
}

// Closes reports whether a scene's ending is worth a line. That of X is told by the next scene.
func (e *Explanation) Closes(scene int) bool {
	return scene == len(e.Line)-1 || e.Line[scene].Ending != strategy.Stepped
}

// Nested reports whether a goal is not the whole formula. A goal may differ from that in its bound alone.
func (e *Explanation) Nested(g strategy.Goal) bool {
	whole := *e.Formula
	whole.Bounded = g.Formula.Bounded
	whole.Bound = g.Formula.Bound
	return whole.String() != g.Formula.String()
}
