package strategy

import (
	"errors"
	"fmt"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/internal/lemmas"
)

// A Play is a moment in a game against the strategy. It is a value: a round returns the next one, and leaves it as it is.
type Play struct {
	strategy *Strategy
	edges    *edges
	state    logic.State
	twin     logic.State // whose lemmas speak for the state

	claim        // the operator being played
	left   int64 // rounds of its bound, or cert.Forever
	siege  *lemma
	ending Ending
	claims []claim
}

// An Ending says why no further round of an operator is played.
type Ending uint8

// The endings. A Play has only the first four; the others cut short a line of play that the winner can keep up.
const (
	Playing    Ending = iota
	Decided           // the operands decide it
	Stepped           // the one round of X has been played
	Expired           // its bound has run out
	Repeats           // the position has been seen before
	Unassailed        // nothing that would undo the winner can be reached any more
	CutShort          // the line is too long to give in full
)

// A Round is the team's move, its opponents' reply, and the traveller's step.
type Round struct {
	From        logic.State
	Move, Reply Move
	To          logic.State
}

// Changes returns what both sides change.
func (r Round) Changes() Move {
	return Move{slices.Concat(r.Move.Cut, r.Reply.Cut), slices.Concat(r.Move.Add, r.Reply.Add)}
}

// Position returns where the play stands.
func (p Play) Position() Position { return Position{p.state, moveOf(p.edges.changes)} }

// Goal returns the operator being played. It is the zero value at the Start.
func (p Play) Goal() Goal {
	if p.node == nil {
		return Goal{}
	}
	return p.goal()
}

// RoundsLeft returns what is left of the operator's bound, and whether it has one.
func (p Play) RoundsLeft() (int, bool) {
	return int(min(p.left, logic.MaxBound)), p.left != cert.Forever
}

// Ending is Playing while the operator has a round to play.
func (p Play) Ending() Ending { return p.ending }

// Claims returns the operators within the operands that the winner's case rests on, here and now.
func (p Play) Claims() []Goal {
	goals := make([]Goal, len(p.claims))
	for i, c := range p.claims {
		goals[i] = c.goal()
	}
	return goals
}

// Challenge leaves the operator being played for one of the Claims.
func (p Play) Challenge(i int) Play {
	p.claim, p.left, p.siege = p.claims[i], p.claims[i].node.Bound, nil
	if p.node.Op == logic.Next {
		p.ending, p.claims = Playing, nil
		return p
	}
	return p.settled()
}

// settled looks at the operands of U or R.
func (p Play) settled() Play {
	g := p.game()
	decided, _ := p.board().Operands(g, p.wins, p.state)
	switch p.ending = Playing; {
	case decided && p.lasting():
		p.ending = Decided
		return p.supporting(p.wins, g.Left, g.Right)
	case decided:
		p.ending = Decided
	case !p.lasting():
		return p.supporting(p.wins, g.Left)
	case p.left == 0:
		p.ending = Expired
	}
	return p.supporting(p.wins, g.Right)
}

func (p Play) board() *lemmas.Proof { return p.strategy.at(p.edges) }

// Edges returns the pairs that leave s and are edges now, or that some angel could add.
func (p Play) Edges(s logic.State) (pairs []logic.Edge) {
	b := p.board()
	for e := range b.Out(s) {
		if b.Has(e) || !e.Fixed {
			pairs = append(pairs, logic.Edge{From: s, To: e.To, Cost: e.Cost, Absent: !b.Has(e)})
		}
	}
	return pairs
}

// Move returns the move of a team that wins. It is empty if the team loses, or no round is left.
func (p Play) Move() Move {
	if p.ending != Playing || !p.wins {
		return Move{}
	}
	return moveOf(p.move())
}

// Check explains why the loser may not make a move, or returns nil.
func (p Play) Check(move Move) error {
	_, err := p.legal(move)
	return err
}

// Reply plays a round against a team that wins: its Move, the opponents' reply, and the traveller's step.
func (p Play) Reply(reply Move, to logic.State) (Play, Round, error) {
	theirs, err := p.legal(reply)
	if err == nil && !p.wins {
		err = errors.New("the strategy plays the opponents and the traveller")
	}
	if err != nil {
		return p, Round{}, err
	}
	if !p.strategy.exists(to) {
		return p, Round{}, errNoState
	}
	t := turn{move: p.move(), reply: theirs, to: to}
	step := p.board().Pair(p.state, to)
	if slices.Contains(t.move, step.Missing()) || slices.Contains(t.reply, step.Missing()) {
		return p, Round{}, fmt.Errorf("the edge %s is cut in this round", p.name(step))
	}
	if !p.board().Has(step) && !slices.Contains(t.move, step.Present()) && !slices.Contains(t.reply, step.Present()) {
		return p, Round{}, fmt.Errorf("there is no edge %s", p.name(step))
	}
	return p.after(t), p.round(t), nil
}

// Attempt plays a round for a team that loses: its move, and the strategy's reply and step.
func (p Play) Attempt(move Move) (Play, Round, error) {
	wishes, err := p.legal(move)
	if err == nil && p.wins {
		err = errors.New("the strategy plays the team")
	}
	if err != nil {
		return p, Round{}, err
	}
	t := p.answer(wishes)
	if t.to == logic.NoState {
		return p, Round{}, ErrOffStrategy
	}
	return p.after(t), p.round(t), nil
}

// A turn is a round whose wishes all take effect.
type turn struct {
	move, reply []literal
	to          logic.State
}

func (p Play) round(t turn) Round { return Round{p.state, moveOf(t.move), moveOf(t.reply), t.to} }

// moved returns the play after a turn, but does not look at the operands.
func (p Play) moved(t turn) Play {
	if !p.game().Static() {
		if l := p.lemma(); l != nil && l.Rule == cert.Attractor {
			p.siege = l
		}
		p.edges = p.edges.with(slices.Concat(t.move, t.reply))
	}
	if p.state, p.twin = t.to, t.to; p.left != cert.Forever {
		p.left--
	}
	return p
}

func (p Play) after(t turn) Play {
	next := p.moved(t)
	if p.node.Op != logic.Next {
		return next.settled()
	}
	if premise := p.premise(next); premise != nil {
		next.twin = premise.State
	}
	next.ending = Stepped
	return next.supporting(p.wins, p.game().Left)
}

var errNoState = errors.New("the model has no such state")

func (p Play) name(e *pair) string {
	return fmt.Sprintf("from %q to %q", p.strategy.proof.Name(e.From), p.strategy.proof.Name(e.To))
}

// wishes checks that each part of a move changes something.
func (p Play) wishes(move Move) ([]literal, error) {
	b, seen := p.board(), map[logic.Pair]bool{}
	var wishes []literal
	for i, ends := range slices.Concat(move.Cut, move.Add) {
		if !p.strategy.exists(ends.From) || !p.strategy.exists(ends.To) {
			return nil, errNoState
		}
		wish := literal{Pair: b.Pair(ends.From, ends.To), Present: i >= len(move.Cut)}
		switch {
		case b.Sure(wish) && wish.Present:
			return nil, fmt.Errorf("the edge %s is there already", p.name(wish.Pair))
		case b.Sure(wish):
			return nil, fmt.Errorf("there is no edge %s to cut", p.name(wish.Pair))
		case !seen[ends]:
			seen[ends], wishes = true, append(wishes, wish)
		}
	}
	return wishes, nil
}

// legal checks a move of the loser.
func (p Play) legal(move Move) ([]literal, error) {
	if p.ending != Playing {
		return nil, errors.New("no round is left to play")
	}
	budgets := p.loser()
	if len(move.Cut) > 0 && budgets.Demon == 0 {
		return nil, errors.New("your side has no budget for cuts")
	}
	if len(move.Add) > 0 && budgets.Angel == 0 {
		return nil, errors.New("your side has no budget for additions")
	}
	wishes, err := p.wishes(move)
	for _, wish := range wishes {
		if cost := p.strategy.Model().Edge(wish.Edge.Pair()).Cost; !budgets.Afford(wish) {
			budget := map[bool]logic.Cost{false: budgets.Demon, true: budgets.Angel}[wish.Present]
			return nil, fmt.Errorf("the edge %s costs %v, which is over the budget of %v", p.name(wish.Pair), cost, budget)
		}
	}
	if err == nil {
		_, err = p.board().Legal(wishes, budgets)
	}
	return wishes, err
}
