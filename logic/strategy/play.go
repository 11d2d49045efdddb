package strategy

import (
	"errors"
	"fmt"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// A Play is a moment in a game against the strategy. It is a value: a round returns the next one, and leaves it as it is.
type Play struct {
	strategy *Strategy
	setting  *setting
	place

	claim          // the operator being played
	rounds int64   // that are left of its bound, or cert.Forever
	totals Budgets // what is left of them
	begun  *lemma  // that is being used up
	ending Ending
	claims []claim
	attack []logic.State
}

// An Ending says why no further round of an operator is played.
type Ending uint8

// The endings. A Play has only the first four; the others cut short a line of play that the winner can keep up.
const (
	Playing    Ending = iota
	Decided           // the operands decide it; or, among AND states, what is gained does
	Stepped           // the one round of X or now has been played
	Expired           // its bound has run out
	Repeats           // the position has been seen before
	Unassailed        // nothing that would undo the winner can be reached any more
	CutShort          // the line is too long to give in full
)

// A Round is the team's move, its opponents' reply, and the traveller's step. Under "now" she stays, and To is From.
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
func (p Play) Position() Position { return Position{p.state, moveOf(p.setting.changes)} }

// Goal returns the operator being played. It is the zero value at the Start.
func (p Play) Goal() Goal {
	if p.node == nil {
		return Goal{}
	}
	return p.goal()
}

// RoundsLeft returns what is left of the operator's bound, and whether it has one.
func (p Play) RoundsLeft() (int, bool) {
	return int(min(p.rounds, logic.MaxBound)), p.rounds != cert.Forever
}

// TotalsLeft returns what is left of the operator's totals. It is Inf for a player without one, and under X and now.
func (p Play) TotalsLeft() Budgets { return p.totals }

// Attack returns the states that the attacker gains on her way to the present one, in order, if the operator is an EF
// that holds among AND states. No round is played there.
func (p Play) Attack() []logic.State { return p.attack }

// Ending is Playing while the operator has a round to play.
func (p Play) Ending() Ending { return p.ending }

// Claims returns the operators within the operands that the winner's case rests on, here and now.
func (p Play) Claims() []Goal { return each(p.claims, claim.goal) }

// Challenge leaves the operator being played for one of the Claims.
func (p Play) Challenge(i int) Play {
	c := p.claims[i]
	p = Play{strategy: p.strategy, setting: p.setting, place: c.start, claim: c, rounds: c.node.bound, totals: c.game().totals}
	switch {
	case c.game().oneRound():
		return p
	case p.strategy.Model().Gates() != nil:
		return p.settledByGains()
	}
	return p.settled()
}

// settled looks at the operands of U or R.
func (p Play) settled() Play {
	g := p.game()
	decided, _ := p.playfield().decides(g, p.wins, p.state)
	p.ending = Playing
	switch {
	case decided && p.lasting():
		p.ending = Decided
		return p.supporting(p.wins, g.left, g.right)
	case decided:
		p.ending = Decided
	case !p.lasting():
		return p.supporting(p.wins, g.left)
	case p.rounds == 0:
		p.ending = Expired
	}
	return p.supporting(p.wins, g.right)
}

// settledByGains ends AG or EF among AND states: with claims about all that is gained, or at the end of an attack.
func (p Play) settledByGains() Play {
	s, operand := p.newSupport(), p.game().right
	gains := s.gains(p.state)
	for _, t := range gains.order {
		if p.wins {
			s.add(operand, true, placeOf(t))
		} else if s.proves(operand, false, t) {
			p.place, p.attack = placeOf(t), gains.attack(t)
			s.add(operand, false, p.place)
			break
		}
	}
	p.ending, p.claims = Decided, s.claims
	return p
}

func (p Play) playfield() *proof { return p.strategy.at(p.setting) }

// loser returns what the side that the strategy plays against may spend in this round.
func (p Play) loser() Budgets { return p.game().loser(p.wins).min(p.totals) }

// On reports whether a switch is on now.
func (p Play) On(x logic.Switch) bool { return p.playfield().isOn(x) }

// Arcs returns the arcs that leave s in the model or now, and those that some angel could add.
func (p Play) Arcs(s logic.State) []logic.Arc { return slices.Collect(p.playfield().possibleArcs(s)) }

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

// Reply plays a round against a team that wins: its Move, the opponents' reply, and the traveller's step. Under "now"
// the step does not count.
func (p Play) Reply(reply Move, to logic.State) (Play, Round, error) {
	theirs, err := p.legal(reply)
	if err == nil && !p.wins {
		err = errors.New("the strategy plays the opponents and the traveller")
	}
	if err != nil {
		return p, Round{}, err
	}
	t := turn{move: p.move(), reply: theirs, to: p.state}
	if p.game().op != logic.Now {
		t.to = to
		err = p.checkStep(t)
	}
	if err != nil {
		return p, Round{}, err
	}
	return p.after(t), p.round(t), nil
}

func (p Play) checkStep(t turn) error {
	if !p.strategy.exists(t.to) {
		return errors.New("the model has no such state")
	}
	_, before := p.playfield().arcTo(p.state, t.to)
	b := p.strategy.at(p.outcome(t.picks()))
	_, after := b.arcTo(p.state, t.to)
	step := b.describePair(logic.Pair{From: p.state, To: t.to})
	switch {
	case after:
		return nil
	case before:
		return fmt.Errorf("the %s is cut in this round", step)
	}
	return fmt.Errorf("there is no %s", step)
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

func (t turn) picks() []literal { return slices.Concat(t.move, t.reply) }

func (p Play) round(t turn) Round { return Round{p.state, moveOf(t.move), moveOf(t.reply), t.to} }

// outcome returns the setting that the traveller sees after some picks.
func (p Play) outcome(picks []literal) *setting {
	if p.game().op == logic.Now {
		return p.strategy.proof.withLoops(p.setting, picks)
	}
	return p.strategy.proof.with(p.setting, picks)
}

// moved returns the play after a turn, but does not look at the operands.
func (p Play) moved(t turn) Play {
	if !p.game().static() {
		l := p.lemma()
		if l != nil && l.isUsedUp() {
			p.begun = l
		}
		p.setting, p.totals = p.outcome(t.picks()), p.totals.less(p.strategy.proof.cost(t.picks()))
	}
	p.place = placeOf(t.to)
	if p.rounds != cert.Forever {
		p.rounds--
	}
	return p
}

func (p Play) after(t turn) Play {
	next := p.moved(t)
	if !p.game().oneRound() {
		return next.settled()
	}
	premise := p.premise(next)
	if premise != nil {
		next.twin = premise.state
	}
	next.ending = Stepped
	return next.supporting(p.wins, p.game().right)
}

// legal checks a move of the loser.
func (p Play) legal(move Move) ([]literal, error) {
	if p.ending != Playing {
		return nil, errors.New("no round is left to play")
	}
	b, budgets := p.playfield(), p.loser()
	if len(move.Cut) > 0 && budgets.Demon == 0 {
		return nil, errors.New("your side has no budget for cuts")
	}
	if len(move.Add) > 0 && budgets.Angel == 0 {
		return nil, errors.New("your side has no budget for additions")
	}
	wishes, err := b.changes(move)
	if err != nil {
		return nil, err
	}
	for _, wish := range wishes {
		if !b.affords(budgets, wish) {
			return nil, fmt.Errorf("the %s costs %v, which is over the budget of %v", b.describe(wish.Switch), b.price(wish), *budgets.of(wish.on))
		}
	}
	return wishes, b.checkMove(p.game(), p.state, wishes, budgets)
}
