// Package narrate puts strategies and their plays into words. Explanations, pictures, web pages and the game at the
// terminal all speak through it, and so call each thing alike.
package narrate

import (
	"cmp"
	"fmt"
	"strings"

	"sabot/cmd/sabot/internal/phrase"
	"sabot/logic"
	"sabot/logic/strategy"
)

// A Narrator speaks of one model. Its sentences have no control characters.
type Narrator struct {
	*logic.DisplayNames
	model     *logic.Model
	arena     *logic.Arena
	maxListed int
}

// Limits that keep sentences readable.
const (
	maxFormula = 100
	maxListed  = 12
)

// New returns a narrator for a model.
func New(m *logic.Model) *Narrator {
	return &Narrator{DisplayNames: m.DisplayNames(), model: m, arena: m.Arena(), maxListed: maxListed}
}

// Model returns the model that is spoken of.
func (n *Narrator) Model() *logic.Model { return n.model }

// Formula returns the start of a formula's text.
func Formula(f *logic.Formula) string { return phrase.Shorten(f.String(), maxFormula) }

// List joins the first few texts with commas and a last word, and counts the rest.
func (n *Narrator) List(texts []string, last string) string {
	if len(texts) > n.maxListed {
		shown := n.maxListed - 2
		texts = append(texts[:shown:shown], fmt.Sprint(len(texts)-shown, " more"))
	}
	return list(texts, last)
}

func list(texts []string, last string) string {
	if len(texts) < 2 {
		return strings.Join(texts, "")
	}
	return strings.Join(texts[:len(texts)-1], ", ") + " " + last + " " + texts[len(texts)-1]
}

// Side names the players on one side of a goal. It is empty for a team without a budget.
func Side(g strategy.Goal, team bool) string {
	q := g.Formula.Quantifier
	side := logic.Opponent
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
	if !team && g.Formula.Op != logic.Now {
		players = append(players, "the traveller")
	}
	return list(players, "and")
}

// winnerText says who wins a goal.
func winnerText(g strategy.Goal) string {
	side := Side(g, g.TeamWins)
	switch {
	case side == "" && !g.TeamWins:
		return "no move of " + cmp.Or(Side(g, true), "the team") + " is enough"
	case side == "" && g.Formula.Op == logic.Now:
		return "nothing has to change"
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

// is says that a formula has a value. It speaks of what a negation negates: "p is false", not "!p is true".
func is(f *logic.Formula, value bool) string {
	for f.Op == logic.Not {
		f = f.Left
		value = !value
	}
	return fmt.Sprint(Formula(f), " is ", value)
}

// Move tells of one side's move. It is empty if nothing changes.
func (n *Narrator) Move(g strategy.Goal, m strategy.Move) string {
	var cut, add string
	if len(m.Cut) > 0 {
		cut = "the demon " + n.picks(g, m.Cut, false, thirdPerson)
	}
	if len(m.Add) > 0 {
		add = "the angel " + n.picks(g, m.Add, true, thirdPerson)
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

// Step tells of the traveller's step, with the label of the edge that she takes.
func (n *Narrator) Step(r strategy.Round) string {
	edge := Bracketed(n.walkedLabel(r.Arc.Own)) + n.derivedMark(r.Arc.Own)
	if r.From == r.To {
		return "the traveller stays" + edge
	}
	return "the traveller goes to " + n.State(r.To) + edge
}

// Round tells of a whole round.
func (n *Narrator) Round(g strategy.Goal, r strategy.Round) string {
	moves := Join(n.Move(g, r.Move), n.Move(g, r.Reply))
	if g.Formula.Op != logic.Now {
		return "at " + n.State(r.From) + ": " + Join(moves, n.Step(r))
	}
	loser := Side(g, !g.TeamWins)
	if moves == "" && loser != "" {
		return "now: nothing changes, as no move would help " + loser
	}
	return "now: " + cmp.Or(moves, "nothing changes")
}

// Gain tells of a state that the attacker gains, in an attack graph with AND states.
func (n *Narrator) Gain(s logic.State) string {
	if n.model.Gates()[s] == logic.FactGate {
		return "the attacker is given " + n.State(s)
	}
	return "the attacker gains " + n.State(s)
}

// Ending says why a goal is played no further from a state.
func (n *Narrator) Ending(g strategy.Goal, ending strategy.Ending, s logic.State) string {
	f := g.Formula
	at := "at " + n.State(s) + ": "
	if f.Op == logic.Now && !f.DependsOnState() {
		at = ""
	}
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
	isAttack := n.model.Gates() != nil && f.Op > logic.Now
	staysThroughout := g.Holds == (f.Op == logic.Globally) // G is true, or F is false
	needsBothSides := g.Holds == (f.Op == logic.Release)   // R is true, or U is false
	switch {
	case isAttack && staysThroughout:
		return "the attacker gains no state where " + is(f.Left, !g.Holds)
	case f.Right == nil:
		return at + is(f.Left, g.Holds)
	case needsBothSides:
		return at + is(f.Left, g.Holds) + " and " + is(f.Right, g.Holds)
	}
	return at + is(f.Right, g.Holds)
}

// NoWalk says which two states keep a "connected" from holding.
func (n *Narrator) NoWalk(split logic.Pair) string {
	return "no walk leads from " + n.State(split.From) + " to " + n.State(split.To)
}

// End returns the state where a scene ends.
func End(scene strategy.Scene) logic.State {
	if len(scene.Attack) > 0 {
		return scene.Attack[len(scene.Attack)-1]
	}
	if len(scene.Rounds) == 0 {
		return scene.Start.State
	}
	return scene.Rounds[len(scene.Rounds)-1].To
}
