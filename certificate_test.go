package sabot_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sabot"
	"sabot/encode/reduce"
	"sabot/internal/reference"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/generate"
	"sabot/logic/modelio"
	qbfs "sabot/qbf/generate"
)

var (
	proofCases  = flag.Int("proofs", 400, "tiny games whose certificates are mutated, and whose strategies are opposed")
	mutantsEach = flag.Int("mutants", 12, "mutants of each such certificate")
	firstProof  = flag.Uint64("first-proof", 0, "the seed of the first such game")
)

// seeds visits a part of the seeds of the tiny games.
func seeds(divisor int) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for i := range uint64(*proofCases / divisor) {
			if !yield(*firstProof + i) {
				return
			}
		}
	}
}

// tinyGame draws a game that the explicit engine can decide. Between them, the games use every rule.
func tinyGame(t testing.TB, seed uint64) (*logic.Model, *logic.Formula) {
	t.Helper()
	if seed%2 == 1 {
		return gameWithSwitches(seed / 2)
	}
	seed /= 2
	n := seed / 20
	switch seed % 20 {
	case 0: // twins
		shape, _ := qbfs.Alternating(3, 3)
		cnf, _ := qbfs.Random(shape, 1+int(n%4), n)
		m, f, err := reduce.Game(cnf.Formula(), reduce.Logic(n%2))
		if err != nil {
			t.Fatal(err)
		}
		return m, f
	case 1: // counting
		game, err := generate.Families()[n%2].Game(2+int(n/2%2), 0)
		if err != nil {
			t.Fatal(err)
		}
		formulas := []string{"<demon 1> F p", "<demon 1> X <demon 1> F p", "<demon 1> F<=5 p", "<demon 1> F (p & EX p)"}
		return game.Model, logic.MustParse(formulas[n/4%4])
	case 9: // twins that lead to different states
		text := fmt.Sprintf(`digraph { initial=s; atoms=p; s -> {a b c d}; {a b} -> s; c -> t; d -> %c
			t -> {s t}; t -> a [absent=true]; %c [atoms=p] }`, "st"[n%2], "stab"[n/2%4])
		m, err := modelio.Read(strings.NewReader(text), modelio.DOT, modelio.Options{})
		if err != nil {
			t.Fatal(err)
		}
		operands := []string{"EX p", "AX AX !p", "(p | EX EX p)", "<demon 1> X EX p", "[angel 1] X (EX p <-> EX EX p)"}
		return m, logic.MustParse("<demon 1> X " + operands[n%5])
	case 10: // interchangeable edges
		return gameWithManyTargets(t, n)
	case 2, 3, 4, 5, 6, 7, 8: // regions
		players := generate.SUL - generate.Logic(seed%20/7*2)
		m, f := generate.Random(seed, generate.RandomOptions{States: 6, Changeable: 8, Depth: 1, Logic: players})
		paths := []string{"F p", "G p", "(q U p)", "G (!p & EF q)", "F<=3 p", "(q R p)", "F p"}
		if f.Op.IsPath() {
			f = logic.MustParse(f.Quantifier.String() + " " + paths[n%7])
		}
		return m, f
	}
	return generate.Random(seed, generate.RandomOptions{})
}

// gameWithManyTargets draws a game in which a few states have several edges to violations, most of the same cost.
func gameWithManyTargets(t testing.TB, seed uint64) (*logic.Model, *logic.Formula) {
	t.Helper()
	r := rand.New(rand.NewPCG(seed, 1))
	text := `digraph { initial=s; node [atoms=p]; v; w; x; y; z; node [atoms=""]; q [atoms=q]
		edge [cost=inf]; s -> a; a -> a; b -> b; c -> c; edge [cost=1]; a -> {b c}; b -> {c q}; c -> q [absent=true]
		`
	for _, hub := range "abc" {
		for _, target := range r.Perm(5)[:r.IntN(4)+int(hub-'a')] {
			attributes := []string{"", "", "", "", "", "", "cost=2", "absent=true", "needs=duct", "directed=false"}
			text += fmt.Sprintf("%c -> %c [%s]\n", hub, 'v'+target, attributes[r.IntN(len(attributes))])
		}
	}
	m, err := modelio.Read(strings.NewReader(text+"}"), modelio.DOT, modelio.Options{})
	if err != nil {
		t.Fatal(err)
	}
	formulas := []string{
		"<demon 1> G !p", "<demon 1> G<=4 !p", "[demon 1] F p", "<demon 1> (q R !p)", "<demon 1> (!p W q)",
		"<demon 1> X <demon 1> G !p", "<angel 1> X [demon 1] F p", "<demon 2> G !p",
	}
	return m, logic.MustParse(formulas[r.IntN(len(formulas))])
}

// gameWithSwitches draws from all that goes beyond the paper.
func gameWithSwitches(seed uint64) (*logic.Model, *logic.Formula) {
	options := generate.RandomOptions{Features: generate.AllFeatures}
	var paths []string
	switch seed % 8 {
	case 0, 1: // regions
		options = generate.RandomOptions{States: 6, Depth: 1, Features: generate.ModelFeatures | generate.Totals}
		options.Logic = generate.SUL - generate.Logic(seed%2*2)
		paths = []string{"F p", "G p", "(q U p)", "G (!p & EF q)", "F<=3 p", "(q R p)", "G EF p"}
	case 2: // undoing, and totals
		options = generate.RandomOptions{States: 4, Depth: 1, Features: generate.Links | generate.AddCosts}
		options.Logic = generate.SUL
		m, f := generate.Random(seed, options)
		budget := max(f.Quantifier.Demon.Budget, f.Quantifier.Angel.Budget)
		texts := []string{
			"<angel %v vs demon %[1]v> G EF p", "<demon %v vs angel %[1]v> G (p | AX AX q)",
			"<demon %v total %[1]v> G !p", "<angel %v vs demon %[1]v> (q R EF p)",
		}
		other := logic.MustParse(fmt.Sprintf(texts[seed/8%4], budget))
		if m.Validate(other) == nil {
			return m, other
		}
		return m, f
	case 3: // one round
		options = generate.RandomOptions{Depth: 1, Features: generate.ModelFeatures}
		options.Logic = generate.SDL + generate.Logic(seed/8%2)
		paths = []string{
			"now AG !p", "X AG !p", "now everywhere EF p", "now atmost 1 EF p", "now [demon 1] now EF p",
			"now (AG !p & EF q)", "now EG p",
		}
	}
	m, f := generate.Random(seed, options)
	if paths != nil && f.Op.IsPath() && !f.Quantifier.Obstruct {
		f = logic.MustParse(f.Quantifier.String() + " " + paths[seed/16%7])
	}
	return m, f
}

// withExtremeCosts scales a game so that its dearest cost or budget is the largest there is, or its cheapest the least.
func withExtremeCosts(t *testing.T, m *logic.Model, f *logic.Formula, large bool) (*logic.Model, *logic.Formula) {
	parts := m.Parts()
	costs := []*logic.Cost{&parts.AbsentCost}
	for i := range parts.Edges {
		costs = append(costs, &parts.Edges[i].Cost)
	}
	for i := range parts.Switches {
		costs = append(costs, &parts.Switches[i].Cost)
	}
	for _, table := range [][]logic.Cost{parts.AddCosts, parts.RemovalCosts} {
		for i := range table {
			costs = append(costs, &table[i])
		}
	}
	costs = slices.DeleteFunc(costs, func(c *logic.Cost) bool { return *c == 0 || *c == logic.Inf })
	least, most := logic.MaxCost, logic.Cost(1)
	for _, c := range costs {
		least, most = min(least, *c), max(most, *c)
	}
	scale := func(c *logic.Cost) {
		if large {
			*c = min(*c, most) * (logic.MaxCost / most)
		} else {
			*c /= least
		}
	}
	for _, c := range costs {
		scale(c)
	}
	m, err := logic.NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	return m, logic.Rewrite(f, func(g *logic.Formula) {
		q := &g.Quantifier
		for _, c := range []*logic.Cost{&q.Demon.Budget, &q.Demon.Total, &q.Angel.Budget, &q.Angel.Total} {
			scale(c)
		}
	})
}

func certified(t *testing.T, m *logic.Model, f *logic.Formula, allStates bool) sabot.Result {
	t.Helper()
	return check(t, m, f, sabot.Options{Certify: true, AllStates: allStates, Jobs: 1})
}

// reread returns a copy of a certificate that has been through its file format.
func reread(t testing.TB, c *cert.Certificate) *cert.Certificate {
	t.Helper()
	var text strings.Builder
	if err := c.Write(&text); err != nil {
		t.Fatal(err)
	}
	c, err := cert.Parse(text.String())
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// features names the rules and devices that a certificate uses.
func features(c *cert.Certificate) (names []string) {
	for _, p := range c.Proofs {
		if p.Targets != nil {
			names = append(names, "targets")
		}
		for _, x := range p.Switches {
			if x.Kind != cert.EdgeKind {
				names = append(names, string(x.Kind)+" switch")
			}
			if x.Parallel > 0 {
				names = append(names, "parallel edge")
			}
		}
		for _, l := range p.Lemmas {
			names = append(names, kindOfLemma(p, l))
			if l.Left != nil {
				names = append(names, "total")
			}
		}
	}
	return names
}

func kindOfLemma(p *cert.Proof, l cert.Lemma) string {
	leadsToTwin := func(r cert.Reply) bool {
		return p.Lemmas[r.Premise].Region == nil && p.Lemmas[r.Premise].State != r.To
	}
	switch {
	case l.Counting != nil:
		return "counting"
	case slices.ContainsFunc(l.Replies, func(r cert.Reply) bool { return r.Share != "" }):
		return "flow"
	case slices.ContainsFunc(l.Replies, leadsToTwin):
		return "twin"
	case l.Rule == cert.Round:
		return fmt.Sprint("round won: ", l.Wins)
	case l.Rule == cert.Trap && l.Level != nil:
		return "timed trap"
	case l.Rule == cert.Escape && *l.Level == cert.Eventually:
		return "mended escape"
	}
	return string(l.Rule)
}

func requireEveryFeature(t *testing.T, seen map[string]int) {
	t.Helper()
	t.Log(seen)
	for _, name := range []string{
		"undo", "connected", "cutting-planes", "total", "name switch", "state switch", "loop switch", "parallel edge",
		"operands", "round won: true", "round won: false", "counting", "twin", "flow", "targets", "instance",
		"invariant", "attractor", "trap", "timed trap", "escape", "mended escape", "pursuit",
	} {
		if seen[name] == 0 {
			t.Errorf("no certificate has a %s", name)
		}
	}
}

func makesClaim(c *cert.Certificate, claim cert.Claim) bool {
	return slices.ContainsFunc(c.Proofs, func(p *cert.Proof) bool { return slices.Contains(p.Claims, claim) })
}

func TestConformanceCasesAreCertified(t *testing.T) {
	for _, c := range slices.Concat(reference.Conformance(t), reference.Switches(t), reference.Answers(t)) {
		certificate := reread(t, certified(t, c.Model, c.Formula, true).Certificate)
		if err := sabot.Verify(t.Context(), c.Model, certificate); err != nil {
			t.Fatalf("%s: %v", c.Name, err)
		}
		for s, want := range c.Want {
			claim := cert.Claim{State: c.Model.Name(logic.State(s)), Holds: want == logic.Holds}
			if !makesClaim(certificate, claim) {
				t.Fatalf("%s: %v is not claimed", c.Name, claim)
			}
		}
	}
}

func TestGamesAreCertifiedAndPlayed(t *testing.T) {
	for _, g := range reference.Games(t, strings.Split(*tiers, ",")...) {
		m, f := g.Load(t)
		result := certified(t, m, f, false)
		if err := sabot.Verify(t.Context(), m, reread(t, result.Certificate)); err != nil {
			t.Errorf("%s: %v", g.Name, err)
		}
		s, err := result.Strategy()
		if err == nil {
			_, err = s.Line(t.Context())
		}
		if err != nil {
			t.Errorf("%s: %v", g.Name, err)
		}
	}
}

func TestExtremeCostsAreCertified(t *testing.T) {
	for seed := range seeds(1) {
		m, f := tinyGame(t, seed)
		m, f = withExtremeCosts(t, m, f, seed/2%4 > 0)
		c := reread(t, certified(t, m, f, true).Certificate)
		err := sabot.Verify(t.Context(), m, c)
		for _, p := range c.Proofs {
			err = errors.Join(err, newOracle(m, p).checkClaims(t.Context()))
		}
		if err != nil {
			t.Fatalf("seed %d, %v: %v", seed, f, err)
		}
	}
}

// withQuestion puts a "?" for a count, a total or a budget of the outermost path, or returns nil.
func withQuestion(f *logic.Formula, seed uint64) *logic.Formula {
	f = new(*f)
	player := &f.Quantifier.Demon
	if player.Side == logic.Unnamed || seed%3 == 0 && f.Quantifier.Angel.Side != logic.Unnamed {
		player = &f.Quantifier.Angel
	}
	switch {
	case f.Left != nil && f.Left.Op == logic.AtMost && f.Op.IsPath():
		f.Left = new(*f.Left)
		f.Left.CountAsked, f.Left.Count = true, 0
	case player.Side == logic.Unnamed:
		return nil
	case player.HasTotal:
		player.TotalAsked, player.Total = true, 0
	default:
		player.Asked, player.Budget = true, 0
	}
	return f
}

func TestThresholdsAreCertifiedOnBothSides(t *testing.T) {
	for seed := range seeds(2) {
		options := generate.RandomOptions{Depth: 2, Features: generate.AllFeatures * generate.Features(seed%2)}
		m, f := generate.Random(seed, options)
		if seed%5 < 2 {
			m, f = withExtremeCosts(t, m, f, seed%5 == 0)
		}
		f = withQuestion(f, seed)
		if f == nil || m.Validate(f) != nil {
			continue
		}
		result := certified(t, m, f, true)
		if err := sabot.Verify(t.Context(), m, reread(t, result.Certificate)); err != nil {
			t.Fatalf("seed %d, %v: %v", seed, f, err)
		}
		claimed := func(s int, budget logic.Cost, holds bool) bool {
			return slices.ContainsFunc(result.Certificate.Proofs, func(p *cert.Proof) bool {
				return p.Formula == logic.WithBudget(f, budget).String() &&
					slices.Contains(p.Claims, cert.Claim{State: m.Name(logic.State(s)), Holds: holds})
			})
		}
		for s, a := range result.States {
			budget := a.Threshold.Budget
			atZero := a.Threshold.AtZero == logic.Holds
			proved := claimed(s, logic.MaxCost, atZero)
			q := f.Quantifier
			asksOpposedTotal := q.Demon.TotalAsked && q.Angel.Budget > 0 || q.Angel.TotalAsked && q.Demon.Budget > 0
			if f.Op > logic.Next && asksOpposedTotal {
				proved = makesClaim(result.Certificate, cert.Claim{State: m.Name(logic.State(s)), Holds: atZero})
			}
			if a.Threshold.Turns() {
				proved = claimed(s, budget-1, atZero) && claimed(s, budget, !atZero)
			}
			if !proved {
				t.Fatalf("seed %d: the threshold %v of %v is not proved at %d", seed, budget, f, s)
			}
		}
	}
}

func TestATotalThatNeverSufficesIsCertified(t *testing.T) {
	m, err := modelio.Read(strings.NewReader(`digraph { initial=a; absent_cost=inf; b [atoms=p]
		a -> a [cost=inf]; a -> b; a -> b; b -> a [cost=inf] }`), modelio.DOT, modelio.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"<angel 1 total ? vs demon 1> G EF p", "<angel 1 total ? vs demon 2> G EF p"} {
		result := certified(t, m, logic.MustParse(text), false)
		if err := sabot.Verify(t.Context(), m, result.Certificate); err != nil || result.Threshold.Turns() {
			t.Errorf("%s: %v, %+v", text, err, result.Threshold)
		}
	}
}

// The refutation supposes, for the sake of argument, that the only edge of s3 is cut.
func TestARefutationMaySpeakOfAFixedSwitch(t *testing.T) {
	const text = `digraph { s0 [atoms=p]; s0 -> s0; s0 -> s0 [cost=2]; s0 -> s1 [cost=3]
		s1 -> s1 [cost=2]; s1 -> s2 [cost=13]; s2 -> s0 [cost=13]; s2 -> {s1 s3}; s3 -> s0 }`
	m, err := modelio.Read(strings.NewReader(text), modelio.DOT, modelio.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result := certified(t, m, logic.MustParse("<demon 2> X AG !p"), true)
	if err := sabot.Verify(t.Context(), m, result.Certificate); err != nil {
		t.Error(err)
	}
}

type fixture struct {
	name        string
	model       *logic.Model
	certificate []byte
}

// fixtures are certificates that earlier releases wrote. They are never rewritten.
func fixtures(t testing.TB) (all []fixture) {
	paths, _ := filepath.Glob("logic/cert/testdata/v*/*.dot")
	for _, path := range paths {
		m, err := modelio.Load(path, modelio.Options{})
		if err != nil {
			t.Fatal(err)
		}
		text, err := os.ReadFile(strings.TrimSuffix(path, ".dot") + ".json")
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, fixture{path, m, bytes.TrimSpace(text)})
	}
	return all
}

func TestStoredCertificatesStayValid(t *testing.T) {
	seen := map[string]int{}
	for _, f := range fixtures(t) {
		c, err := cert.Parse(string(f.certificate))
		if err == nil {
			err = sabot.Verify(t.Context(), f.model, c)
		}
		if err != nil {
			t.Fatalf("%s: %v", f.name, err)
		}
		for _, name := range features(c) {
			seen[name]++
		}
	}
	requireEveryFeature(t, seen)
}

func FuzzVerify(f *testing.F) {
	all := fixtures(f)
	for i, fixture := range all {
		f.Add(uint8(i), string(fixture.certificate))
	}
	f.Fuzz(func(t *testing.T, i uint8, text string) {
		m := all[int(i)%len(all)].model
		if c, err := cert.Parse(text); err == nil && sabot.Verify(t.Context(), m, c) == nil {
			for _, p := range c.Proofs {
				if err := newOracle(m, p).checkClaims(t.Context()); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}
