package sabot_test

import (
	"cmp"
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
		for _, feature := range features(original) {
			seen[feature]++
		}
		engine := explicit.New(m)
		engine.Limit = oracleLimit
		for i := range uint64(count) {
			x := &mutant{Rand: rand.New(rand.NewPCG(seed, i)), model: m}
			x.Proof = *oneOf(x, reread(t, original).Proofs)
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
			if err == nil {
				o := newOracle(x.model, x.Proof)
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
	for seed := range seeds(1) {
		m, f := tinyGame(t, seed)
		mutate(fmt.Sprint("seed ", seed), seed, m, certified(t, m, f, true).Certificate, *mutantsEach)
	}
	for _, f := range fixtures(t) {
		c, err := cert.Parse(string(f.certificate))
		if err != nil {
			t.Fatal(err)
		}
		mutate(f.name, *firstProof, f.model, c, 8**mutantsEach)
	}
	requireEveryFeature(t, seen)
	for _, m := range mutations {
		if refused[m.name] == 0 {
			t.Errorf("%q never spoilt a certificate", m.name)
		}
	}
}

func TestTheOrderOfLemmasDoesNotMatter(t *testing.T) {
	for seed := range seeds(3) {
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

// A mutant is a proof and its model, with the dice by which they are changed.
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
	{"alter a count", true, func(x *mutant, l *cert.Lemma) {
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
		l.Rule = *oneOf(x, []cert.Rule{
			cert.Operands, cert.Round, cert.Instance, cert.Invariant, cert.Attractor, cert.Trap,
			cert.Escape, cert.Pursuit, cert.Connected, cert.Undo, cert.CuttingPlanes,
		})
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
		r.Move = without(x, r.Move)
		if x.IntN(2) == 0 {
			r.To, r.Via = x.state(), 0
		}
	}},
	{"alter a share", true, func(x *mutant, l *cert.Lemma) { // more for one reply, in place of another
		l.Replies = without(x, l.Replies)
		oneOf(x, l.Replies).Share = *oneOf(x, []string{"1", "2", "3", "9", "inf", "-1"})
	}},
	{"drop a pick", true, func(x *mutant, l *cert.Lemma) {
		p := oneOf(x, l.Region)
		l.Move, p.Cut = without(x, l.Move), without(x, p.Cut)
	}},
	{"overspend", true, func(x *mutant, l *cert.Lemma) { // a pick in place of a condition
		pick := x.pick()
		l.Cube = x.edit(l.Cube, func(x *mutant, c []cert.Literal) []cert.Literal {
			if len(c) > 0 {
				pick = c[x.IntN(len(c))]
			}
			return slices.DeleteFunc(c, func(other cert.Literal) bool { return other == pick })
		})
		r, p := oneOf(x, l.Replies), oneOf(x, l.Region)
		l.Move, r.Move, p.Cut = append(l.Move, pick), append(r.Move, pick), append(p.Cut, pick)
	}},
	{"alter a rank", true, func(x *mutant, l *cert.Lemma) { oneOf(x, l.Region).Rank += 2*x.IntN(2) - 1 }},
	{"alter a way", true, func(x *mutant, l *cert.Lemma) {
		p := oneOf(x, l.Region)
		p.Way = 0
		if p.State < len(x.States) && x.IntN(3) > 0 {
			p.Way = x.edge(x.States[p.State])
		}
	}},
	{"grow a region", true, func(x *mutant, l *cert.Lemma) {
		p := cert.Plan{State: x.state(), Rank: x.IntN(4)}
		edge := x.edge(x.States[p.State])
		switch x.IntN(3) {
		case 0:
			p.Way = edge
		case 1:
			p.Cut = []cert.Literal{-edge}
		}
		l.Region = append(l.Region, p)
	}},
	{"shrink a region", true, func(x *mutant, l *cert.Lemma) { l.Region = without(x, l.Region) }},
	{"alter what is left", true, func(x *mutant, l *cert.Lemma) {
		l.Left = cmp.Or(l.Left, new(cert.Totals))
		left := *oneOf(x, []*string{&l.Left.Demon, &l.Left.Angel})
		was, _ := cert.ParseAmount(*left)
		*left = *oneOf(x, []string{
			"", "0", (was / 2).String(), max(was-1, 0).String(), was.Plus(was).String(), was.Plus(x.cost()).String(),
		})
	}},
	{"alter a path of a flow", true, func(x *mutant, l *cert.Lemma) {
		p := oneOf(x, l.Region)
		path := oneOf(x, p.Paths)
		switch x.IntN(3) {
		case 0:
			path.Arcs = without(x, path.Arcs)
		case 1:
			p.Paths = without(x, p.Paths)
		default:
			p.Paths, l.Left = append(p.Paths, *path), &cert.Totals{Demon: x.cost().String()}
		}
	}},
	{"alter a refutation", true, func(x *mutant, l *cert.Lemma) {
		r := cmp.Or(l.Refutation, new(cert.Refutation))
		row, step := oneOf(x, r.Rows), oneOf(x, r.Steps)
		switch x.IntN(8) {
		case 0:
			row.Literals = without(x, row.Literals)
		case 1:
			*oneOf(x, row.Literals) *= -1
		case 2:
			row.Fact, row.Paid = row.Fact*cert.Literal(x.IntN(2)-1), 0
		case 3:
			oneOf(x, r.Facts).State, l.State = x.state(), x.state()
		case 4:
			oneOf(x, r.Facts).Formula += 2*x.IntN(2) - 1
		case 5:
			step.Sum, step.Bound = without(x, step.Sum), step.Bound+1
		case 6:
			row.Kind = *oneOf(x, []cert.RowKind{
				cert.ClauseRow, cert.SerialRow, cert.BeyondRow, cert.CutRow,
				cert.LinkRow, cert.BudgetRow, cert.CountRow, cert.ReplyRow, cert.DistanceRow, cert.OnwardRow,
			})
		default:
			r.Steps = without(x, r.Steps)
		}
	}},
	{"rename a switch", false, func(x *mutant, _ *cert.Lemma) {
		*oneOf(x, x.Switches) = cert.NameSwitch(x.model.Arena(), x.anySwitch())
	}},
	{"change a total", false, func(x *mutant, _ *cert.Lemma) {
		x.rewrite(func(f *logic.Formula) {
			p := *oneOf(x, []*logic.Player{&f.Quantifier.Demon, &f.Quantifier.Angel})
			if p.Side != logic.Unnamed && !f.Quantifier.Obstruct {
				p.HasTotal = x.IntN(4) > 0
				p.Total = min(*oneOf(x, []logic.Cost{p.Budget, p.Total / 2, 2 * p.Total, 2 * p.Budget}), logic.MaxCost)
			}
		})
	}},
	{"change a count, or now", false, func(x *mutant, _ *cert.Lemma) {
		x.rewrite(func(f *logic.Formula) {
			hasDemon := !f.Quantifier.Obstruct && f.Quantifier.Demon.Side != logic.Unnamed
			switch {
			case f.IsWeighted():
				f.Sum = logic.Cost(x.IntN(8)) * logic.Unit / 2
			case f.Op == logic.AtMost:
				f.Count = x.IntN(4)
			case f.Op == logic.Everywhere, f.Op == logic.Somewhere, f.Op == logic.Connected:
				f.Op = *oneOf(x, []logic.Op{logic.Everywhere, logic.Somewhere})
			case (f.Op == logic.Now || f.Op == logic.Next) && hasDemon:
				f.Op = *oneOf(x, []logic.Op{logic.Now, logic.Next})
			}
		})
	}},
	{"change a shared switch", false, func(x *mutant, _ *cert.Lemma) {
		x.remodel(func(p *logic.Parts) {
			e := *oneOf(x, p.Edges)
			switch x.IntN(5) {
			case 0:
				oneOf(x, p.Switches).Cost = x.cost()
			case 1:
				*oneOf(x, p.RemovalCosts), *oneOf(x, p.AddCosts) = x.cost(), x.cost()
			case 2:
				needs := oneOf(x, p.Needs)
				*needs = append(without(x, *needs), int32(x.IntN(len(p.Switches)+1)))
			case 3:
				*oneOf(x, p.Gates) = logic.Gate(x.IntN(4))
			default:
				e.ID = 1000
				if e.Link {
					p.AddLink(e)
				} else {
					p.Edges = append(p.Edges, e)
				}
			}
		})
	}},
	{"price the unlisted pairs", false, func(x *mutant, _ *cert.Lemma) {
		x.remodel(func(p *logic.Parts) { p.AbsentCost = x.cost() })
	}},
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
			e := oneOf(x, p.Edges)
			switch x.IntN(4) {
			case 0:
				e.Absent = !e.Absent
			case 1:
				e.Cost = oneOf(x, p.Edges).Cost
			case 2:
				e.To = logic.State(x.IntN(len(p.Names)))
			default:
				to := logic.State(x.IntN(len(p.Names)))
				p.Edges = append(p.Edges, logic.Edge{From: e.To, To: to, Cost: e.Cost, Absent: x.IntN(2) == 0})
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
	m := oneOf(x, mutations)
	i := x.IntN(max(1, len(x.Lemmas)))
	l := new(cert.Lemma)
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
	for i, on := range cube.All() {
		l := cert.Literal(i + 1)
		if !on {
			l = -l
		}
		literals = append(literals, l)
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
	return x.literal(oneOf(x, slices.Collect(x.model.Arena().Listed(s))).Own)
}

func (x *mutant) literal(id logic.Switch) cert.Literal {
	return cert.Literal(1 + intern(&x.Switches, cert.NameSwitch(x.model.Arena(), id)))
}

func (x *mutant) anySwitch() logic.Switch { return *oneOf(x, allSwitches(x.model)) }
func (x *mutant) pick() cert.Literal      { return x.literal(x.anySwitch()) * cert.Literal(2*x.IntN(2)-1) }
func (x *mutant) cost() logic.Cost        { return min(oneOf(x, x.model.Edges()).Cost, logic.MaxCost) }

func (x *mutant) rewrite(edit func(*logic.Formula)) {
	text := logic.Rewrite(logic.MustParse(x.Formula), edit).String()
	if _, err := logic.Parse(text); err == nil {
		x.Formula = text
	}
}

func (x *mutant) remodel(edit func(*logic.Parts)) {
	parts := x.model.Parts()
	edit(&parts)
	if m, err := logic.NewModel(parts); err == nil {
		x.model = m
	}
}
