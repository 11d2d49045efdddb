package solver

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"sabot/qbf"
	"sabot/qbf/format"
	"sabot/qbf/verify"
)

var cases = flag.Uint64("cases", 900, "how many random formulas each test tries")

// truth evaluates f on its truth table, with some variables fixed.
func truth(f *qbf.Formula, fixed []qbf.Lit) bool {
	value := make([]bool, f.Circuit.Len())
	holds := func(l qbf.Lit) bool { return value[l.Var()] != l.Negated() }
	var play func(block, i int) bool
	play = func(block, i int) bool {
		if block == len(f.Prefix) {
			for v := range qbf.Var(len(value)) {
				if f.Circuit.IsGate(v) {
					value[v] = !slices.ContainsFunc(f.Circuit.Args(v), func(l qbf.Lit) bool { return !holds(l) })
				}
			}
			return holds(f.Output)
		}
		b := f.Prefix[block]
		if i == len(b.Vars) {
			return play(block+1, 0)
		}
		wanted := b.Quantifier == qbf.Exists
		for _, choice := range []bool{false, true} {
			value[b.Vars[i]] = choice
			if !slices.Contains(fixed, b.Vars[i].Lit().NotIf(choice)) && play(block, i+1) == wanted {
				return wanted
			}
		}
		return !wanted
	}
	return play(0, 0)
}

// check compares a result, with its assignment, to the truth table.
func check(t testing.TB, name string, seed uint64, f *qbf.Formula, got Result) {
	t.Helper()
	want := truth(f, nil)
	if got.Verdict == Unknown || (got.Verdict == True) != want {
		t.Fatalf("%s, seed %d: %v, want %v", name, seed, got.Verdict, want)
	}
	size := 0
	if len(f.Prefix) > 0 && want == (f.Prefix[0].Quantifier == qbf.Exists) {
		size = len(f.Prefix[0].Vars)
	}
	if len(got.Assignment) != size || truth(f, got.Assignment) != want {
		t.Fatalf("%s, seed %d: the assignment %v does not win", name, seed, got.Assignment)
	}
	if (got.Strategy != nil) != options(seed).Strategy {
		t.Fatalf("%s, seed %d: the strategy is %v", name, seed, got.Strategy)
	}
	if got.Strategy != nil {
		checkStrategy(t, name, seed, f, got)
	}
}

// options ask for a strategy on most seeds. The period has no factor in common with the others that seeds are split by.
func options(seed uint64) Options { return Options{Jobs: 1, Strategy: seed%7 > 1} }

// checkStrategy passes a strategy through a file, and has the verifier prove each of its lemmas, and that it wins.
func checkStrategy(t testing.TB, name string, seed uint64, f *qbf.Formula, got Result) {
	t.Helper()
	var file bytes.Buffer
	if err := format.WriteStrategy(&file, f, got.Strategy, format.Dialect(seed/7%3)); err != nil {
		t.Fatal(err)
	}
	s, err := format.ReadStrategy(&file, "strategy", f)
	if err != nil {
		t.Fatalf("%s, seed %d: %v", name, seed, err)
	}
	proved, err := verify.Lemmas(t.Context(), f, s)
	if err != nil || proved < len(s.Lemmas) || (s.Winner == qbf.Exists) != (got.Verdict == True) {
		t.Fatalf("%s, seed %d: a strategy for %v by %s, with %d of %d lemmas proved: %v", name, seed, s.Winner, got.Method, proved, len(s.Lemmas), err)
	}
}

func randomPrefix(rng *rand.Rand, vars int) qbf.Prefix {
	var prefix qbf.Prefix
	q := qbf.Quantifier(rng.IntN(2))
	for _, v := range rng.Perm(vars) {
		prefix.Bind(q, qbf.Var(v+1))
		if rng.IntN(5) < 1+int(q)*2 {
			q = q.Dual()
		}
	}
	return prefix
}

func randomCircuit(seed uint64) *qbf.Formula {
	rng, c := rand.New(rand.NewPCG(seed, 2)), new(qbf.Circuit)
	lits := make([]qbf.Lit, 1+rng.IntN(10))
	for i := range lits {
		lits[i] = c.Input()
	}
	prefix := randomPrefix(rng, len(lits))
	pick := func() qbf.Lit { return lits[rng.IntN(len(lits))].NotIf(rng.IntN(2) == 0) }
	for range rng.IntN(25) {
		a, b, d := pick(), pick(), pick()
		lits = append(lits, [...]qbf.Lit{c.And(a, b), c.And(a, b, d), c.Xor(a, b), c.Ite(a, b, d)}[rng.IntN(4)])
	}
	output := pick()
	for range rng.IntN(8) {
		output = c.And(output, c.Or(pick(), pick(), pick())).NotIf(rng.IntN(3) == 0)
	}
	return &qbf.Formula{Circuit: c, Prefix: prefix, Output: output}
}

func TestCircuitsAgainstTruthTables(t *testing.T) {
	for seed := range max(*cases, 3000) {
		f := randomCircuit(seed)
		check(t, "Solve", seed, f, Solve(t.Context(), f, Options{Jobs: int(seed % 3), Strategy: options(seed).Strategy}))
	}
}

func TestCNFsAgainstTruthTables(t *testing.T) {
	for seed := range max(*cases, 3000) {
		f := randomCNF(seed)
		check(t, "SolveCNF", seed, f.Formula(), SolveCNF(t.Context(), f, Options{Jobs: int(seed % 3), Strategy: options(seed).Strategy}))
	}
}

// randomCNF mixes plain clauses with those of gates, whole and one-sided, and of equivalences.
func randomCNF(seed uint64) *qbf.CNF {
	rng := rand.New(rand.NewPCG(seed, 3))
	f := &qbf.CNF{NumVars: 1 + rng.IntN(12)}
	f.Prefix = randomPrefix(rng, f.NumVars)
	pick := func() qbf.Lit { return qbf.Var(1 + rng.IntN(f.NumVars)).Lit().NotIf(rng.IntN(2) == 0) }
	inner := func() qbf.Lit {
		b := f.Prefix[max(rng.IntN(len(f.Prefix)), rng.IntN(len(f.Prefix)))]
		if b.Quantifier == qbf.Forall && len(f.Prefix) > 1 {
			b = f.Prefix[len(f.Prefix)-1-int(f.Prefix[len(f.Prefix)-1].Quantifier)]
		}
		return b.Vars[rng.IntN(len(b.Vars))].Lit().NotIf(rng.IntN(2) == 0)
	}
	for range rng.IntN(2 * f.NumVars) {
		switch x, a, b := inner(), pick(), pick(); rng.IntN(16) {
		case 0:
			f.Add(x, a.Not(), b.Not())
			fallthrough
		case 1:
			f.Add(x.Not(), a)
			f.Add(x.Not(), b)
		case 2:
			for row := range 4 {
				f.Add(a.NotIf(row&1 == 1), b.NotIf(row&2 == 2), x.NotIf(row == 1 || row == 2))
			}
		case 3:
			f.Add(x, a.Not())
			f.Add(x.Not(), a)
		default:
			f.Add([]qbf.Lit{x, a, inner(), b, pick()}[:2+rng.IntN(4)]...)
		}
	}
	return f
}
