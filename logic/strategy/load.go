package strategy

import (
	"cmp"
	"errors"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// A proof is a valid cert.Proof with its names and numbers resolved, on a playfield.
type proof struct {
	*playfield
	formula  *logic.Formula
	root     term
	lemmas   []lemma
	switches []logic.Switch
	states   []logic.State
	invalid  bool
}

// A lemma is a cert.Lemma with its references resolved.
type lemma struct {
	game     *game
	rule     cert.Rule
	wins     bool
	state    logic.State
	level    int64
	cube     cert.Cube
	counted  cert.Cube // of these switches, those that are off cost at most the slack
	slack    logic.Cost
	left     Budgets // of the totals: at least for the winner, at most for the loser
	move     []literal
	premises []*lemma
	replies  []reply
	plans    []statePlan
	region   map[logic.State]*statePlan
}

// A reply is the opponents' move and the traveller's step, with the lemma that they lead to.
type reply struct {
	move    []literal
	to      logic.State
	premise *lemma
}

// A statePlan is what happens at one state of a region.
type statePlan struct {
	state logic.State
	cuts  []literal
	rank  int
	way   *logic.Arc
}

var errInvalid = errors.New("the proof is not valid on this model")

func load(m *logic.Model, from *cert.Proof) (*proof, error) {
	f, err := logic.Parse(from.Formula)
	if err != nil {
		return nil, err
	}
	p := &proof{playfield: newPlayfield(m), formula: f, lemmas: make([]lemma, len(from.Lemmas))}
	n := normaliser{playfield: p.playfield, nodes: map[string]*node{}, games: map[rules]*game{}, paths: map[*logic.Formula]*game{}}
	p.root = n.term(f)
	p.targets, p.states = each(from.Targets, p.findState), each(from.States, p.findState)
	for _, name := range from.Switches {
		x, err := name.Find(p.arena)
		if err != nil {
			return nil, err
		}
		p.switches = append(p.switches, x)
	}
	operators := cert.Operators(f)
	for i := range from.Lemmas {
		path := item(p, operators, from.Lemmas[i].Operator)
		if p.invalid || n.paths[path] == nil {
			return nil, errInvalid
		}
		p.resolve(&p.lemmas[i], n.paths[path], &from.Lemmas[i])
		if from.Lemmas[i].Refutation != nil {
			p.addCounterMoves(n.paths, from.Lemmas[i].Refutation)
		}
	}
	if p.invalid {
		return nil, errInvalid
	}
	return p, nil
}

func (p *proof) resolve(l *lemma, g *game, from *cert.Lemma) {
	*l = lemma{
		game: g, rule: from.Rule, wins: from.Wins, state: item(p, p.states, from.State), level: *cmp.Or(from.Level, new(cert.Forever)),
		cube: p.cube(from.Cube), move: each(from.Move, p.literal), premises: each(from.Premises, p.lemma), left: g.totals,
	}
	for _, r := range from.Replies {
		l.replies = append(l.replies, reply{each(r.Move, p.literal), item(p, p.states, r.To), p.lemma(r.Premise)})
	}
	if from.Counting != nil {
		l.counted, l.slack = p.cube(from.Counting.Switches), p.amount(from.Counting.Slack)
	}
	left := cmp.Or(from.Left, new(cert.Totals))
	p.resolveTotal(l, false, left.Demon)
	p.resolveTotal(l, true, left.Angel)
	if len(from.Region) == 0 {
		l.enter(l.state)
		return
	}
	l.plans, l.region = each(from.Region, p.plan), make(map[logic.State]*statePlan, len(from.Region))
	for i, plan := range l.plans {
		l.region[plan.state] = &l.plans[i]
		l.enter(plan.state)
	}
}

func (p *proof) resolveTotal(l *lemma, angel bool, text string) {
	left := l.left.of(angel)
	switch {
	case *left == logic.Inf:
	case text != "":
		*left = p.amount(text)
	case l.isWinner(angel):
		*left = 0
	}
}

func (p *proof) plan(from cert.Plan) statePlan {
	plan := statePlan{state: item(p, p.states, from.State), cuts: each(from.Cut, p.literal), rank: from.Rank}
	if from.Way != 0 {
		own := p.literal(from.Way).Switch
		if kind := p.arena.Kind(own); kind != logic.NameSwitch && kind != logic.StateSwitch {
			plan.way = new(p.arcOf(plan.state, own))
		}
	}
	return plan
}

// addCounterMoves makes lemmas of the rows by which a refutation says how the player of a nested round wins. Each is a
// move that wins wherever the player affords what it changes.
func (p *proof) addCounterMoves(games map[*logic.Formula]*game, from *cert.Refutation) {
	subformulas := slices.Collect(p.formula.Subformulas())
	for _, row := range from.Rows {
		if row.Kind != cert.ReplyRow {
			continue
		}
		fact := item(p, from.Facts, int(max(row.Fact, -row.Fact))-len(p.switches)-1)
		g := games[item(p, subformulas, fact.Formula)]
		if g != nil {
			l := &lemma{game: g, rule: cert.CuttingPlanes, wins: true, move: each(row.Literals, p.literal), left: noTotals}
			l.state = item(p, p.states, fact.State)
			l.enter(l.state)
		}
	}
}

func (l *lemma) enter(s logic.State) { l.game.lemmas[s] = append(l.game.lemmas[s], l) }

func each[A, B any](list []A, convert func(A) B) []B {
	out := slices.Grow([]B(nil), len(list))
	for _, a := range list {
		out = append(out, convert(a))
	}
	return out
}

func item[T any](p *proof, table []T, i int) (found T) {
	if i < 0 || i >= len(table) {
		p.invalid = true
		return found
	}
	return table[i]
}

func (p *proof) findState(id string) logic.State {
	if p.invalid {
		return 0
	}
	s, err := cert.FindState(p.model, id)
	p.invalid = err != nil
	return s
}

func (p *proof) lemma(i int) *lemma {
	if i < 0 || i >= len(p.lemmas) {
		p.invalid = true
		return nil
	}
	return &p.lemmas[i]
}

func (p *proof) literal(n cert.Literal) literal {
	return literal{item(p, p.switches, int(max(n, -n))-1), n > 0}
}

func (p *proof) cube(c cert.Cube) cert.Cube {
	p.invalid = p.invalid || !c.Within(len(p.switches))
	return c
}

func (p *proof) amount(text string) logic.Cost {
	amount, err := cert.ParseAmount(text)
	p.invalid = p.invalid || err != nil
	return amount
}
