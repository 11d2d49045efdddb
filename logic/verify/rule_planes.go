package verify

import (
	"cmp"
	"errors"
	"fmt"

	"sabot/logic/cert"
)

// A round of one player is lost if no move wins it. Suppose that one did. The position after it would give a value to
// every switch, and a truth value to every fact. The switches that the player cannot flip would be as before, and each
// row would hold, for the reason that its check gives: see the other files rule_planes_*.go. The steps show that no
// values do all that: see planes.go.

// A refutation is a cert.Refutation under check. Its variables are the proof's switches, then its facts, then its ways.
type refutation struct {
	*checker
	lemma  *lemma
	player player
	facts  []fact
	before map[*toggle]literal // what the cube says of the position before the move

	routings map[*formula]*routing // see rule_planes_routes.go
}

func (c *checker) checkRefutation(l *lemma) error {
	from := l.source.Refutation
	player, isLone := lonePlayer(l.game)
	if from == nil || l.wins || !isLone {
		return errors.New("cutting planes refute one player's single round")
	}
	r := refutation{checker: c, lemma: l, player: player, before: map[*toggle]literal{}}
	r.routings = map[*formula]*routing{}
	for _, f := range from.Facts {
		r.facts = append(r.facts, fact{c.subformulas[f.Formula], true, c.states[f.State]})
	}
	planes := newPlanes(len(c.switches) + len(from.Facts) + len(from.Ways))
	planes.detours = r.detours
	r.readCube(planes)
	for i, row := range from.Rows {
		inequality, err := r.checkRow(row)
		if err := cmp.Or(err, c.ctx.Err()); err != nil {
			return fmt.Errorf("row %d: %w", i, err)
		}
		planes.rows = append(planes.rows, inequality)
	}
	return planes.follow(c.ctx, from.Steps)
}

// lonePlayer returns the team of a single round, if it is one player and has no opponent. It is never asked about
// obstruct, which takes no lemmas and has no "now".
func lonePlayer(g *pathGame) (player, bool) {
	for _, p := range players {
		if isOneRound(g.Op) && g.inTeam[p] && g.budget[p.other()] == 0 {
			return p, true
		}
	}
	return demon, false
}

// readCube notes how the switches are before the move, and fixes those that the move cannot flip.
func (r *refutation) readCube(planes *planes) {
	for i, on := range r.lemma.cube.All() {
		n := cert.Literal(i + 1)
		if !on {
			n = -n
		}
		was := r.literal(n)
		r.before[was.toggle] = was
		mayBePicked := !was.fixed && r.lemma.game.budget.afford(was.not())
		if !mayBePicked && !was.isLoop { // a loop comes on without a pick
			planes.fix(int64(n))
		}
	}
}

// loadRefutation checks that every number in a refutation's facts, ways, rows and steps is in range.
func (p *proof) loadRefutation(from *cert.Refutation) {
	for _, f := range from.Facts {
		p.inRange(f.Formula, len(p.subformulas), "subformula")
		p.state(f.State)
	}
	for _, w := range from.Ways {
		p.inRange(w.Formula, len(p.subformulas), "subformula")
		p.state(w.State)
		p.literal(w.Via)
	}
	for _, step := range from.Steps {
		p.inRange(step.Paths, len(p.subformulas), "subformula")
	}
	firstFact := len(p.switches) + 1
	for _, row := range from.Rows {
		for _, i := range row.States {
			p.state(i)
		}
		for _, n := range row.Literals {
			if variable(n) < firstFact {
				p.loadSwitchOfRow(n)
			} else {
				p.inRange(variable(n)-firstFact, len(from.Facts)+len(from.Ways), "fact or way")
			}
		}
		if row.Fact != 0 {
			p.inRange(variable(row.Fact)-firstFact, len(from.Facts), "fact")
		}
	}
}

// loadSwitchOfRow refuses a loop, since the checks of rows take it that only picks change a switch.
func (p *proof) loadSwitchOfRow(n cert.Literal) {
	l := p.literal(n)
	if p.err == nil && l.isLoop {
		p.fail(errors.New("a row speaks of a loop"))
	}
	p.literal(-n) // the checks assume this one, so it too may remove a state
}

func (r *refutation) isSwitch(n cert.Literal) bool { return variable(n) <= len(r.switches) }

func (r *refutation) isFact(n cert.Literal) bool {
	return !r.isSwitch(n) && variable(n) <= len(r.switches)+len(r.facts)
}

// literal returns what a literal about a switch says.
func (r *refutation) literal(n cert.Literal) literal {
	if n > 0 {
		return r.switches[n-1].on()
	}
	return r.switches[-n-1].off()
}

// fact returns what a literal about a fact says.
func (r *refutation) fact(n cert.Literal) fact {
	f := r.facts[variable(n)-len(r.switches)-1]
	f.value = n > 0
	return f
}

// deny makes it all that is known of the position that some literals are false.
func (r *refutation) deny(literals ...cert.Literal) {
	r.assume("", nil)
	r.granted.facts = map[grant]bool{}
	for _, n := range literals {
		if r.isFact(n) {
			r.granted.facts[r.grantOf(r.fact(-n))] = true
		} else if r.isSwitch(n) {
			r.supposeLiteral(r.literal(-n))
		}
	}
}

// isCertain reports whether a literal is true in every position that play can reach. Denying it would assume a position
// that the domain knows nothing of: it has no arc for a switch that is never on.
func (r *refutation) isCertain(n cert.Literal) bool {
	return r.isSwitch(n) && r.literal(n).isCertain()
}

func negations(literals []cert.Literal) []cert.Literal {
	return each(literals, func(n cert.Literal) cert.Literal { return -n })
}
