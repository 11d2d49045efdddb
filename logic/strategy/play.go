package strategy

import (
	"errors"
	"fmt"
	"slices"

	"sabot/internal/collect"
	"sabot/internal/game/term"
	"sabot/logic"
	"sabot/logic/cert"
)

// A Play is a moment in a game against the strategy. It is a value: a round returns the next one, and leaves this one
// as it is.
type Play struct {
	proof   *proof
	setting *setting
	place

	claim          // the operator being played
	rounds int64   // that are left of its bound, or cert.Forever
	totals Budgets // what is left of them
	begun  *lemma  // that is being used up
	ending Ending
	claims []claim
	attack []logic.State
	split  *logic.Pair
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
	Arc         logic.Arc // that she takes, if she steps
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

// Split returns two states with no walk from the one to the other, if the winner's case rests, here and now, on a
// "connected" that fails for them. Otherwise it returns nil.
func (p Play) Split() *logic.Pair { return p.split }

// Ending is Playing while the operator has a round to play.
func (p Play) Ending() Ending { return p.ending }

// Claims returns the operators within the operands that the winner's case rests on, here and now.
func (p Play) Claims() []Goal { return collect.Map(p.claims, claim.goal) }

// Challenge leaves the operator being played for one of the Claims.
func (p Play) Challenge(i int) Play {
	c := p.claims[i]
	p = Play{
		proof:   p.proof,
		setting: p.setting,
		place:   c.start,
		claim:   c,
		rounds:  boundOf(c.node),
		totals:  c.operator.totals,
	}
	switch {
	case c.operator.oneRound():
		return p
	case c.node.Kind == term.Gained:
		return p.settledByGains()
	}
	return p.settled()
}

// settled looks at the operands of U or R, and returns p with its ending and its claims.
func (p Play) settled() Play {
	op := p.operator
	if p.here().decides(op, p.wins, p.state) {
		p.ending = Decided
		if p.lasting() {
			return p.supporting(p.wins, op.left, op.right)
		}
		return p.supporting(p.wins, op.right)
	}
	p.ending = Playing
	if !p.lasting() {
		return p.supporting(p.wins, op.left)
	}
	if p.rounds == 0 {
		p.ending = Expired
	}
	return p.supporting(p.wins, op.right)
}

// settledByGains ends AG or EF among AND states: with claims about all that is gained, or at the end of an attack.
func (p Play) settledByGains() Play {
	s := p.newSupport()
	node := s.provedNode(p.operator, p.wins)
	if p.wins {
		for _, gained := range s.evaluator.Gained(node, p.state) {
			s.add(p.operator.right, true, placeOf(gained))
		}
	} else {
		p.attack = s.evaluator.Attack(node, p.state)
	}
	if p.attack != nil {
		p.place = placeOf(p.attack[len(p.attack)-1])
		s.add(p.operator.right, false, p.place)
	}
	p.ending = Decided
	p.claims = s.claims
	return p
}

// here returns the proof, with its board at the play's setting.
func (p Play) here() *proof { return p.proof.at(p.setting) }

// loser returns what the side that the strategy plays against may spend in this round.
func (p Play) loser() Budgets { return p.operator.loser(p.wins).min(p.totals) }

// On reports whether a switch is on now.
func (p Play) On(x logic.Switch) bool { return p.here().board.IsOn(x) }

// Arcs returns the arcs that leave s in the model or now, and those that some angel could add.
func (p Play) Arcs(s logic.State) []logic.Arc { return slices.Collect(p.here().possibleArcs(s)) }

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
	if err != nil {
		return p, Round{}, err
	}
	if !p.wins {
		return p, Round{}, errors.New("the strategy plays the opponents and the traveller")
	}
	t := turn{move: p.move(), reply: theirs, to: p.state}
	if !p.operator.isNow() {
		t.to = to
		if err := p.checkStep(t); err != nil {
			return p, Round{}, err
		}
	}
	return p.after(t), p.round(t), nil
}

func (p Play) checkStep(t turn) error {
	if !p.proof.isState(t.to) {
		return errors.New("the model has no such state")
	}
	_, before := p.here().arcTo(p.state, t.to)
	_, after := p.proof.at(p.outcome(t.picks())).arcTo(p.state, t.to)
	step := p.proof.describePair(logic.Pair{From: p.state, To: t.to})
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
	picks, err := p.legal(move)
	if err != nil {
		return p, Round{}, err
	}
	if p.wins {
		return p, Round{}, errors.New("the strategy plays the team")
	}
	t := p.answer(picks)
	if t.to == logic.NoState {
		return p, Round{}, ErrOffStrategy
	}
	return p.after(t), p.round(t), nil
}

// A turn is a round whose picks all take effect.
type turn struct {
	move, reply []literal
	to          logic.State
}

func (t turn) picks() []literal { return slices.Concat(t.move, t.reply) }

// round tells of a turn. It may move the board.
func (p Play) round(t turn) Round {
	r := Round{From: p.state, Move: moveOf(t.move), Reply: moveOf(t.reply), To: t.to}
	if !p.operator.isNow() {
		r.Arc, _ = p.proof.at(p.outcome(t.picks())).arcTo(p.state, t.to)
	}
	return r
}

// outcome returns the setting that the traveller sees after some picks. It may move the board.
func (p Play) outcome(picks []literal) *setting {
	if p.operator.isNow() {
		return p.proof.withLoops(p.setting, picks)
	}
	return p.proof.with(p.setting, picks)
}

// moved returns the play after a turn, but does not look at the operands.
func (p Play) moved(t turn) Play {
	if !p.operator.static() {
		l := p.lemma()
		if l != nil && l.isUsedUp() {
			p.begun = l
		}
		picks := t.picks()
		p.setting = p.outcome(picks)
		p.totals = p.totals.less(p.proof.cost(picks))
	}
	p.place = placeOf(t.to)
	if p.rounds != cert.Forever {
		p.rounds--
	}
	return p
}

// after returns the play after a turn, with its ending and its claims.
func (p Play) after(t turn) Play {
	next := p.moved(t)
	if !p.operator.oneRound() {
		return next.settled()
	}
	premise := p.premise(next)
	if premise != nil && premise.region == nil {
		next.twin = premise.state
	}
	next.ending = Stepped
	return next.supporting(p.wins, p.operator.right)
}

// legal checks a move of the loser.
func (p Play) legal(move Move) ([]literal, error) {
	if p.ending != Playing {
		return nil, errors.New("no round is left to play")
	}
	here := p.here()
	budgets := p.loser()
	if len(move.Cut) > 0 && budgets.Demon == 0 {
		return nil, errors.New("your side has no budget for cuts")
	}
	if len(move.Add) > 0 && budgets.Angel == 0 {
		return nil, errors.New("your side has no budget for additions")
	}
	picks, err := here.picksOf(move)
	if err != nil {
		return nil, err
	}
	for _, pick := range picks {
		price := here.price(pick)
		budget := *budgets.of(pick.player())
		if price > budget {
			what := here.describe(pick.Switch)
			return nil, fmt.Errorf("the %s costs %v, which is over the budget of %v", what, price, budget)
		}
	}
	return picks, here.checkMove(p.operator, p.state, picks, budgets)
}
