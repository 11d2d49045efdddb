package verify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// A proof is a cert.Proof with its names and numbers resolved.
type proof struct {
	*domain
	formula   *formula
	claims    []claim
	uses      []*lemma
	lemmas    []lemma
	operators []*game

	err error // the first
}

type claim struct {
	state logic.State
	holds bool
}

// load returns a proof, or an error with the index of the lemma at fault, or -1.
func load(m *logic.Model, from *cert.Proof) (*proof, int, error) {
	p := &proof{domain: new(domain), lemmas: make([]lemma, len(from.Lemmas))}
	p.graph = graph{
		arena: m.Arena(), model: m, listed: make([]*toggle, m.Arena().NumListed()), unlisted: map[logic.Switch]*toggle{},
		namedPairs: map[logic.State][]logic.State{}, removed: map[logic.State]bool{},
	}
	err := p.loadFormula(from.Formula)
	if err != nil {
		return nil, -1, fmt.Errorf("its formula: %w", err)
	}
	p.loadTables(from)
	if p.err != nil {
		return nil, -1, p.err
	}
	for i := range from.Lemmas {
		p.loadLemma(&p.lemmas[i], &from.Lemmas[i])
		if p.err != nil {
			return nil, i, p.err
		}
	}
	return p, -1, nil
}

func (p *proof) fail(err error) { p.err = cmp.Or(p.err, err) }

func (p *proof) loadFormula(text string) error {
	f, err := logic.Parse(text)
	if err != nil {
		return err
	}
	r := reader{graph: &p.graph, games: map[meaning]*game{}, equivalences: map[meaning]*memos{}}
	p.formula = r.read(f)
	p.operators, p.subformulas, p.meanings = r.operators, r.subformulas, r.meanings
	return r.err
}

func (p *proof) loadTables(from *cert.Proof) {
	p.claims = each(from.Claims, func(c cert.Claim) claim { return claim{p.findState(c.State), c.Holds} })
	if len(p.claims) == 0 {
		p.fail(errors.New("it claims nothing"))
	}
	p.targets = each(from.Targets, p.findState)
	slices.Sort(p.targets)
	p.targets = slices.Compact(p.targets)
	p.dense = p.model.AbsentCost() <= p.richest[angel] && p.targets == nil
	p.fail(p.checkTargets())
	p.uses, p.states = each(from.Uses, p.lemma), each(from.States, p.findState)
	for _, name := range from.Switches {
		id, err := name.Find(p.arena)
		if err != nil || p.toggle(id).inProof {
			p.fail(cmp.Or(err, fmt.Errorf("it lists the switch %+v twice", name)))
			return
		}
		p.toggle(id).inProof = true
		p.switches = append(p.switches, p.toggle(id))
		if p.arena.Kind(id) == logic.PairSwitch {
			p.namePair(p.arena.Ends(id))
		}
	}
}

func (p *proof) namePair(ends logic.Pair) {
	if p.dense {
		p.namedPairs[ends.From] = append(p.namedPairs[ends.From], ends.To)
	}
	if p.dense && p.model.Undirected() {
		p.namedPairs[ends.To] = append(p.namedPairs[ends.To], ends.From)
	}
}

func (p *proof) noteRemoval(l literal) {
	if l.player == demon && p.dense && p.arena.Kind(l.id) == logic.StateSwitch {
		p.removed[p.arena.Ends(l.id).From] = true
	}
}

func (p *proof) loadLemma(l *lemma, from *cert.Lemma) {
	*l = lemma{
		source: from, rule: from.Rule, game: item(p, p.operators, from.Operator, "operator"), wins: from.Wins,
		state: p.state(from.State), level: cert.Forever, cube: p.cube(from.Cube), uses: each(from.Uses, p.lemma),
		move: each(from.Move, p.literal), premises: each(from.Premises, p.lemma), replies: each(from.Replies, p.reply),
	}
	if from.Level != nil {
		l.level = *from.Level
	}
	if from.Counting != nil {
		l.counting = p.newCounting(p.cube(from.Counting.Switches), p.amount("its slack", from.Counting.Slack))
	}
	if from.Refutation != nil {
		p.loadRefutation(from.Refutation)
	}
	if p.err == nil {
		p.fail(checkShape(l))
	}
	if p.err != nil {
		return
	}
	p.loadTotals(l, *cmp.Or(from.Left, new(cert.Totals)))
	for _, r := range l.replies {
		p.namePair(logic.Pair{From: l.state, To: r.to})
	}
	if len(from.Region) > 0 {
		p.loadRegion(l, from.Region)
	} else {
		l.enter(l.state)
	}
}

func checkShape(l *lemma) error {
	rule, known := rules[l.rule]
	switch {
	case !known:
		return fmt.Errorf("unknown rule %.100q", l.rule)
	case l.game.static:
		return errors.New("its operator changes nothing, and takes no lemmas")
	case l.level < 0, l.level == cert.Forever && !isOneRound(l.game.Op) && !l.game.lasts(l.wins):
		return errors.New("it needs a level of 0 or more")
	case rule.regional != (len(l.source.Region) > 0), rule.regional && isOneRound(l.game.Op):
		return fmt.Errorf("its rule %q, its region and its operator do not go together", l.rule)
	case l.counting != nil && (l.rule != cert.Round || l.wins):
		return errors.New("only a lost round has a counting condition")
	}
	return nil
}

// loadTotals fills in what is left out: the winner may have nothing left, and the loser the whole total.
func (p *proof) loadTotals(l *lemma, from cert.Totals) {
	for i, text := range [...]string{demon: from.Demon, angel: from.Angel} {
		total := l.game.total[i]
		switch {
		case total == logic.Inf:
			l.left[i] = logic.Inf
		case l.isWinner(player(i)):
			l.left[i] = p.amount("what is left", cmp.Or(text, "0"))
		default:
			l.left[i] = min(total, p.amount("what is left", cmp.Or(text, "inf")))
		}
	}
}

func (p *proof) loadRegion(l *lemma, plans []cert.Plan) {
	l.plans, l.region = make([]plan, len(plans)), make(map[logic.State]*plan, len(plans))
	for i, from := range plans {
		s := p.state(from.State)
		if l.covers(s) || from.Rank < 0 || from.Rank > p.model.NumStates() {
			p.fail(fmt.Errorf("its plan for %q is repeated or malformed", p.model.Name(s)))
		}
		l.plans[i] = plan{state: s, cuts: each(from.Cut, p.literal), rank: from.Rank, way: p.ownSwitch(from.Way), paths: each(from.Paths, p.path)}
		l.region[s] = &l.plans[i]
		l.enter(s)
	}
}

func (l *lemma) enter(s logic.State) {
	list := l.game.lemmas.at(s)
	*list = append(*list, l)
}

// each converts a list. An empty one becomes nil.
func each[A, B any](list []A, convert func(A) B) []B {
	out := slices.Grow([]B(nil), len(list))
	for _, a := range list {
		out = append(out, convert(a))
	}
	return out
}

// item returns an element of a table, or fails and returns the zero value.
func item[T any](p *proof, table []T, i int, what string) (found T) {
	if i < 0 || i >= len(table) {
		p.fail(fmt.Errorf("there is no %s %d", what, i))
		return found
	}
	return table[i]
}

func (p *proof) state(i int) logic.State { return item(p, p.states, i, "state") }

func (p *proof) findState(id string) (s logic.State) {
	if p.err == nil {
		s, p.err = cert.FindState(p.model, id)
	}
	return s
}

func (p *proof) lemma(i int) *lemma {
	if i < 0 || i >= len(p.lemmas) {
		p.fail(fmt.Errorf("there is no lemma %d", i))
		return nil
	}
	return &p.lemmas[i]
}

func (p *proof) literal(n cert.Literal) literal {
	i := max(int(n), -int(n))
	if i == 0 || i > len(p.switches) {
		p.fail(fmt.Errorf("there is no switch %d", i))
		return literal{}
	}
	if n > 0 {
		return p.switches[i-1].on()
	}
	p.noteRemoval(p.switches[i-1].off())
	return p.switches[i-1].off()
}

func (p *proof) ownSwitch(n cert.Literal) *toggle {
	if n == 0 {
		return nil
	}
	return p.literal(n).toggle
}

func (p *proof) reply(from cert.Reply) reply {
	r := reply{move: each(from.Move, p.literal), to: p.state(from.To), via: p.ownSwitch(from.Via), premise: p.lemma(from.Premise)}
	if from.Share != "" {
		r.share = p.amount("a share", from.Share)
	}
	return r
}

func (p *proof) path(from cert.Path) path {
	own := func(n cert.Literal) *toggle { return p.literal(n).toggle }
	return path{each(from.Arcs, own), p.amount("a share", from.Share)}
}

func (p *proof) cube(c cert.Cube) cert.Cube {
	if !c.Within(len(p.switches)) {
		p.fail(fmt.Errorf("the cube %.100q is malformed", c))
		return ""
	}
	if p.dense && p.arena.HasShared() {
		for l := range p.literals(c) {
			p.noteRemoval(l)
		}
	}
	return c
}

func (p *proof) amount(what, text string) logic.Cost {
	amount, err := cert.ParseAmount(text)
	if err != nil {
		p.fail(fmt.Errorf("%s: %w", what, err))
	}
	return amount
}
