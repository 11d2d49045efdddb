package lemmas

import (
	"cmp"
	"fmt"

	"sabot/logic"
	"sabot/logic/cert"
)

// Load resolves a proof's names and numbers. With an error it returns the index of the lemma at fault, or -1.
func Load(m *logic.Model, from *cert.Proof) (*Proof, int, error) {
	f, err := logic.Parse(from.Formula)
	if err == nil {
		err = m.Validate(f)
	}
	if err != nil {
		return nil, -1, fmt.Errorf("its formula: %w", err)
	}
	n := normaliser{model: m, nodes: map[string]*Node{}, games: map[Rules]*Game{}, paths: map[*logic.Formula]*Node{}}
	r := resolver{Proof: &Proof{Root: n.term(f), Lemmas: make([]Lemma, len(from.Lemmas))}}
	r.board = board{Model: m, Name: m.Name, most: n.most, rows: make([][]Pair, m.NumStates())}
	r.forget()
	if n.asks {
		r.fail(`its formula has a "?"`)
	}
	for _, path := range cert.Operators(f) {
		r.games = append(r.games, n.paths[path].Game)
	}
	if r.tables(from); r.err != nil {
		return nil, -1, r.err
	}
	for i := range from.Lemmas {
		if r.resolve(&r.Lemmas[i], &from.Lemmas[i]); r.err != nil {
			return nil, i, r.err
		}
	}
	return r.Proof, -1, nil
}

// A resolver looks up what a proof refers to, and keeps the first error.
type resolver struct {
	*Proof
	games  []*Game
	states []logic.State
	err    error
}

func (r *resolver) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func (r *resolver) tables(from *cert.Proof) {
	for _, claim := range from.Claims {
		r.Claims = append(r.Claims, Claim{r.lookup(claim.State), claim.Holds})
	}
	if len(from.Targets) > 0 {
		r.targets = each(from.Targets, r.lookup)
		seen := map[Term]bool{}
		for _, claim := range r.Claims {
			if !angelsServe(r.Root, claim.Holds, r.Model.AbsentCost(), seen) {
				r.fail("it has targets, but an angel who affords the unlisted pairs plays against its claim")
			}
		}
	}
	if r.err != nil {
		return
	}
	r.Uses, r.states = r.lemmas(from.Uses), each(from.States, r.lookup)
	listed := make(map[logic.Pair]bool, len(from.Switches))
	for _, e := range from.Switches {
		ends := logic.Pair{From: r.lookup(e.From), To: r.lookup(e.To)}
		if listed[ends] {
			r.fail("it lists the edge %v twice", e)
		}
		listed[ends], r.named = true, append(r.named, r.Pair(ends.From, ends.To))
	}
}

func each[A, B any](list []A, convert func(A) B) []B {
	out := make([]B, len(list))
	for i, a := range list {
		out[i] = convert(a)
	}
	return out
}

// item returns an element of a table, or the zero value and fails.
func item[T any](r *resolver, table []T, i int, what string) (found T) {
	if i < 0 || i >= len(table) {
		r.fail("there is no %s %d", what, i)
		return found
	}
	return table[i]
}

func (r *resolver) lookup(name string) logic.State {
	if r.err != nil {
		return 0
	}
	s, err := r.Model.Lookup(name)
	if err != nil || r.Model.Name(s) != name {
		r.fail("the model has no state %.100q", name)
		return 0
	}
	return s
}

func (r *resolver) state(i int) logic.State { return item(r, r.states, i, "state") }

func (r *resolver) lemma(i int) *Lemma {
	if i < 0 || i >= len(r.Lemmas) {
		r.fail("there is no lemma %d", i)
		return nil
	}
	return &r.Lemmas[i]
}

func (r *resolver) lemmas(indexes []int) []*Lemma { return each(indexes, r.lemma) }

func (r *resolver) literal(n cert.Literal) Literal {
	edge := max(int(n), -int(n))
	if edge == 0 || edge > len(r.named) {
		r.fail("there is no edge %d", edge)
		return Literal{}
	}
	return Literal{r.named[edge-1], n > 0}
}

func (r *resolver) cube(c cert.Cube) cert.Cube {
	if !c.Within(len(r.named)) {
		r.fail("the cube %.100q is malformed", c)
		return ""
	}
	return c
}

func (r *resolver) resolve(l *Lemma, from *cert.Lemma) {
	*l = Lemma{
		Game: item(r, r.games, from.Operator, "operator"), Wins: from.Wins, Rule: from.Rule, State: r.state(from.State),
		Level: cert.Forever, Cube: r.cube(from.Cube), Uses: r.lemmas(from.Uses), Move: each(from.Move, r.literal),
		Premises: r.lemmas(from.Premises),
		Replies: each(from.Replies, func(reply cert.Reply) Reply {
			return Reply{each(reply.Move, r.literal), r.state(reply.To), r.lemma(reply.Premise), r.cost("a share", cmp.Or(reply.Share, "0"))}
		}),
	}
	if from.Level != nil {
		l.Level = *from.Level
	}
	if from.Counting != nil {
		l.Margin = r.margin(from.Counting)
	}
	switch regional := l.Rule != cert.Operands && l.Rule != cert.Round && l.Rule != cert.Instance; {
	case r.err != nil:
	case l.Game.Static():
		r.fail("its operator changes nothing, and takes no lemmas")
	case l.Level < 0 || l.Level == cert.Forever && l.Game.Op != logic.Next && !l.Game.Lasts(l.Wins):
		r.fail("it needs a level of 0 or more")
	case regional != (len(from.Region) > 0):
		r.fail("its rule %.100q and its region do not go together", l.Rule)
	case regional:
		r.region(l, from.Region)
	default:
		l.enter(l.State)
	}
}

func (l *Lemma) enter(s logic.State) {
	list := l.Game.at.at(s)
	*list = append(*list, l)
}

func (r *resolver) margin(from *cert.Counting) *Margin {
	slack := r.cost("its slack", from.Slack)
	m := &Margin{r.cube(from.Switches), map[*Pair]bool{}, slack}
	for e := range r.Literals(m.Cube) {
		m.Edges[e.Pair] = true
	}
	return m
}

func (r *resolver) cost(what, text string) logic.Cost {
	cost, err := cert.ParseAmount(text)
	if err != nil {
		r.fail("%s: %w", what, err)
	}
	return cost
}

func (r *resolver) region(l *Lemma, plans []cert.Plan) {
	l.Plans, l.Region = make([]Plan, len(plans)), make(map[logic.State]*Plan, len(plans))
	for i, from := range plans {
		p := &l.Plans[i]
		*p = Plan{State: r.state(from.State), Cuts: each(from.Cut, r.literal), Rank: from.Rank}
		if from.Way != 0 {
			p.Way = r.literal(from.Way).Pair
		}
		if l.Covers(p.State) || p.Rank < 0 || p.Rank > r.Model.NumStates() || p.Way != nil && p.Way.From != p.State {
			r.fail("its plan for %q is repeated or malformed", r.Model.Name(p.State))
		}
		l.Region[p.State] = p
		l.enter(p.State)
	}
}
