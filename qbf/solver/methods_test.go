package solver

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sabot/internal/work"
	"sabot/qbf"
	"sabot/qbf/generate"
)

// On formulas that a truth table can check, the portfolio's first method always wins. So each is also run on its own.

// alone runs one method, and reads its answer against a prefix.
func alone(t *testing.T, seed uint64, prefix qbf.Prefix, m method) Result {
	return race(work.New(t.Context()), options(seed), m).result(prefix)
}

// randomGame is encoded as board games are: moves, a universal choice of a cell, and then that cell's history. Some
// moves come with a flag that says whether they were legal.
func randomGame(seed uint64) *qbf.Formula {
	rng, f := rand.New(rand.NewPCG(seed, 4)), &qbf.Formula{Circuit: new(qbf.Circuit)}
	c := f.Circuit
	var known []qbf.Lit
	choose := func(q qbf.Quantifier) qbf.Lit {
		l := c.Input()
		f.Prefix.Bind(q, l.Var())
		return l
	}
	pick := func() qbf.Lit { return known[rng.IntN(len(known))].NotIf(rng.IntN(2) == 0) }
	fact := func() qbf.Lit {
		a, b, d := pick(), pick(), pick()
		return [...]qbf.Lit{c.And(a, b), c.Or(a, b), c.Xor(a, b), c.Ite(a, b, d)}[rng.IntN(4)]
	}
	var rules []qbf.Lit
	tie := func(x qbf.Lit) {
		switch value := fact(); rng.IntN(8) {
		case 0:
			rules = append(rules, c.Or(x.Not(), value))
		case 1:
			rules = append(rules, c.Or(pick(), c.Xor(x, value).Not()))
		default:
			rules = append(rules, c.Xor(x, value).Not())
		}
		known = append(known, x)
	}
	q := qbf.Quantifier(rng.IntN(2))
	for round := range 2 + rng.IntN(2) {
		if round > 0 && q == qbf.Exists && rng.IntN(2) == 0 {
			tie(choose(q))
		}
		for range 1 + rng.IntN(2) {
			known = append(known, choose(q))
		}
		q = q.Dual()
	}
	known = append(known, choose(qbf.Forall))
	for range 1 + rng.IntN(3) {
		tie(choose(qbf.Exists))
	}
	for range 1 + rng.IntN(3) {
		rules = append(rules, c.Or(known[len(known)-1-rng.IntN(3)].NotIf(rng.IntN(2) == 0), fact(), pick()))
	}
	f.Output = c.And(rules...)
	if rng.IntN(4) == 0 {
		f.Output = c.Ite(known[0], f.Output, fact())
	}
	return f
}

func eachCircuit(do func(seed uint64, f *qbf.Formula)) {
	for seed := range *cases {
		do(seed, randomCircuit(seed))
		do(seed, randomGame(seed))
		do(seed, randomCNF(seed).Formula())
	}
}

var circuitMethods = map[string]func(*turn, *problem) answer{
	"abstraction": abstract, "expansion": expand, "search": searchCircuit, "walks": abstractWithWalks,
	"diagrams": playDiagrams,
}

func TestEachMethodAgainstTruthTables(t *testing.T) {
	eachCircuit(func(seed uint64, f *qbf.Formula) {
		for name, engine := range circuitMethods {
			check(t, name, seed, f, alone(t, seed, f.Prefix, on(engine, newProblem(f))))
		}
	})
}

// A rewriting must keep the truth value, and turn a strategy for its result into one for the formula.
func TestEachRewritingAgainstTruthTables(t *testing.T) {
	for name, rewrite := range map[string]func(*turn, *problem) *problem{
		"simplify": simplify, "sweep": sweep, "prune": prune, "define": define, "flags": defineFlags, "ground": ground,
		"unfold": func(t *turn, f *problem) *problem {
			if f = compact(f); len(f.Prefix) < 2 {
				return nil
			}
			return unfold(t, f, maxGround)
		},
	} {
		smaller := 0
		eachCircuit(func(seed uint64, f *qbf.Formula) {
			check(t, name, seed, f, alone(t, seed, f.Prefix, func(t *turn) answer {
				g, before := rewrite(t, compact(newProblem(f))), compact(newProblem(f))
				if g == nil {
					return abstract(t, before)
				}
				if g.Circuit.Len() < before.Circuit.Len() {
					smaller++
				}
				return abstract(t, g)
			}))
		})
		if smaller < int(*cases)/20 {
			t.Errorf("%s shrank only %d formulas", name, smaller)
		}
	}
}

// searchWith decides a CNF by search, after the steps.
func searchWith(steps []step, f *qbf.CNF) method {
	return func(t *turn) answer {
		small := preprocess(t, newClausal(f), steps)
		if len(small.Prefix) == 0 {
			return abstract(t, small.circuit())
		}
		return searchCNF(t, small)
	}
}

// gatesWith decides a CNF as the circuit that it encodes after the steps.
func gatesWith(steps []step, f *qbf.CNF) method {
	return func(t *turn) answer {
		return abstract(t, recoverGates(t, preprocess(t, newClausal(f), steps)))
	}
}

func TestEachPreprocessingStepOnAndOff(t *testing.T) {
	all := allSteps()
	for seed := range 4 * *cases {
		var steps []step
		subset := seed % (1 << len(all))
		for i, step := range all {
			if subset>>i&1 == 1 {
				steps = append(steps, step)
			}
		}
		f := randomCNF(seed)
		check(t, fmt.Sprintf("search after steps %b", subset), seed, f.Formula(), alone(t, seed, f.Prefix, searchWith(steps, f)))
		check(t, fmt.Sprintf("gates after steps %b", subset), seed, f.Formula(), alone(t, seed, f.Prefix, gatesWith(steps, f)))
	}
}

// These formulas are past truth tables, and long enough for restarts and for the portfolio's later methods.
func TestMethodsAgreeOnLargerFormulas(t *testing.T) {
	verdicts := map[Verdict]int{}
	for seed := range *cases / 30 {
		shape, err := generate.Alternating(28, 2+int(seed%4))
		if err != nil {
			t.Fatal(err)
		}
		f, err := generate.Random(shape, 35+int(seed%7)*15, seed)
		if err != nil {
			t.Fatal(err)
		}
		want := alone(t, seed, f.Prefix, searchWith(nil, f)).Verdict
		verdicts[want]++
		methods := map[string]method{"portfolio": on(decideCNF, newClausal(f)), "gates": on(decideGates, newClausal(f)), "steps": searchWith(allSteps(), f)}
		for name, engine := range circuitMethods {
			methods[name] = on(engine, newProblem(f.Formula()))
		}
		delete(methods, "diagrams") // those of random clauses are huge
		for name, m := range methods {
			got := alone(t, seed, f.Prefix, m)
			if got.Verdict != want {
				t.Errorf("seed %d: %s says %v, and search on clauses %v", seed, name, got.Verdict, want)
			}
			if options(seed).Strategy {
				checkStrategy(t, name, seed, f.Formula(), got)
			}
		}
	}
	if verdicts[True] == 0 || verdicts[False] == 0 || verdicts[Unknown] > 0 {
		t.Errorf("the verdicts are %v", verdicts)
	}
}

// Search needs a lemma for each value of the first block here, more than it keeps.
func TestSearchThatForgets(t *testing.T) {
	for _, f := range []*qbf.CNF{generate.Equality(14), generate.Parity(15)} {
		if got := alone(t, 0, f.Prefix, searchWith(nil, f)).Verdict; got != False {
			t.Errorf("a false formula of %d variables is %v", f.NumVars, got)
		}
		g := f.Formula()
		g.Prefix, g.Output = slices.Clone(g.Prefix), g.Output.Not()
		for i := range g.Prefix {
			g.Prefix[i].Quantifier = g.Prefix[i].Quantifier.Dual()
		}
		if got := Solve(t.Context(), g, Options{Jobs: 2}).Verdict; got != True {
			t.Errorf("its negation is %v", got)
		}
	}
}
