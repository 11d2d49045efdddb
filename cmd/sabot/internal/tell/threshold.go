package tell

import (
	"encoding/json"
	"fmt"

	"sabot"
	"sabot/cmd/sabot/internal/narrate"
	"sabot/cmd/sabot/internal/schema"
	"sabot/internal/collect"
	"sabot/logic"
)

// threshold tells the answer to a formula with a "?".
func (r *Report) threshold(f *logic.Formula, answer sabot.Answer) {
	t := answer.Threshold
	r.graph.Threshold = &schema.Threshold{Budget: exactBudget(t), VerdictAtZero: t.AtZero.String()}
	switch {
	case !t.IsBounded():
	case t.AtZero == logic.Unknown:
		r.graph.AtMost = schema.Cost(t.Budget)
		r.shown = fmt.Sprintf("%v with a %s from %v on", logic.VerdictOf(!f.NegatesQuestion()), askedNumber(f), t.Budget)
	case !t.Exact():
		r.thresholdBounds(f, t)
	case !t.Turns():
		r.answer = unturnedAnswer(f, t)
		r.AddDetail(fmt.Sprintf("%v with every %s", t.AtZero, askedNumber(f)))
	default:
		r.answer = "? = " + t.Budget.String()
		r.AddDetail(fmt.Sprintf("the least %s that makes it %v is %v", askedNumber(f), answer.Verdict, t.Budget))
	}
}

// thresholdBounds tells what a search that was cut short has shown.
func (r *Report) thresholdBounds(f *logic.Formula, t *sabot.Threshold) {
	r.graph.AtLeast = schema.Cost(t.Lower)
	if t.Lower > logic.MaxCost {
		r.shown = fmt.Sprintf("%v with every %s up to 10^12", t.AtZero, askedNumber(f))
	} else {
		r.shown = fmt.Sprintf("%v with a %s below %v", t.AtZero, askedNumber(f), t.Lower)
	}
	if t.Budget != logic.Inf {
		r.graph.AtMost = schema.Cost(t.Budget)
		turned := logic.VerdictOf(t.AtZero == logic.Fails)
		r.shown += fmt.Sprintf(", %v from %v on", turned, t.Budget)
	}
}

// stateThresholds tells the answers of --all-states, if there are any. States with the same answer share a line.
func (g Graph) stateThresholds(r *Report, f *logic.Formula, answers []sabot.Answer) {
	if answers == nil {
		return
	}
	r.graph.HoldsIn = collect.Map(statesWith(logic.Holds, answers), g.model.Name)
	number := askedNumber(f)
	var titles []string
	statesOf := map[string][]logic.State{}
	for i, answer := range answers {
		s := logic.State(i)
		r.graph.Budgets = append(r.graph.Budgets, schema.StateBudget{
			State: g.model.Name(s), Budget: exactBudget(answer.Threshold), Verdict: answer.Verdict.String(),
		})
		title := thresholdTitle(answer, number)
		if statesOf[title] == nil {
			titles = append(titles, title)
		}
		statesOf[title] = append(statesOf[title], s)
	}
	for _, title := range titles {
		g.listStates(r, title, statesOf[title])
	}
}

func thresholdTitle(answer sabot.Answer, number string) string {
	switch {
	case !answer.Threshold.Exact():
		return "undecided in"
	case !answer.Threshold.Turns():
		return fmt.Sprintf("%v with every %s in", answer.Verdict, number)
	}
	return fmt.Sprintf("%v from %v on in", answer.Verdict, answer.Threshold.Budget)
}

// askedNumber says what the "?" of a formula stands for.
func askedNumber(f *logic.Formula) string {
	g := f.Question()
	switch {
	case g.IsWeighted():
		return "sum"
	case g.CountAsked:
		return "count"
	case g.Quantifier.Demon.TotalAsked, g.Quantifier.Angel.TotalAsked:
		return "total"
	}
	return "budget"
}

// exactBudget returns the number at which the verdict turns, or nil if none is known.
func exactBudget(t *sabot.Threshold) *json.Number {
	if !t.Exact() || t.Budget == logic.Inf {
		return nil
	}
	return new(schema.Cost(t.Budget))
}

// unturnedAnswer heads a threshold at which the verdict is the same for every number. A count of 0 is an answer if that
// is the verdict towards which larger counts work: the atmost then holds at 0, or is not needed.
func unturnedAnswer(f *logic.Formula, t *sabot.Threshold) string {
	holds := t.AtZero == logic.Holds
	largeCountsMakeItHold := !f.NegatesQuestion()
	switch {
	case t.Count && holds == largeCountsMakeItHold:
		return "? = 0"
	case holds:
		return "always"
	}
	return neverAnswer
}

const neverAnswer = "never"

// playedNumber says which number the explanation of a threshold is for.
func playedNumber(f *logic.Formula, t *sabot.Threshold, played *logic.Formula) string {
	isOther := isOtherCount(f, t, played)
	switch {
	case !t.Exact():
		return "the best that was found in time is for " + narrate.Formula(played) + ":"
	case isOther && t.Turns():
		return fmt.Sprintf("with a %s below %v:", askedNumber(f), t.Budget)
	case isOther, t.Budget == logic.Inf:
		return fmt.Sprintf("with the largest %s:", askedNumber(f))
	}
	return fmt.Sprintf("with a %s of %v:", askedNumber(f), t.Budget)
}

// isOtherCount reports whether the formula that was played has another count than the threshold.
func isOtherCount(f *logic.Formula, t *sabot.Threshold, played *logic.Formula) bool {
	return t.Count && played.String() != logic.WithBudget(f, t.Budget).String()
}
