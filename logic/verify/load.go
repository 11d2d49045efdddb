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
	operators []*pathGame // in the order of cert.Operators

	err error // the first fault; loading goes on after it, with zero values, to the end of the table or lemma
}

type claim struct {
	state logic.State
	holds bool
}

// load returns a proof, or an error with the index of the lemma at fault, or -1.
func load(m *logic.Model, from *cert.Proof) (*proof, int, error) {
	p := &proof{domain: &domain{graph: newGraph(m)}, lemmas: make([]lemma, len(from.Lemmas))}
	if err := p.loadFormula(from.Formula); err != nil {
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
	r := reader{graph: &p.graph, games: map[meaning]*pathGame{}, equivalences: map[meaning]*memos{}}
	p.formula, err = r.read(f)
	p.subformulas = r.subformulas
	p.meanings = r.meanings
	for _, sub := range r.subformulas {
		if sub.Op.IsPath() {
			p.operators = append(p.operators, sub.game)
		}
	}
	return err
}

func (p *proof) loadTables(from *cert.Proof) {
	p.claims = each(from.Claims, func(c cert.Claim) claim { return claim{p.findState(c.State), c.Holds} })
	if len(p.claims) == 0 {
		p.fail(errors.New("it claims nothing"))
	}
	p.targets = each(from.Targets, p.findState)
	slices.Sort(p.targets)
	p.targets = slices.Compact(p.targets)
	p.dense = p.addsPairs() && p.targets == nil
	p.fail(p.checkTargets())
	p.uses = each(from.Uses, p.lemma)
	p.states = each(from.States, p.findState)
	p.fail(p.loadSwitches(from.Switches))
}

// loadSwitches refuses a switch that is listed twice, since a cube could then say that it is both on and off.
func (p *proof) loadSwitches(names []cert.Switch) error {
	for _, name := range names {
		id, err := name.Find(p.arena)
		if err != nil {
			return err
		}
		x := p.toggle(id)
		if x.inProof {
			return fmt.Errorf("it lists the switch %+v twice", name)
		}
		x.inProof = true
		p.switches = append(p.switches, x)
		if p.arena.Kind(id) == logic.PairSwitch {
			p.namePair(p.arena.Ends(id))
		}
	}
	return nil
}

// namePair notes that the proof mentions a pair, which is therefore no unnamed arc.
func (p *proof) namePair(ends logic.Pair) {
	if !p.dense {
		return
	}
	p.namedPairs[ends.From] = append(p.namedPairs[ends.From], ends.To)
	if p.model.Undirected() {
		p.namedPairs[ends.To] = append(p.namedPairs[ends.To], ends.From)
	}
}

// noteRemoval notes it if a literal turns off the switch of a state. That bears on all the pairs of the state, so none
// of them is an unnamed arc.
func (p *proof) noteRemoval(l literal) {
	if l.player == demon && p.dense && p.arena.Kind(l.id) == logic.StateSwitch {
		p.removed[p.arena.Ends(l.id).From] = true
	}
}

func (p *proof) loadLemma(l *lemma, from *cert.Lemma) {
	*l = lemma{
		source:   from,
		rule:     from.Rule,
		game:     item(p, p.operators, from.Operator, "operator"),
		wins:     from.Wins,
		state:    p.state(from.State),
		level:    cert.Forever,
		cube:     p.cube(from.Cube),
		uses:     each(from.Uses, p.lemma),
		move:     each(from.Move, p.literal),
		premises: each(from.Premises, p.lemma),
		replies:  each(from.Replies, p.reply),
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

// checkShape checks that a lemma has the parts that its rule and its operator take for granted.
func checkShape(l *lemma) error {
	rule, known := rules[l.rule]
	if !known {
		return fmt.Errorf("unknown rule %.100q", l.rule)
	}
	if l.game.static {
		return errors.New("its operator changes nothing, and takes no lemmas")
	}
	oneRound := isOneRound(l.game.Op)
	mustBeReached := !oneRound && !l.game.lasts(l.wins)
	putsOffForever := mustBeReached && l.level == cert.Forever
	if l.level < 0 || putsOffForever {
		return errors.New("it needs a level of 0 or more")
	}
	hasRegion := len(l.source.Region) > 0
	isLostRound := l.rule == cert.Round && !l.wins
	isWonRound := l.rule == cert.Round && l.wins
	checksEachState := l.game.Op == logic.Now && (isWonRound || l.rule == cert.Operands || l.rule == cert.CuttingPlanes)
	mayHaveRegion := checksEachState || rule.regional && !oneRound
	if hasRegion && !mayHaveRegion || !hasRegion && rule.regional {
		return fmt.Errorf("its rule %q, its region and its operator do not go together", l.rule)
	}
	if l.counting != nil && !isLostRound {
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
	l.plans = make([]plan, len(plans))
	l.region = make(map[logic.State]*plan, len(plans))
	for i, from := range plans {
		s := p.state(from.State)
		if l.covers(s) || from.Rank < 0 || from.Rank > p.model.NumStates() {
			p.fail(fmt.Errorf("its plan for %q is repeated or malformed", p.model.Name(s)))
		}
		l.plans[i] = plan{
			state: s,
			cuts:  each(from.Cut, p.literal),
			rank:  from.Rank,
			way:   p.ownSwitch(from.Way),
			paths: each(from.Paths, p.flowPath),
		}
		l.region[s] = &l.plans[i]
		l.enter(s)
	}
}

// enter adds the lemma to those that its game has for a state.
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

// inRange reports whether i is an index into a table of some length, and fails if not.
func (p *proof) inRange(i, length int, what string) bool {
	if i < 0 || i >= length {
		p.fail(fmt.Errorf("there is no %s %d", what, i))
		return false
	}
	return true
}

// item returns an element of a table, or fails and returns the zero value.
func item[T any](p *proof, table []T, i int, what string) (found T) {
	if p.inRange(i, len(table), what) {
		return table[i]
	}
	return found
}

func (p *proof) state(i int) logic.State { return item(p, p.states, i, "state") }

func (p *proof) findState(id string) logic.State {
	if p.err != nil {
		return 0 // a name that is not found takes long to look up
	}
	s, err := cert.FindState(p.model, id)
	p.fail(err)
	return s
}

func (p *proof) lemma(i int) *lemma {
	if p.inRange(i, len(p.lemmas), "lemma") {
		return &p.lemmas[i]
	}
	return nil
}

// variable returns the number of a literal without its sign.
func variable(n cert.Literal) int { return max(int(n), -int(n)) }

func (p *proof) literal(n cert.Literal) literal {
	i := variable(n)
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

// ownSwitch returns the switch by which a proof names an arc, or nil if it names none.
func (p *proof) ownSwitch(n cert.Literal) *toggle {
	if n == 0 {
		return nil
	}
	return p.literal(n).toggle
}

func (p *proof) reply(from cert.Reply) reply {
	r := reply{
		move:    each(from.Move, p.literal),
		to:      p.state(from.To),
		via:     p.ownSwitch(from.Via),
		premise: p.lemma(from.Premise),
	}
	if from.Share != "" {
		r.share = p.amount("a share", from.Share)
	}
	return r
}

func (p *proof) flowPath(from cert.Path) flowPath {
	own := func(n cert.Literal) *toggle { return p.literal(n).toggle }
	return flowPath{each(from.Arcs, own), p.amount("a share", from.Share)}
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
