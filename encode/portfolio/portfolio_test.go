package portfolio

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sabot/encode/internal/sheet"
	"sabot/encode/reduce"
	"sabot/internal/limit"
	"sabot/internal/work"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/explicit"
	"sabot/logic/generate"
	"sabot/logic/verify"
	"sabot/qbf"
)

// checkWith checks a formula at the initial state, or at all states if the model has none.
func checkWith(t *testing.T, m *logic.Model, f *logic.Formula, options Options) Result {
	t.Helper()
	return checkOn(t, New(m, options), f)
}

func checkOn(t *testing.T, p *Portfolio, f *logic.Formula) Result {
	t.Helper()
	states := []logic.State{p.model.Start()}
	for s := 1; p.model.Initial() == logic.NoState && s < p.model.NumStates(); s++ {
		states = append(states, logic.State(s))
	}
	result, err := p.Check(t.Context(), f, states)
	if err != nil {
		t.Fatalf("%v: %v", f, err)
	}
	return result
}

var unbounded = Options{MaxDepth: -1}

// stalled returns a portfolio whose searches show a bound, and work until they are stopped. With an error, they give
// up at once. It has no planner.
func stalled(m *logic.Model, jobs int, err error) *Portfolio {
	p := New(m, Options{MaxDepth: -1, Jobs: jobs})
	p.heats = p.heats[1:]
	for i, m := range p.heats[0] {
		if !m.proves {
			continue
		}
		p.heats[0][i].decide = func(_ *question, meter *work.Meter, answers sheet.Sheet) error {
			answers.Record(0, logic.Outcome{Depth: 7, Bounded: logic.Holds})
			for err == nil && meter.Spend(int(turn)) {
			}
			return err
		}
	}
	return p
}

// isTooLargeForDiagrams reports whether they refuse a formula, as they do if its totals make too many sums.
func isTooLargeForDiagrams(t *testing.T, m *logic.Model, f *logic.Formula) bool {
	q := New(m, unbounded).ask(f, []logic.State{0})
	return errors.Is(byDiagrams(q, work.New(t.Context()), q.sheet), limit.ErrTooLarge)
}

func TestTheRivalsDecideWhatTheRoundsEngineDoesNot(t *testing.T) {
	refused := 0
	for seed := range uint64(300) {
		m, f := generate.Random(seed, generate.RandomOptions{Changeable: 5, Features: generate.AllFeatures})
		if isTooLargeForDiagrams(t, m, f) {
			refused++
			continue
		}
		states := []logic.State{0}
		want, err := explicit.New(m).Check(t.Context(), f, states)
		if err != nil {
			t.Fatal(err)
		}
		givesUp := []error{nil, limit.Errorf("too large")}[seed%2]
		got := checkOn(t, stalled(m, 1+int(seed/2%2), givesUp), f).Answers[0]
		if got.Verdict != want[0].Verdict {
			t.Fatalf("seed %d: %v: got %v, want %v", seed, f, got, want)
		}
	}
	if refused > 3 {
		t.Errorf("the diagrams refused %d formulas", refused)
	}
}

// In ∀x ∃y … (x ↔ y), with 600 variables, there are too many switches for diagrams and too many moves for a search.
func TestReducedQBFsGoToTheSolver(t *testing.T) {
	for _, first := range []qbf.Quantifier{qbf.Forall, qbf.Exists} {
		f := &qbf.Formula{Circuit: new(qbf.Circuit)}
		var equal []qbf.Lit
		for range 300 {
			x, y := f.Circuit.Input(), f.Circuit.Input()
			equal = append(equal, f.Circuit.Implies(x, y), f.Circuit.Implies(y, x))
			f.Prefix.Bind(first, x.Var())
			f.Prefix.Bind(first.Dual(), y.Var())
		}
		f.Output = f.Circuit.And(equal...)
		for _, target := range []reduce.Logic{reduce.SDL, reduce.SCL} {
			m, game, err := reduce.Game(f, target)
			if err != nil {
				t.Fatal(err)
			}
			got := checkOn(t, stalled(m, 1, nil), game).Answers[0]
			if got.Verdict != logic.VerdictOf(first == qbf.Forall) || got.Method != "qbf" {
				t.Errorf("%v first, in %v: got %v", first, target, got)
			}
		}
	}
}

func TestARaceThatNobodyWinsKeepsWhatWasShown(t *testing.T) {
	m := star(t, slices.Repeat([]logic.Cost{logic.Unit}, 600))
	tooLarge := limit.Errorf("too large")
	got := checkOn(t, stalled(m, 1, tooLarge), logic.MustParse("<demon 1> G !p"))
	if got.Reason != tooLarge || got.Answers[0].Outcome != (logic.Outcome{Depth: 7, Bounded: logic.Holds}) {
		t.Errorf("got %v", got)
	}
}

func TestOneJobTakesTheSameCourseEveryTime(t *testing.T) {
	for seed := range uint64(20) {
		m, _ := generate.Random(seed, generate.RandomOptions{States: 6, Changeable: 12, Logic: generate.SUL, Plain: true})
		formula := fmt.Sprintf("<vs angel 2, demon 3> G %s EF p", strings.Repeat("<angel 1> X ", int(seed%2)))
		var first []Answer
		for run := range 3 {
			got := checkWith(t, withoutInitial(t, m), logic.MustParse(formula), Options{Jobs: 1, MaxDepth: -1}).Answers
			if run == 0 {
				first = got
			}
			if !reflect.DeepEqual(got, first) {
				t.Fatalf("seed %d: got %v after %v", seed, got, first)
			}
		}
	}
}

func withoutInitial(t *testing.T, m *logic.Model) *logic.Model {
	t.Helper()
	parts := m.Parts()
	parts.Initial = logic.NoState
	m, err := logic.NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func familyGame(t testing.TB, name string, size int) (*logic.Model, *logic.Formula) {
	t.Helper()
	families := generate.Families()
	for _, network := range generate.Networks() {
		for _, recipe := range generate.Recipes() {
			families = append(families, recipe.On(network))
		}
	}
	game, err := families[slices.IndexFunc(families, func(f generate.Family) bool { return f.Name == name })].Game(size, 1)
	if err != nil {
		t.Fatal(err)
	}
	return game.Model, game.Formula
}

// With all the searches entering at once, they share the states, and each proves its own.
func TestSearchesThatTakeTurnsAreProvedTogether(t *testing.T) {
	m, f := familyGame(t, "geo-deadline", 24)
	var spent []int64
	for _, jobs := range []int{1, 1, 4} {
		p := New(m, Options{Jobs: jobs, MaxDepth: -1, Certify: true})
		for i := range p.heats[1] {
			p.heats[1][i].headStart = 0
		}
		c := &check{Portfolio: p, meter: work.New(t.Context()), formula: f, states: []logic.State{0, 1, 2}}
		result, err := c.result()
		if err != nil || result.Reason != nil {
			t.Fatal(err, result.Reason)
		}
		if err := verify.Certificate(t.Context(), m, cert.New(m, result.Proofs...)); err != nil {
			t.Errorf("%d jobs: %v", jobs, err)
		}
		spent = append(spent, c.meter.Spent())
	}
	if spent[0] != spent[1] || spent[0] < int64(3*turn) {
		t.Errorf("two runs did %d and %d work", spent[0], spent[1])
	}
}

func TestAnswersNameTheirMethod(t *testing.T) {
	small := star(t, []logic.Cost{logic.Unit, logic.Unit})
	escort, withPairs := familyGame(t, "grid-escort", 10_000)
	for _, c := range []struct {
		model   *logic.Model
		formula *logic.Formula
		engine  Engine
		want    string
	}{
		{small, logic.MustParse("<demon 1> now AG !p"), Auto, "planner"},
		{small, logic.MustParse("<demon ?> now AG !p"), Auto, "planner"},
		{small, logic.MustParse("<demon 1> G !p"), Auto, "induction"},
		{small, logic.MustParse("<demon ?> G !p"), Auto, "induction"},
		{small, logic.MustParse("<demon 1> G !p"), QBF, "qbf"},
		{small, logic.MustParse("<demon ?> G !p"), Explicit, "explicit"},
		{escort, withPairs, Auto, "narrowing"},
		{small, logic.MustParse("<demon 1> now AG !p"), Rounds, "induction"},
		{small, logic.MustParse("<demon ?> now AG !p"), Rounds, "induction"},
		{escort, withPairs, Rounds, "narrowing"},
	} {
		got := checkWith(t, c.model, c.formula, Options{Engine: c.engine, Jobs: 1, MaxDepth: -1}).Answers[0]
		if got.Method != c.want {
			t.Errorf("%v was decided by %q, want %q", c.formula, got.Method, c.want)
		}
	}
}

func TestRoundsIsTheSearchesAlone(t *testing.T) {
	var names []string
	for _, m := range slices.Concat(heatsFor(Options{Engine: Rounds, MaxDepth: -1})...) {
		names = append(names, m.name)
	}
	if !slices.Equal(names, []string{"induction", "narrowing", "blockade", "rehearsal", "deepening"}) {
		t.Errorf("it runs %v", names)
	}
}

// Auto leaves single rounds and their thresholds to the planner, which Rounds does not have.
func TestRoundsDecidesAndProvesWithoutRivals(t *testing.T) {
	for seed := range uint64(200) {
		m, drawn := generate.Random(seed, generate.RandomOptions{Changeable: 5, Features: generate.AllFeatures})
		for _, f := range []*logic.Formula{drawn, logic.MustParse("<demon ?> now AG !p")} {
			if m.Validate(f) != nil {
				continue
			}
			want := checkWith(t, m, f, Options{Engine: Explicit}).Answers[0]
			result := checkWith(t, m, f, Options{Engine: Rounds, Jobs: 1, MaxDepth: -1, Certify: true})
			got := result.Answers[0]
			if got.Verdict != want.Verdict || !reflect.DeepEqual(got.Threshold, want.Threshold) {
				t.Fatalf("seed %d: %v: got %+v, want %+v", seed, f, got, want)
			}
			err := verify.Certificate(t.Context(), m, cert.New(m, result.Proofs...))
			if err != nil || len(result.Proofs) == 0 {
				t.Fatalf("seed %d: %v: %d proofs, %v", seed, f, len(result.Proofs), err)
			}
		}
	}
}

func TestAnEffortEndsTheCheck(t *testing.T) {
	m, f := familyGame(t, "geo-deadline", 100)
	result := checkWith(t, m, f, Options{MaxDepth: -1, Effort: 10 * ms})
	if result.Answers[0].Verdict != logic.Unknown || result.Reason != work.ErrStopped {
		t.Errorf("got %+v", result)
	}
}

// Induction alone takes minutes on these, and none of them can be rehearsed.
func TestABlockadeWinsWhereNoRehearsalRuns(t *testing.T) {
	m, _ := familyGame(t, "attack", 18)
	for _, c := range []struct {
		formula  string
		maxDepth int
	}{
		{"<demon 3> G !bad", 30},
		{"EX <demon 3> G !bad", -1},
		{"<demon 1> X <demon 3> G !bad", -1},
		{"<demon 3> G (!bad & <demon 1> X !bad)", -1},
	} {
		options := Options{Jobs: 1, MaxDepth: c.maxDepth, Certify: true, Effort: 500 * ms}
		result := checkWith(t, m, logic.MustParse(c.formula), options)
		got := result.Answers[0]
		if got.Verdict != logic.Holds || got.Method != "blockade" {
			t.Errorf("%s: got %+v", c.formula, got)
			continue
		}
		if err := verify.Certificate(t.Context(), m, cert.New(m, result.Proofs...)); err != nil {
			t.Errorf("%s: %v", c.formula, err)
		}
	}
}

func TestTheUnrollingAndBruteForceDoNotCertify(t *testing.T) {
	m := star(t, []logic.Cost{logic.Unit})
	for _, engine := range []Engine{QBF, Explicit} {
		p := New(m, Options{Engine: engine, MaxDepth: -1, Certify: true})
		_, err := p.Check(t.Context(), logic.MustParse("<demon 1> G !p"), []logic.State{0})
		if err != errNoMethod {
			t.Errorf("engine %d: got %v", engine, err)
		}
	}
}

func TestProgressIsToldOfEachDepthOnce(t *testing.T) {
	m, f := familyGame(t, "grid", 5)
	var depths []int
	progress := func(o logic.Outcome) { depths = append(depths, o.Depth) }
	checkWith(t, m, f, Options{Engine: QBF, Jobs: 1, MaxDepth: 2, Progress: progress})
	if !slices.Equal(depths, []int{0, 1, 2}) {
		t.Errorf("got the depths %v", depths)
	}
}

// BenchmarkBlockade decides a race within a larger formula, with and without the blockade. Each try has a second's work.
func BenchmarkBlockade(b *testing.B) {
	m, _ := familyGame(b, "attack", 18)
	f := logic.MustParse("EX <demon 3> G !bad")
	for _, without := range []string{"nothing", "blockade"} {
		b.Run("without "+without, func(b *testing.B) {
			decided := 0
			for b.Loop() {
				p := New(m, Options{Jobs: 1, MaxDepth: -1, Effort: 1000 * ms})
				p.heats[1] = slices.DeleteFunc(p.heats[1], func(m method) bool { return m.name == without })
				result, err := p.Check(b.Context(), f, []logic.State{m.Initial()})
				if err == nil && result.Reason == nil {
					decided++
				}
			}
			b.ReportMetric(float64(decided)/float64(b.N), "decided/op")
		})
	}
}

func TestBadInputIsAnError(t *testing.T) {
	p := New(star(t, []logic.Cost{logic.Unit}), unbounded)
	for text, states := range map[string][]logic.State{
		"EF p": {logic.NoState}, "AG p": {2}, "EF nowhere": {0}, "<demon ?> G p": nil,
	} {
		if _, err := p.Check(t.Context(), logic.MustParse(text), states); err == nil {
			t.Errorf("%s was checked at %v", text, states)
		}
	}
}
