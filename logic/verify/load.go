package verify

import (
	"fmt"

	"sabot/logic"
	"sabot/logic/cert"
)

// A lemma is a cert.Lemma with its references resolved.
type lemma struct {
	game     *game
	wins     bool
	rule     cert.Rule
	state    logic.State
	level    int64
	cube     []literal
	margin   *margin
	uses     []*lemma
	move     []literal
	premises []premise
	plans    []plan
	region   map[logic.State]*plan
	usable   int // the epoch in which operands may rest on it
}

type margin struct {
	edges map[*pair]bool
	slack logic.Cost
}

type premise struct {
	*lemma
	to    logic.State
	reply []literal
}

type plan struct {
	state logic.State
	cuts  []literal
	rank  int
	way   *pair
}

type site struct {
	game  *game
	state logic.State
}

// holdsAt reports whether the lemma speaks of s. A trap that lasts only for a time does so where it lasts that long.
func (l *lemma) holdsAt(s logic.State) bool {
	return l.covers(s) && (l.rule != cert.Trap || l.level == cert.Forever || int64(l.region[s].rank) >= l.level)
}

// covers reports whether s is the lemma's state, or in its region.
func (l *lemma) covers(s logic.State) bool {
	if l.region != nil {
		return l.region[s] != nil
	}
	return l.state == s
}

func (v *checker) load(m *logic.Model, c *cert.Proof) *Fault {
	source, err := logic.Parse(c.Formula)
	if err == nil {
		err = m.Validate(source)
	}
	if err != nil {
		return &Fault{Lemma: -1, Cause: fmt.Errorf("its formula: %w", err)}
	}
	v.formula = formula{nodes: map[string]*node{}, games: map[game]*game{}, byPath: map[*logic.Formula]*game{}}
	v.root = v.normalise(m, source)
	v.board = board{model: m, most: v.budgets, rows: make([][]pair, m.NumStates())}
	r := resolver{checker: v, cert: c, paths: cert.Operators(source)}
	for _, path := range r.paths {
		if path.Quantifier.Demon.Asked || path.Quantifier.Angel.Asked {
			r.fail(`its formula has a "?"`)
		}
	}
	for _, name := range c.States {
		r.states = append(r.states, r.named(name))
	}
	pairs := map[logic.Pair]bool{}
	for _, e := range c.Edges {
		ends := logic.Pair{From: r.named(e[0]), To: r.named(e[1])}
		if pairs[ends] {
			r.fail("it lists the edge %q twice", e)
		}
		pairs[ends], r.pairs = true, append(r.pairs, v.pair(ends.From, ends.To))
	}
	if r.err != nil {
		return &Fault{Lemma: -1, Cause: r.err}
	}
	v.lemmas, v.at = make([]lemma, len(c.Lemmas)), map[site][]*lemma{}
	for i := range c.Lemmas {
		if r.resolve(&v.lemmas[i], &c.Lemmas[i]); r.err != nil {
			return &Fault{Lemma: i, Cause: r.err}
		}
	}
	return nil
}

// A resolver looks up what a certificate refers to, and keeps the first error.
type resolver struct {
	*checker
	cert   *cert.Proof
	paths  []*logic.Formula
	states []logic.State
	pairs  []*pair
	err    error
}

func (r *resolver) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

// item returns an element of a table, or the zero value and fails.
func item[T any](r *resolver, table []T, i int, what string) (found T) {
	if i < 0 || i >= len(table) {
		r.fail("there is no %s %d", what, i)
		return found
	}
	return table[i]
}

func (r *resolver) named(name string) logic.State {
	s, err := r.model.Lookup(name)
	if err != nil {
		r.fail("%w", err)
		return 0
	}
	return s
}

func (r *resolver) state(i int) logic.State { return item(r, r.states, i, "state") }

func (r *resolver) lemma(i int) *lemma {
	if item(r, r.cert.Lemmas, i, "lemma"); r.err != nil {
		return new(lemma)
	}
	return &r.lemmas[i]
}

func (r *resolver) lemmaList(indexes []int) []*lemma {
	lemmas := make([]*lemma, len(indexes))
	for i, index := range indexes {
		lemmas[i] = r.lemma(index)
	}
	return lemmas
}

func (r *resolver) literals(numbers []cert.Literal) []literal {
	literals := make([]literal, len(numbers))
	for i, n := range numbers {
		literals[i] = literal{item(r, r.pairs, max(int(n), -int(n))-1, "edge"), n > 0}
	}
	return literals
}

func (r *resolver) resolve(l *lemma, from *cert.Lemma) {
	*l = lemma{
		game: r.byPath[item(r, r.paths, from.Operator, "operator")], wins: from.Wins, rule: from.Rule,
		state: r.state(from.State), level: cert.Forever, cube: r.literals(from.Cube), uses: r.lemmaList(from.Uses),
		move: r.literals(from.Move),
	}
	if from.Level != nil {
		l.level = *from.Level
	}
	switch {
	case r.err != nil:
		return
	case l.game.static():
		r.fail("its operator changes nothing, and takes no lemmas")
	case l.level < 0 || l.level == cert.Forever && (l.game.op == logic.Next || !l.game.lasts(l.wins)):
		r.fail("it needs a level of 0 or more")
	case (len(from.Region) == 0) != (l.rule == cert.Operands || l.rule == cert.Round || l.rule == cert.Instance):
		r.fail("a region does not go with its rule")
	}
	if from.Margin != nil {
		slack, err := logic.ParseCost(from.Margin.Slack)
		if err != nil {
			r.fail("its slack: %w", err)
		}
		l.margin = &margin{map[*pair]bool{}, slack}
		for _, e := range r.literals(from.Margin.Edges) {
			l.margin.edges[e.pair] = true
		}
	}
	for _, p := range from.Premises {
		l.premises = append(l.premises, premise{r.lemma(p.Lemma), r.state(p.To), r.literals(p.Reply)})
	}
	if len(from.Region) == 0 {
		r.at[site{l.game, l.state}] = append(r.at[site{l.game, l.state}], l)
		return
	}
	l.plans, l.region = make([]plan, len(from.Region)), make(map[logic.State]*plan, len(from.Region))
	for i, p := range from.Region {
		s := r.state(p.State)
		l.plans[i] = plan{state: s, cuts: r.literals(p.Cut), rank: p.Rank}
		if p.Way != 0 {
			l.plans[i].way = item(r, r.pairs, int(p.Way)-1, "edge")
		}
		if way := l.plans[i].way; l.region[s] != nil || p.Rank < 0 || p.Rank > r.model.NumStates() || way != nil && way.From != s {
			r.fail("its plan for %q is repeated or malformed", r.model.Name(s))
		}
		l.region[s], r.at[site{l.game, s}] = &l.plans[i], append(r.at[site{l.game, s}], l)
	}
}
