// Package lemmas reads a proof against a model, and says what follows from its lemmas where some or all of the edges
// are known. Package verify checks the lemmas with it, and package strategy plays by them. It restates the rules of
// the game without the engines' code.
package lemmas

import (
	"sabot/logic"
	"sabot/logic/cert"
)

// A Proof is a cert.Proof with its references resolved, and an assumption about the position.
type Proof struct {
	board
	Root   Term
	Claims []Claim
	Uses   []*Lemma
	Lemmas []Lemma

	uses []*Lemma // what formulas may rest on under the assumption, unless that is all
	all  bool
}

// A Claim is a verdict.
type Claim struct {
	State logic.State
	Holds bool
}

// A Lemma is a cert.Lemma with its references resolved.
type Lemma struct {
	Game     *Game
	Rule     cert.Rule
	Wins     bool
	State    logic.State
	Level    int64
	Cube     cert.Cube
	Margin   *Margin
	Uses     []*Lemma
	Move     []Literal
	Premises []*Lemma
	Replies  []Reply
	Plans    []Plan
	Region   map[logic.State]*Plan

	usable int // the epoch in which formulas may rest on it
}

// A Margin says that of its edges, those that are missing cost at most Slack.
type Margin struct {
	Cube  cert.Cube // names the edges
	Edges map[*Pair]bool
	Slack logic.Cost
}

// A Reply is the opponents' move and the traveller's step, with the lemma that they lead to.
type Reply struct {
	Move    []Literal
	To      logic.State
	Premise *Lemma
	Share   logic.Cost
}

// A Plan is what happens at one state of a region.
type Plan struct {
	State logic.State
	Cuts  []Literal
	Rank  int
	Way   *Pair
}

// Covers reports whether s is the lemma's state, or in its region.
func (l *Lemma) Covers(s logic.State) bool {
	if l.Region != nil {
		return l.Region[s] != nil
	}
	return l.State == s
}

// Timed reports whether the lemma is a trap that lasts only as many rounds as each state's rank.
func (l *Lemma) Timed() bool { return l.Rule == cert.Trap && l.Level != cert.Forever }

// LevelAt returns the lemma's level at a state that it covers.
func (l *Lemma) LevelAt(s logic.State) int64 {
	if l.Timed() {
		return int64(l.Region[s].Rank)
	}
	return l.Level
}

// At returns the lemmas that cover s.
func (g *Game) At(s logic.State) []*Lemma { return *g.at.at(s) }

// Kin returns a number that two states share if the lemmas for what follows a round of g say the same of both. It is
// the state's own, except for twins under X: if two states can only ever lead to one and the same state, an operand
// that begins with X on every branch cannot tell them apart.
func (p *Proof) Kin(g *Game, s logic.State) int {
	if g.Op == logic.Next && g.Left.beginsWithNext {
		if row := p.Row(s); len(row) == 1 {
			return -1 - int(row[0].To)
		}
	}
	return int(s)
}

// Assume makes a cube all that is known of the position, and some lemmas all that formulas may rest on.
func (p *Proof) Assume(cube cert.Cube, uses []*Lemma) {
	p.forget()
	for l := range p.Literals(cube) {
		if !l.Fixed {
			p.suppose(l)
		}
	}
	p.uses, p.all = uses, false
	for _, l := range uses {
		l.usable = p.epoch
	}
}

// AssumeFile makes the model itself the position, and lets formulas rest on the lemmas that the claims use.
func (p *Proof) AssumeFile() {
	p.Assume("", p.Uses)
	p.exact = true
}

// GoTo makes the position the model with some changes, and lets formulas rest on any lemma.
func (p *Proof) GoTo(changes []Literal) {
	p.forget()
	for _, l := range changes {
		p.suppose(l)
	}
	p.exact, p.all = true, true
}

// Sever assumes a cube, and that some pairs are absent even if they are fixed. What is then proved at a state holds
// in the models where none of those pairs can be reached from it. It rests on no lemma.
func (p *Proof) Sever(cube cert.Cube, pairs []*Pair) {
	p.Assume(cube, nil)
	for _, e := range pairs {
		p.suppose(e.Missing())
	}
	p.severed = true
}
