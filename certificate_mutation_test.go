package sabot_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sabot"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/explicit"
	"sabot/logic/verify"
)

// Most mutants that are accepted are harmless. So that an unsound rule shows even where no claim rests on it, the
// explicit engine judges every lemma that a mutation could have made false, at every position that it speaks of.
func TestMutantsProveNothingFalse(t *testing.T) {
	seen, refused := map[string]int{}, map[string]int{}
	mutate := func(name string, seed uint64, m *logic.Model, original *cert.Certificate, count int) {
		if err := sabot.Verify(t.Context(), m, original); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for feature := range features(original) {
			seen[feature]++
		}
		engine := explicit.New(m)
		for i := range uint64(count) {
			x := &mutant{Rand: rand.New(rand.NewPCG(seed, i)), model: m, Proof: reread(t, original).Proofs[0]}
			var kinds []string
			for range 1 + x.IntN(3)/2 {
				kinds = append(kinds, x.mutate())
			}
			c := cert.New(x.model, x.Proof)
			err := sabot.Verify(t.Context(), x.model, c)
			if errors.As(err, new(*verify.Fault)) {
				refused[kinds[0]]++
				continue
			}
			if o := newOracle(x.model, x.Proof); err == nil {
				if x.model == m {
					o.engine = engine
				}
				err = errors.Join(o.checkClaims(t.Context()), o.checkLemmas(t.Context(), x.suspects))
			}
			if err != nil {
				var text strings.Builder
				c.Write(&text)
				t.Fatalf("%s, mutant %d %v: %v\n%s%+v", name, i, kinds, err, &text, x.model.Parts())
			}
		}
	}
	for seed := range uint64(*proofCases) {
		m, f := tinyGame(t, seed)
		mutate(fmt.Sprint("seed ", seed), seed, m, certified(t, m, f, true).Certificate, 12)
	}
	for _, f := range fixtures(t) {
		c, err := cert.Parse(string(f.certificate))
		if err != nil {
			t.Fatal(err)
		}
		mutate(f.name, 0, f.model, c, *proofCases/2)
	}
	requireEveryFeature(t, seen)
	for _, m := range mutations {
		if refused[m.name] == 0 {
			t.Errorf("%q never spoilt a certificate", m.name)
		}
	}
}

func TestTheOrderOfLemmasDoesNotMatter(t *testing.T) {
	for seed := range uint64(*proofCases / 3) {
		m, f := tinyGame(t, seed)
		c := certified(t, m, f, true).Certificate
		p := c.Proofs[0]
		slices.Reverse(p.Lemmas)
		renumber(p, func(i int) int { return len(p.Lemmas) - 1 - i })
		if err := sabot.Verify(t.Context(), m, c); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func renumber(p *cert.Proof, to func(int) int) {
	each := func(list []int) {
		for i := range list {
			list[i] = to(list[i])
		}
	}
	each(p.Uses)
	for _, l := range p.Lemmas {
		each(l.Uses)
		each(l.Premises)
		for i := range l.Replies {
			l.Replies[i].Premise = to(l.Replies[i].Premise)
		}
	}
}

type mutant struct {
	*rand.Rand
	*cert.Proof
	model    *logic.Model
	suspects []int // lemmas that may have become false
}

type mutation struct {
	name  string
	local bool // only the one lemma says something new
	apply func(*mutant, *cert.Lemma)
}

var mutations = []mutation{
	{"flip a verdict", true, func(x *mutant, _ *cert.Lemma) { c := oneOf(x, x.Claims); c.Holds = !c.Holds }},
	{"flip a lemma", true, func(_ *mutant, l *cert.Lemma) { l.Wins = !l.Wins }},
	{"drop a lemma", false, func(x *mutant, _ *cert.Lemma) {
		gone := x.IntN(len(x.Lemmas) + 1)
		x.Lemmas = slices.Delete(x.Lemmas, min(gone, len(x.Lemmas)), min(gone+1, len(x.Lemmas)))
		renumber(x.Proof, func(i int) int { return i - min(1, max(0, i-gone)) })
	}},
	{"swap lemmas", false, func(x *mutant, l *cert.Lemma) { other := oneOf(x, x.Lemmas); *l, *other = *other, *l }},
	{"widen a cube", true, func(x *mutant, l *cert.Lemma) { l.Cube = x.edit(l.Cube, without[cert.Literal]) }},
	{"flip a literal", true, func(x *mutant, l *cert.Lemma) {
		l.Cube = x.edit(l.Cube, func(x *mutant, c []cert.Literal) []cert.Literal { *oneOf(x, c) *= -1; return c })
	}},
	{"alter a level", true, func(x *mutant, l *cert.Lemma) {
		if l.Level != nil && x.IntN(3) > 0 {
			l.Level = new(*l.Level + int64(2*x.IntN(2)-1))
		} else {
			l.Level = *oneOf(x, []*int64{nil, new(int64(0)), new(int64(2)), new(int64(4)), new(cert.Eventually)})
		}
	}},
	{"alter a margin", true, func(x *mutant, l *cert.Lemma) {
		switch {
		case l.Counting == nil:
			l.Counting, l.Cube = &cert.Counting{Switches: l.Cube, Slack: "1"}, ""
		case x.IntN(2) == 0:
			l.Counting.Switches = x.edit(l.Counting.Switches, without[cert.Literal])
		default:
			l.Counting.Slack = *oneOf(x, []string{"1", "2", "3", "4", "5", "inf", "-1"})
		}
	}},
	{"alter a rule", true, func(x *mutant, l *cert.Lemma) {
		l.Rule = *oneOf(x, []cert.Rule{cert.Operands, cert.Round, cert.Instance, cert.Invariant, cert.Attractor, cert.Trap, cert.Escape, cert.Pursuit})
	}},
	{"move a lemma", true, func(x *mutant, l *cert.Lemma) { l.State = x.state() }},
	{"alter an operator", true, func(x *mutant, l *cert.Lemma) { l.Operator = x.IntN(4) }},
	{"drop a premise", true, func(x *mutant, l *cert.Lemma) {
		l.Premises, l.Replies, l.Uses = without(x, l.Premises), without(x, l.Replies), without(x, l.Uses)
	}},
	{"redirect a premise", true, func(x *mutant, l *cert.Lemma) {
		to := x.IntN(len(x.Lemmas) + 1)
		*oneOf(x, l.Premises), oneOf(x, l.Replies).Premise = to, to
	}},
	{"alter a reply", true, func(x *mutant, l *cert.Lemma) {
		r := oneOf(x, l.Replies)
		if r.Move = without(x, r.Move); x.IntN(2) == 0 {
			r.To = x.state()
		}
	}},
	{"alter a share", true, func(x *mutant, l *cert.Lemma) { // more for one reply, in place of another
		l.Replies = without(x, l.Replies)
		oneOf(x, l.Replies).Share = *oneOf(x, []string{"1", "2", "3", "9", "inf", "-1"})
	}},
	{"drop a wish", true, func(x *mutant, l *cert.Lemma) {
		p := oneOf(x, l.Region)
		l.Move, p.Cut = without(x, l.Move), without(x, p.Cut)
	}},
	{"overspend", true, func(x *mutant, l *cert.Lemma) { // a wish in place of a condition
		wish := x.wish()
		l.Cube = x.edit(l.Cube, func(x *mutant, c []cert.Literal) []cert.Literal {
			if len(c) > 0 {
				wish = c[x.IntN(len(c))]
			}
			return slices.DeleteFunc(c, func(other cert.Literal) bool { return other == wish })
		})
		r, p := oneOf(x, l.Replies), oneOf(x, l.Region)
		l.Move, r.Move, p.Cut = append(l.Move, wish), append(r.Move, wish), append(p.Cut, wish)
	}},
	{"alter a rank", true, func(x *mutant, l *cert.Lemma) { oneOf(x, l.Region).Rank += 2*x.IntN(2) - 1 }},
	{"alter a way", true, func(x *mutant, l *cert.Lemma) {
		p := oneOf(x, l.Region)
		if p.Way = 0; p.State < len(x.States) && x.IntN(3) > 0 {
			p.Way = x.edge(x.States[p.State])
		}
	}},
	{"grow a region", true, func(x *mutant, l *cert.Lemma) {
		p := cert.Plan{State: x.state(), Rank: x.IntN(4)}
		switch edge := x.edge(x.States[p.State]); x.IntN(3) {
		case 0:
			p.Way = edge
		case 1:
			p.Cut = []cert.Literal{-edge}
		}
		l.Region = append(l.Region, p)
	}},
	{"shrink a region", true, func(x *mutant, l *cert.Lemma) { l.Region = without(x, l.Region) }},
	{"narrow the angels", false, func(x *mutant, _ *cert.Lemma) { // so that the cubes need not speak of the rest
		x.Targets = append(without(x, x.Targets), x.name())
		x.remodel(func(p *logic.Parts) { p.AbsentCost = logic.Unit })
	}},
	{"change a budget", false, func(x *mutant, _ *cert.Lemma) {
		factor := logic.Cost(1 + 3*x.IntN(2))
		x.rewrite(func(f *logic.Formula) {
			p := *oneOf(x, []*logic.Player{&f.Quantifier.Demon, &f.Quantifier.Angel})
			p.Budget = p.Budget / 2 * factor
		})
	}},
	{"change a path", false, func(x *mutant, _ *cert.Lemma) {
		x.rewrite(func(f *logic.Formula) {
			if f.Op > logic.Next && x.IntN(2) == 0 {
				f.Bounded, f.Bound = x.IntN(4) > 0, x.IntN(5)
			} else if f.Op == logic.Atom && x.IntN(3) == 0 {
				*f = logic.Formula{Op: logic.Not, Left: new(*f)}
			}
		})
	}},
	{"change an edge", false, func(x *mutant, _ *cert.Lemma) {
		x.remodel(func(p *logic.Parts) {
			switch e := oneOf(x, p.Edges); x.IntN(4) {
			case 0:
				e.Absent = !e.Absent
			case 1:
				e.Cost = oneOf(x, p.Edges).Cost
			case 2:
				e.To = logic.State(x.IntN(len(p.Names)))
			default:
				p.Edges = append(p.Edges, logic.Edge{From: e.To, To: logic.State(x.IntN(len(p.Names))), Cost: e.Cost, Absent: x.IntN(2) == 0})
			}
		})
	}},
	{"change an atom", false, func(x *mutant, _ *cert.Lemma) {
		x.remodel(func(p *logic.Parts) {
			atom := *oneOf(x, x.model.Atoms())
			p.Atoms[atom] = append(without(x, p.Atoms[atom]), logic.State(x.IntN(len(p.Names))))
		})
	}},
}

func (x *mutant) mutate() string {
	m, i, l := oneOf(x, mutations), x.IntN(max(1, len(x.Lemmas))), new(cert.Lemma)
	if len(x.Lemmas) > 0 {
		l = &x.Lemmas[i]
	}
	m.apply(x, l)
	for j := range x.Lemmas {
		if j == i || !m.local {
			x.suspects = append(x.suspects, j)
		}
	}
	return m.name
}

// oneOf points at an element, or at a spare one if there is none.
func oneOf[T any](x *mutant, list []T) *T {
	if len(list) == 0 {
		return new(T)
	}
	return &list[x.IntN(len(list))]
}

func without[T any](x *mutant, list []T) []T {
	if len(list) == 0 {
		return nil
	}
	i := x.IntN(len(list))
	return slices.Delete(list, i, i+1)
}

func (x *mutant) edit(cube cert.Cube, change func(*mutant, []cert.Literal) []cert.Literal) cert.Cube {
	var literals []cert.Literal
	for edge, present := range cube.All() {
		if literals = append(literals, cert.Literal(edge+1)); !present {
			literals[len(literals)-1] *= -1
		}
	}
	return cert.Cube(cert.AppendCube(nil, change(x, literals)))
}

func intern[T comparable](table *[]T, item T) int {
	if !slices.Contains(*table, item) {
		*table = append(*table, item)
	}
	return slices.Index(*table, item)
}

func (x *mutant) name() string { return x.model.Name(logic.State(x.IntN(x.model.NumStates()))) }
func (x *mutant) state() int   { return intern(&x.States, x.name()) }

func (x *mutant) edge(from string) cert.Literal {
	s, _ := x.model.Lookup(from)
	return cert.Literal(1 + intern(&x.Switches, cert.Switch{From: from, To: x.model.Name(oneOf(x, x.model.Out(s)).To)}))
}

func (x *mutant) wish() cert.Literal { return x.edge(x.name()) * cert.Literal(2*x.IntN(2)-1) }

func (x *mutant) rewrite(edit func(*logic.Formula)) {
	x.Formula = logic.Rewrite(logic.MustParse(x.Formula), edit).String()
}

func (x *mutant) remodel(edit func(*logic.Parts)) {
	parts := x.model.Parts()
	edit(&parts)
	if m, err := logic.NewModel(parts); err == nil {
		x.model = m
	}
}

// An oracle judges what an accepted proof says, with the explicit engine.
type oracle struct {
	*cert.Proof
	model   *logic.Model
	formula *logic.Formula
	engine  *explicit.Engine
}

func newOracle(m *logic.Model, p *cert.Proof) *oracle {
	return &oracle{p, m, logic.MustParse(p.Formula), explicit.New(m)}
}

func (o *oracle) state(name string) logic.State {
	s, _ := o.model.Lookup(name)
	return s
}

func (o *oracle) edge(i int) logic.Edge {
	return o.model.Edge(logic.Pair{From: o.state(o.Switches[i].From), To: o.state(o.Switches[i].To)})
}

func (o *oracle) checkClaims(ctx context.Context) error {
	holds, err := o.engine.Eval(ctx, o.formula, nil)
	for _, claim := range o.Claims {
		if err == nil && holds[o.state(claim.State)] != claim.Holds {
			return fmt.Errorf("the claim %v is false", claim)
		}
	}
	return nil
}

// edgeSets returns the serial models that the formula's players can make, as the pairs that they change.
func (o *oracle) edgeSets() (sets [][]logic.Pair) {
	var demon, angel logic.Cost
	for f := range o.formula.Subformulas() {
		if q := f.Quantifier; !q.Obstruct {
			demon, angel = max(demon, q.Demon.Budget), max(angel, q.Angel.Budget)
		}
	}
	sets = [][]logic.Pair{nil}
	n := logic.State(o.model.NumStates())
	for i := range n * n {
		if e := o.model.Edge(logic.Pair{From: i / n, To: i % n}); len(sets) < 512 && (e.Absent && e.Cost <= angel || !e.Absent && e.Cost <= demon) {
			for _, set := range sets {
				sets = append(sets, append(slices.Clip(set), e.Pair()))
			}
		}
	}
	return slices.DeleteFunc(sets, func(set []logic.Pair) bool { return !serial(o.model, set) })
}

func hasEdge(m *logic.Model, changed []logic.Pair, p logic.Pair) bool {
	return m.Edge(p).Absent == slices.Contains(changed, p)
}

func serial(m *logic.Model, changed []logic.Pair) bool {
	return !slices.ContainsFunc(changed, func(p logic.Pair) bool {
		for t := range logic.State(m.NumStates()) {
			if hasEdge(m, changed, logic.Pair{From: p.From, To: t}) {
				return false
			}
		}
		return true
	})
}

func (o *oracle) fits(l cert.Lemma, changed []logic.Pair) bool {
	for i, present := range l.Cube.All() {
		if hasEdge(o.model, changed, o.edge(i).Pair()) != present {
			return false
		}
	}
	if l.Counting == nil {
		return true
	}
	var missing logic.Cost
	for i := range l.Counting.Switches.All() {
		if e := o.edge(i); !hasEdge(o.model, changed, e.Pair()) {
			missing = missing.Plus(e.Cost)
		}
	}
	slack, _ := logic.ParseCost(l.Counting.Slack)
	return missing <= slack
}

func (o *oracle) checkLemmas(ctx context.Context, suspects []int) error {
	type bounded struct {
		operator int
		level    int64
	}
	paths, sets, formulas := cert.Operators(o.formula), o.edgeSets(), map[bounded]*logic.Formula{}
	for i, l := range o.Lemmas {
		if !slices.Contains(suspects, i) || o.Targets != nil { // with targets, only the claims are about this model
			continue
		}
		plans, path := l.Region, paths[l.Operator]
		if plans == nil {
			plans = []cert.Plan{{State: l.State}}
		}
		for _, plan := range plans {
			key := bounded{l.Operator, cert.Forever}
			if l.Level != nil && l.Rule == cert.Trap {
				key.level = int64(plan.Rank)
			} else if l.Level != nil {
				key.level = *l.Level
			}
			if formulas[key] == nil {
				formulas[key] = withBound(path, key.level)
			}
			f := formulas[key]
			if path.Op == logic.Next && l.Rule == cert.Operands {
				f = path.Left
			}
			for _, changed := range sets {
				if !o.fits(l, changed) {
					continue
				}
				holds, err := o.engine.Eval(ctx, f, changed)
				if s := o.States[plan.State]; err == nil && holds[o.state(s)] != (l.Wins != path.Quantifier.Dual) {
					return fmt.Errorf("lemma %d is false at %s after the changes %v", i, s, changed)
				}
			}
		}
	}
	return nil
}

// withBound returns a path with a bound, or without one if it is too large to write.
func withBound(path *logic.Formula, rounds int64) *logic.Formula {
	f := *path
	f.Bounded, f.Bound = f.Op != logic.Next && rounds < logic.MaxBound, int(min(rounds, logic.MaxBound))
	return &f
}
