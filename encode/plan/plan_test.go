package plan_test

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sabot/encode/plan"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/explicit"
	"sabot/logic/generate"
	"sabot/logic/verify"
)

var (
	cases     = flag.Uint64("cases", 4000, "random cases in each property test")
	firstSeed = flag.Uint64("seed", 0, "the first seed")
)

// A drafter writes formulas of the kinds that the package takes, and some that it declines.
type drafter struct {
	*rand.Rand
	model *logic.Model
	asked bool
}

func (d *drafter) oneOf(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d *drafter) number(small string) string {
	if !d.asked && d.IntN(2) == 0 {
		d.asked = true
		return "?"
	}
	return small
}

func (d *drafter) budget() string {
	var sum logic.Cost
	for range 1 + d.IntN(3) {
		if cost := d.model.Edges()[d.IntN(len(d.model.Edges()))].Cost; cost < logic.MaxCost/4 {
			sum += cost
		}
	}
	return max(sum-logic.Cost(d.IntN(2)), logic.Unit).String()
}

func (d *drafter) round(budget, path, operand string) string {
	player := d.oneOf("demon", "demon", "angel")
	return fmt.Sprintf(d.oneOf("<%s %s> %s %s", "[%s %s] %s %s", "![%s %s] %s %s"), player, budget, path, operand)
}

func (d *drafter) operand(depth int) string {
	if depth == 0 {
		return d.oneOf("", "!") + d.oneOf("p", "q", "p", "q", "removed", "@"+d.model.Name(logic.State(d.IntN(d.model.NumStates()))))
	}
	sub := func() string { return d.operand(d.IntN(depth)) }
	bound := d.oneOf("", "", "", "<=1", "<=2", "<=3")
	switch d.IntN(12) {
	case 0, 1, 2:
		return fmt.Sprintf("(%s %s %s)", d.operand(depth-1), d.oneOf("&", "&", "|", "->"), sub())
	case 3, 4:
		return d.oneOf("everywhere ", "somewhere ", "!everywhere ") + d.operand(depth-1)
	case 5:
		return fmt.Sprintf("%satmost %s %s", d.oneOf("", "!"), d.number(fmt.Sprint(d.IntN(4))), d.operand(depth-1))
	case 6:
		return d.round(d.budget(), "now", d.operand(depth-1))
	case 7:
		return fmt.Sprintf(d.oneOf("E(%s U%s %s)", "A(%s R%s %s)", "!E(%s U%s %s)"), sub(), bound, sub())
	}
	return d.oneOf("EF", "AG", "!EF", "!AG") + bound + " " + sub()
}

// draw returns a tiny model and a valid formula, or nil.
func draw(seed uint64) (*logic.Model, *logic.Formula) {
	m, _ := generate.Random(seed, generate.RandomOptions{States: 7, Changeable: 9, Features: generate.AllFeatures})
	d := drafter{Rand: rand.New(rand.NewPCG(seed, 1)), model: m}
	f, err := logic.Parse(d.round(d.number(d.budget()), d.oneOf("now", "now", "X"), d.operand(1+d.IntN(3))))
	if err != nil || m.Validate(f) != nil {
		return nil, nil
	}
	return m, f
}

func allStates(m *logic.Model) []logic.State {
	states := make([]logic.State, m.NumStates())
	for s := range states {
		states[s] = logic.State(s)
	}
	return states
}

// isSmall reports whether brute force can try every move.
func isSmall(m *logic.Model, f *logic.Formula) bool {
	switches := 0
	for x := range m.Arena().Switches() {
		if m.Arena().CutCost(x) != logic.Inf {
			switches++
		}
	}
	if m.AbsentCost() != logic.Inf && strings.Contains(f.String(), "angel") {
		switches += m.NumStates()*m.NumStates() - len(m.Edges())
	}
	return switches <= 11
}

// numbersToTry returns the numbers on both sides of an answer's threshold.
func numbersToTry(f *logic.Formula, a plan.Answer) []logic.Cost {
	switch {
	case f.Question() == nil:
		return []logic.Cost{0}
	case a.Upper == logic.Inf:
		return []logic.Cost{0, logic.MaxCost}
	}
	return []logic.Cost{0, a.Upper - 1, a.Upper}
}

// checkProofs verifies a solution's proof of each verdict that its answers imply, and passes the verdict on.
func checkProofs(t *testing.T, m *logic.Model, f *logic.Formula, states []logic.State, each func(*logic.Formula, logic.State, logic.Verdict)) bool {
	t.Helper()
	solution := plan.Solve(t.Context(), m, f, states, true)
	if solution == nil {
		return false
	}
	if unproved := plan.Solve(t.Context(), m, f, states, false); !slices.Equal(unproved.Answers, solution.Answers) {
		t.Fatalf("%v: the answers are %v with proofs, and %v without", f, solution.Answers, unproved.Answers)
	}
	for i, a := range solution.Answers {
		if a.Verdict == logic.Unknown || a.Lower != a.Upper {
			t.Fatalf("%v at %d: no exact answer: %+v", f, states[i], a)
		}
		for _, number := range numbersToTry(f, a) {
			verdict := a.Verdict
			if f.Question() != nil && number >= a.Upper {
				verdict = logic.Holds + logic.Fails - verdict
			}
			each(logic.WithBudget(f, number), states[i], verdict)
			if number == 0 && f.Question() != nil && !f.Question().CountAsked {
				continue
			}
			proof := solution.Proof(number, states[i:i+1])
			if proof == nil || proof.Claims[0].Holds != (verdict == logic.Holds) {
				t.Fatalf("%v at %d with %v: the proof is %+v, want one of %v", f, states[i], number, proof, verdict)
			}
			if err := verify.Certificate(t.Context(), m, cert.New(m, proof)); err != nil {
				t.Fatalf("%v at %d with %v: %v", f, states[i], number, err)
			}
		}
	}
	return true
}

// Beyond brute force, the verifier is the second opinion: it accepts proofs on both sides only of the true threshold.
func TestLargerAnswersAreProved(t *testing.T) {
	formulas := map[string][]string{
		"cut":      {"<demon ?> X everywhere (owned -> AG !da)", "<demon ?> now atmost 8 (user & EF da)"},
		"hops":     {"<demon 3> now atmost ? (user & EF<=6 da)"},
		"patch":    {"<demon 5> now atmost ? (user & EF da)", "[demon 4] now atmost ? (user & AG !da)"},
		"exploits": {"<demon 9> now atmost ? EF goal"},
		"ducts": {"<demon ?> now (AG !@s3 & EF @s20)", "[demon ?] now everywhere EF @s0", "[demon 20] now atmost ? !EF @s0",
			"<demon ?> X AG<=3 !@s25", "<demon ?> now everywhere ((@s1 -> AG !(@s2 | @s9)) & (@s2 -> AG !@s9))"},
		"build": {"<angel ?> now [demon 2] now EF @s20", "<angel ?> now [demon 1] now atmost 2 !EF @s0", "<angel ?> now everywhere EF<=3 @s0",
			"<angel 20> now atmost ? !EF<=2 @s0", "<angel ?> now everywhere E(!(@s1 | @s2 | @s3) U (@s0 | @s1 | @s2 | @s3 | @s9))"},
	}
	sizes := map[string]int{"exploits": 60, "ducts": 30, "build": 40}
	for _, family := range generate.Plans() {
		for seed := *firstSeed; seed < *firstSeed+*cases/1000; seed++ {
			m, f := game(t, family, cmp.Or(sizes[family.Name], 400), seed)
			for _, text := range append(formulas[family.Name], f.String()) {
				t.Run(fmt.Sprint(family.Name, seed, text), func(t *testing.T) {
					if !checkProofs(t, m, parse(t, text), []logic.State{m.Initial()}, func(*logic.Formula, logic.State, logic.Verdict) {}) {
						t.Error("it was declined")
					}
				})
			}
		}
	}
}

func game(t *testing.T, family generate.Family, size int, seed uint64) (*logic.Model, *logic.Formula) {
	t.Helper()
	g, err := family.Game(size, seed)
	if err != nil {
		t.Fatal(err)
	}
	return g.Model, g.Formula
}

// Without proofs, each state builds on those before it.
func TestAllStatesAgreeWithEachAlone(t *testing.T) {
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 3))
		var parts logic.Parts
		for s := range logic.State(200) {
			parts.Names, parts.Edges = append(parts.Names, fmt.Sprint("s", s)), append(parts.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
			parts.RemovalCosts = append(parts.RemovalCosts, logic.Cost(int(seed%2)*(4+rng.IntN(9)))*logic.Unit)
			for range 2 + rng.IntN(3) {
				if to := (s + 190 + logic.State(rng.IntN(20))) % 200; to != s {
					parts.Edges = append(parts.Edges, logic.Edge{From: s, To: to, Cost: logic.Cost(1+rng.IntN(4)) * logic.Unit})
				}
			}
		}
		m, err := logic.NewModel(parts)
		if err != nil {
			t.Fatal(err)
		}
		f := parse(t, [...]string{"[demon ?] now EF @s0", "[demon 4] now EF @s0", "[demon ?] X EF (@s0 | @s90)"}[seed%3])
		for s, together := range plan.Solve(t.Context(), m, f, allStates(m), false).Answers {
			if alone := plan.Solve(t.Context(), m, f, []logic.State{logic.State(s)}, false).Answers[0]; together != alone {
				t.Fatalf("seed %d, state %d: %+v among all, and %+v alone", seed, s, together, alone)
			}
		}
	}
}

// The cheapest links that join all sites are a minimum spanning tree, which Prim's algorithm finds.
func TestJoiningAllSitesCostsASpanningTree(t *testing.T) {
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 2))
		n, parts := 5+rng.IntN(40), logic.Parts{Undirected: true, AbsentCost: logic.Inf}
		for s := range logic.State(n) {
			parts.Names, parts.Edges = append(parts.Names, fmt.Sprint("s", s)), append(parts.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
			for _, to := range rng.Perm(int(s))[:min(s, 3)] {
				parts.AddLink(logic.Edge{From: s, To: logic.State(to), Cost: logic.Cost(1+rng.IntN(20)) * logic.Unit, Absent: true})
			}
		}
		m, err := logic.NewModel(parts)
		if err != nil {
			t.Fatal(err)
		}
		var tree logic.Cost
		for joined := (map[logic.State]bool{0: true}); len(joined) < n; {
			next := logic.Edge{Cost: logic.Inf}
			for _, e := range m.Edges() {
				if joined[e.From] && !joined[e.To] && e.Cost < next.Cost {
					next = e
				}
			}
			joined[next.To], tree = true, tree+next.Cost
		}
		checkProofs(t, m, parse(t, "<angel ?> now everywhere EF @s0"), []logic.State{0}, func(f *logic.Formula, _ logic.State, v logic.Verdict) {
			if want := logic.VerdictOf(f.Quantifier.Angel.Budget >= tree); v != want {
				t.Errorf("seed %d: %v is %v, want %v", seed, f, v, want)
			}
		})
	}
}

func parse(t *testing.T, text string) *logic.Formula {
	t.Helper()
	f, err := logic.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// A countdown is a context that is done once it has been asked so often.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestSearchThatIsCutShortBracketsTheAnswerAndProvesItsPlan(t *testing.T) {
	plans := 0
	for _, family := range generate.Plans() {
		size := map[string]int{"exploits": 300, "ducts": 50, "build": 1000}[family.Name]
		m, f := game(t, family, cmp.Or(size, 1500), 1)
		states := []logic.State{m.Initial()}
		exact := plan.Solve(t.Context(), m, f, states, false).Answers[0]
		threshold := exact.Upper
		if threshold == logic.Inf && f.Question().CountAsked {
			threshold = 0
		}
		for looks := 0; ; looks += 1 + looks/2 {
			solution := plan.Solve(&countdown{t.Context(), looks}, m, f, states, true)
			a := solution.Answers[0]
			if a == exact {
				break
			}
			if a.Lower > threshold || a.Upper < threshold || a.Verdict != logic.Unknown && a.Verdict != exact.Verdict {
				t.Fatalf("%s after %d looks: %+v, but the answer is %+v", family.Name, looks, a, exact)
			}
			if number, planned := solution.Planned(states[0]); planned {
				plans++
				if err := verify.Certificate(t.Context(), m, cert.New(m, solution.Proof(number, states))); err != nil {
					t.Fatalf("%s after %d looks: %v", family.Name, looks, err)
				}
			}
		}
	}
	if plans < 5 {
		t.Errorf("only %d searches were cut short with a plan", plans)
	}
}

// The nested demon wins by two states, of which one is lost in any case.
func TestReplyThatRestsOnAConstantStateIsProved(t *testing.T) {
	m, err := logic.NewModel(logic.Parts{Names: []string{"hub", "a", "b"}, Edges: []logic.Edge{
		{From: 0, To: 0, Cost: logic.Inf}, {From: 1, To: 0, Cost: logic.Unit}, {From: 2, To: 2, Cost: logic.Inf},
		{From: 1, To: 0, Cost: 2 * logic.Unit, Absent: true},
	}})
	if err != nil {
		t.Fatal(err)
	}
	checkProofs(t, m, parse(t, "<angel ?> now [demon 1] now atmost 1 !EF @hub"), []logic.State{0}, func(f *logic.Formula, _ logic.State, v logic.Verdict) {
		if want := logic.VerdictOf(f.Quantifier.Angel.Budget >= 2*logic.Unit); v != want {
			t.Errorf("%v is %v, want %v", f, v, want)
		}
	})
}

func TestAnswersMatchBruteForceAndAreProved(t *testing.T) {
	taken, compared := uint64(0), uint64(0)
	for seed := *firstSeed; seed < *firstSeed+*cases; seed++ {
		m, f := draw(seed)
		if m == nil {
			continue
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			brute, known := explicit.New(m), map[string][]logic.Outcome{}
			compare := func(f *logic.Formula, s logic.State, verdict logic.Verdict) {
				if !isSmall(m, f) {
					return
				}
				if known[f.String()] == nil {
					known[f.String()], _ = brute.Check(t.Context(), f, allStates(m))
					compared++
				}
				if want := known[f.String()][s].Verdict; verdict != want {
					t.Fatalf("%v at %d is %v, want %v", f, s, verdict, want)
				}
			}
			if checkProofs(t, m, f, allStates(m), compare) {
				taken++
			}
		})
	}
	if taken < *cases/3 || compared < *cases/4 {
		t.Errorf("of %d cases only %d were taken, and %d verdicts compared", *cases, taken, compared)
	}
}
