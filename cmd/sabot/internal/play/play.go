// Package play lets a user take the losing side against a strategy, a line of text at a time.
package play

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"sabot/cmd/sabot/internal/narrate"
	"sabot/logic"
	"sabot/logic/strategy"
)

// Help lists what the user may type.
const Help = `  cut A->B, C->D    cut edges
  add A->B          add edges
  remove A          remove a state; restore A brings it back
  cut switch S      turn off a named switch; restore switch S turns it on
  go B, or just B   take the traveller's step
  pass              change nothing
  auto              let sabot play this round for you
  challenge [N]     play out a claim that sabot's side rests on
  edges [STATE]     list a state's edges and costs
  undo, help, quit
A round is one line, such as cut A->B add C->D. If the traveller is yours, it lasts until her step.
Of parallel edges, A->B is the cheapest; A->B [2] or A->B [MemberOf] picks one as edges lists it.
Write a name in double quotes if it has commas or arrows, or is one of these words.`

// A Console is where a game is played.
type Console struct {
	In     io.Reader
	Say    func(line string)
	Prompt func(text string) // is called before each line is read
	Echo   func(line string) // and after
}

// maxLine is enough for a move of a million edges.
const maxLine = 64 << 20

// maxIdleRounds is how long a game goes on in which the user has nothing to choose.
const maxIdleRounds = 1000

type game struct {
	Console
	*narrate.Narrator
	model   *logic.Model
	formula string
	moment
	past    []moment // at each of the user's turns
	pending strategy.Move
}

type moment struct {
	strategy.Play
	round int
}

// Run plays until the game is over, the user quits, or the input ends.
func Run(ctx context.Context, s *strategy.Strategy, console Console) error {
	g := &game{Console: console, Narrator: narrate.New(s.Model()), model: s.Model(), formula: s.Formula().String(), moment: moment{s.Start(), 1}}
	s.NameStates(g.Name)
	g.sayf("%s is %v at %s. Try to show otherwise; type help for the moves.",
		narrate.Formula(s.Formula()), s.Holds(), g.State(g.Position().State))
	lines := bufio.NewScanner(console.In)
	lines.Buffer(nil, maxLine)
	for g.advance(ctx) {
		for moved := false; !moved; {
			if g.Prompt("> "); !lines.Scan() {
				g.Say("quit")
				return lines.Err()
			}
			g.Echo(lines.Text())
			var err error
			if moved, err = g.obey(lines.Text()); errors.Is(err, errQuit) {
				return nil
			} else if err != nil {
				g.sayf("not allowed: %v", err)
			}
		}
	}
	return context.Cause(ctx)
}

func (g *game) sayf(format string, args ...any) { g.Say(fmt.Sprintf(format, args...)) }

// advance plays on to the user's next choice and presents it. It reports whether there is one.
func (g *game) advance(ctx context.Context) bool {
	for seen := map[string]bool{}; ctx.Err() == nil; {
		goal, claims := g.Goal(), g.Claims()
		switch idle := goal.Formula != nil && narrate.Side(goal, !goal.TeamWins) == ""; {
		case g.Play.Ending() == strategy.Playing && (!idle || len(claims) > 0):
			g.present()
			return true
		case g.Play.Ending() == strategy.Playing:
			here := fmt.Sprint(g.Position())
			if seen[here] || len(seen) == maxIdleRounds {
				g.Say("and so on: you have nothing to choose, and sabot wins")
				return false
			}
			seen[here] = true
			g.record(g.Resist())
		case len(claims) == 0:
			g.Say("the game is over: sabot wins")
			return false
		case len(claims) == 1:
			clear(seen)
			g.enter(0)
		default:
			g.Say("sabot's side rests on all of these; choose one with challenge N:")
			g.listClaims()
			return true
		}
	}
	return false
}

func (g *game) enter(i int) {
	claim := g.claim(g.Claims()[i])
	g.Play = g.Challenge(i)
	goal := g.Goal()
	if goal.Formula.String() != g.formula {
		g.sayf("sabot claims that %s", claim)
	}
	if yours := narrate.Side(goal, !goal.TeamWins); yours != "" && g.Play.Ending() == strategy.Playing {
		g.sayf("you play %s%s", yours, budgets(goal))
	}
	for _, s := range g.Attack() {
		g.Say(g.Gain(s))
	}
	g.sayEnding()
}

// claim tells of a claim, and of its state if that is not the traveller's.
func (g *game) claim(goal strategy.Goal) string {
	if goal.At != g.Position().State {
		return narrate.Claim(goal) + " at " + g.State(goal.At)
	}
	return narrate.Claim(goal)
}

func budgets(goal strategy.Goal) (text string) {
	q, yours := goal.Formula.Quantifier, logic.Team
	if goal.TeamWins {
		yours = logic.Opponent
	}
	if q.Demon.Side == yours && q.Demon.Budget > 0 {
		text += fmt.Sprintf("; your cuts may cost %v a round", q.Demon.Budget)
	}
	if q.Angel.Side == yours && q.Angel.Budget > 0 {
		text += fmt.Sprintf("; your additions may cost %v a round", q.Angel.Budget)
	}
	return text
}

func (g *game) sayEnding() {
	if ending := g.Play.Ending(); ending != strategy.Playing {
		g.Say(g.Narrator.Ending(g.Goal(), ending, g.Position().State))
	}
}

func (g *game) present() {
	state, head := g.Position().State, fmt.Sprint("round ", g.round)
	if left, bounded := g.RoundsLeft(); bounded {
		head += fmt.Sprintf(" (%d left)", left)
	}
	head += ", at " + g.State(state)
	if left := g.TotalsLeft().Demon; left != logic.Inf {
		head += fmt.Sprintf("; the demon has %v left in all", left)
	}
	if left := g.TotalsLeft().Angel; left != logic.Inf {
		head += fmt.Sprintf("; the angel has %v left in all", left)
	}
	g.Say("")
	g.Say(head)
	if move := g.Play.Move(); !move.Empty() {
		g.Say("  " + g.Narrator.Move(g.Goal(), move))
	}
	g.Say("  " + g.edges(state, false))
	if len(g.Claims()) > 0 {
		g.Say("  you may also challenge:")
		g.listClaims()
	}
}

// maxClaims is how many claims are listed. The others may be challenged too.
const maxClaims = 20

func (g *game) listClaims() {
	claims := g.Claims()
	for i, claim := range claims[:min(len(claims), maxClaims)] {
		g.sayf("    %d. %s", i+1, g.claim(claim))
	}
	if len(claims) > maxClaims {
		g.sayf("    ... up to %d", len(claims))
	}
}

// edges lists the edges that leave a state once the strategy has moved, and those that an angel could add.
func (g *game) edges(s logic.State, all bool) string {
	move := g.Play.Move()
	var present, absent []string
	off := func(x logic.Switch) bool {
		return !g.On(x) && !slices.Contains(move.Add, x) || slices.Contains(move.Cut, x)
	}
	for _, a := range g.Arcs(s) {
		switch {
		case slices.ContainsFunc(a.Shared, off):
		case !off(a.Own):
			present = append(present, g.arc(a, false))
		case g.Check(strategy.Move{Add: []logic.Switch{a.Own}}) == nil:
			absent = append(absent, g.arc(a, true))
		}
	}
	list := func(texts []string) string {
		if all {
			return strings.Join(texts, ", ")
		}
		return g.List(texts, "and")
	}
	if present == nil {
		present = []string{"no state"}
	}
	if absent == nil {
		return "edges lead to " + list(present)
	}
	return "edges lead to " + list(present) + "; you can add one to " + list(absent)
}

// arc tells where an arc leads, what it costs to cut or to add, and which other switches would take it away.
func (g *game) arc(a logic.Arc, add bool) string {
	text := fmt.Sprintf("%s%s (cost %v", g.State(a.To), narrate.Bracketed(g.Tag(a.Own)), g.Cost(a.Own, add))
	for _, x := range a.Shared {
		if g.model.Arena().Ends(x).From != a.From {
			text += fmt.Sprintf("; %s costs %v", g.Switch(x), g.Cost(x, false))
		}
	}
	return text + ")"
}

func (g *game) record(next strategy.Play, r strategy.Round) {
	g.sayf("%d. %s", g.round, g.Round(g.Goal(), r))
	g.moment, g.pending = moment{next, g.round + 1}, strategy.Move{}
	g.sayEnding()
}

var errQuit = errors.New("quit")

// obey carries out one line, and reports whether the game has moved to another position.
func (g *game) obey(line string) (moved bool, err error) {
	words, err := split(line)
	if err != nil || len(words) == 0 {
		return false, err
	}
	before := g.moment
	switch rest := words[1:]; words[0].keyword() {
	case "quit":
		return false, errQuit
	case "help", "?":
		for line := range strings.SplitSeq(Help, "\n") {
			g.Say(line)
		}
	case "edges":
		s := g.Position().State
		if len(rest) > 0 {
			s, err = g.state(rest)
		}
		if err == nil {
			g.sayf("at %s, %s", g.State(s), g.edges(s, true))
		}
	case "undo":
		if !g.pending.Empty() {
			g.pending = strategy.Move{}
			return true, nil
		}
		if len(g.past) == 0 {
			return false, errors.New("there is nothing to undo")
		}
		g.moment, g.past = g.past[len(g.past)-1], g.past[:len(g.past)-1]
		return true, nil
	case "challenge":
		err = g.challenge(rest)
		moved = err == nil
	default:
		moved, err = g.playRound(words)
	}
	if moved {
		g.past = append(g.past, before)
	}
	return moved, err
}

func (g *game) challenge(words []word) (err error) {
	count, n := len(g.Claims()), 1
	if len(words) > 0 || count > 1 {
		n, err = strconv.Atoi(joined(words))
	}
	if count == 0 {
		return errors.New("sabot's side rests on no other operator here")
	} else if err != nil || n < 1 || n > count {
		return fmt.Errorf("the claims are numbered from 1 to %d", count)
	}
	g.pending = strategy.Move{}
	g.enter(n - 1)
	return nil
}

func (g *game) playRound(words []word) (moved bool, err error) {
	if g.Play.Ending() != strategy.Playing {
		err := g.challenge(words)
		return err == nil, err
	}
	if len(words) == 1 && words[0].keyword() == "auto" {
		g.record(g.Resist())
		return true, nil
	}
	move, to, err := g.parse(words)
	if err != nil {
		return false, err
	}
	var next strategy.Play
	var round strategy.Round
	switch now := g.Goal().Formula.Op == logic.Now; {
	case now && to != logic.NoState:
		return false, errors.New("under now the traveller takes no step; you may cut, add or pass")
	case now && g.Goal().TeamWins:
		next, round, err = g.Reply(move, g.Position().State)
	case !g.Goal().TeamWins && to != logic.NoState:
		return false, errors.New("sabot plays the traveller; you may cut, add or pass")
	case !g.Goal().TeamWins:
		next, round, err = g.Attempt(move)
	case to != logic.NoState:
		next, round, err = g.Reply(move, to)
	default:
		if err = g.Check(move); err == nil {
			g.pending = move
			g.Say("and where does the traveller go?")
		}
		return false, err
	}
	if err == nil {
		g.record(next, round)
	}
	return err == nil, err
}
