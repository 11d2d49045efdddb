// Package narrate puts strategies and their plays into words, and into JSON.
package narrate

import (
	"fmt"
	"strings"

	"sabot/logic"
	"sabot/logic/strategy"
)

// A Narrator speaks of one model. Its sentences have no control characters.
type Narrator struct {
	*logic.DisplayNames
	model *logic.Model
}

// New returns a narrator for a model.
func New(m *logic.Model) *Narrator { return &Narrator{m.DisplayNames(), m} }

// Limits that keep sentences readable.
const (
	maxFormula = 100
	maxListed  = 6
)

// Edge returns "a→b".
func (n *Narrator) Edge(p logic.Pair) string { return n.State(p.From) + "→" + n.State(p.To) }

// Formula returns the start of a formula's text.
func Formula(f *logic.Formula) string {
	text := f.String()
	if short := fmt.Sprintf("%.*s", maxFormula, text); len(short) < len(text) {
		return short + "..."
	}
	return text
}

// List joins the first few items with commas and a last word, and counts the rest.
func List[T any](items []T, last string, text func(T) string) string {
	var texts []string
	for i, item := range items {
		if i == maxListed-1 && len(items) > maxListed {
			texts = append(texts, fmt.Sprint(len(items)-i, " more"))
			break
		}
		texts = append(texts, text(item))
	}
	if len(texts) < 2 {
		return strings.Join(texts, "")
	}
	return strings.Join(texts[:len(texts)-1], ", ") + " " + last + " " + texts[len(texts)-1]
}

// priced lists edges with what they cost together.
func (n *Narrator) priced(pairs []logic.Pair) string {
	var cost logic.Cost
	for _, p := range pairs {
		cost = cost.Plus(n.model.Edge(p).Cost)
	}
	return fmt.Sprintf("%s (cost %v)", List(pairs, "and", n.Edge), cost)
}

// Side names the players on one side of a goal. It is empty for a team without a budget.
func Side(g strategy.Goal, team bool) string {
	q, side := g.Formula.Quantifier, logic.Opponent
	if team {
		side = logic.Team
	}
	var players []string
	if q.Demon.Side == side && q.Demon.Budget > 0 {
		players = append(players, "the demon")
	}
	if q.Angel.Side == side && q.Angel.Budget > 0 {
		players = append(players, "the angel")
	}
	if !team {
		players = append(players, "the traveller")
	}
	return List(players, "and", func(player string) string { return player })
}

// Winner says who wins a goal.
func Winner(g strategy.Goal) string {
	switch side := Side(g, g.TeamWins); {
	case side == "":
		return "nothing has to change, whichever way the traveller goes"
	case strings.Contains(side, " and "):
		return side + " win"
	default:
		return side + " wins"
	}
}

// Claim says what a goal's verdict is.
func Claim(g strategy.Goal) string { return is(g.Formula, g.Holds) }

func is(f *logic.Formula, value bool) string {
	for f.Op == logic.Not {
		f, value = f.Left, !value
	}
	return fmt.Sprint(Formula(f), " is ", value)
}

func cutVerb(g strategy.Goal) string {
	if g.Formula.Quantifier.Obstruct {
		return "block"
	}
	return "cut"
}

// Move tells of one side's move. It is empty if nothing changes.
func (n *Narrator) Move(g strategy.Goal, m strategy.Move) string {
	var cut, add string
	if len(m.Cut) > 0 {
		cut = "the demon " + cutVerb(g) + "s " + n.priced(m.Cut)
	}
	if len(m.Add) > 0 {
		add = "the angel adds " + n.priced(m.Add)
	}
	return Join(cut, add)
}

// Join puts semicolons between the clauses that are not empty.
func Join(clauses ...string) (text string) {
	for _, clause := range clauses {
		if text != "" && clause != "" {
			text += "; "
		}
		text += clause
	}
	return text
}

// Step tells of the traveller's step.
func (n *Narrator) Step(r strategy.Round) string {
	if r.From == r.To {
		return "the traveller stays"
	}
	return "the traveller goes to " + n.State(r.To)
}

// Round tells of a whole round.
func (n *Narrator) Round(g strategy.Goal, r strategy.Round) string {
	return "at " + n.State(r.From) + ": " + Join(n.Move(g, r.Move), n.Move(g, r.Reply), n.Step(r))
}

// Ending says why a goal is played no further from a state.
func (n *Narrator) Ending(g strategy.Goal, ending strategy.Ending, s logic.State) string {
	f, at := g.Formula, "at "+n.State(s)+": "
	switch ending {
	case strategy.Expired:
		return at + "no round is left"
	case strategy.Repeats:
		return at + "this position has come up before, and play can go on like this"
	case strategy.CutShort:
		return at + "and so on"
	case strategy.Unassailed:
		if f.Right == nil {
			return at + "the traveller cannot reach a state where " + is(f.Left, !g.Holds)
		}
		return at + "the traveller cannot reach a state that would change the verdict"
	}
	switch {
	case f.Right == nil:
		return at + is(f.Left, g.Holds)
	case g.Holds == (f.Op == logic.Release):
		return at + is(f.Left, g.Holds) + " and " + is(f.Right, g.Holds)
	}
	return at + is(f.Right, g.Holds)
}

// End returns the state where a scene ends.
func End(scene strategy.Scene) logic.State {
	if len(scene.Rounds) == 0 {
		return scene.Start.State
	}
	return scene.Rounds[len(scene.Rounds)-1].To
}
