package rounds

import (
	"math/rand/v2"
	"strings"
	"testing"

	"sabot/internal/game/lemma"
	"sabot/internal/work"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/generate"
)

// schedules makes some attempts by schedules alone at the first state, and reports whether one wins. It has the
// verifier check the win.
func schedules(t *testing.T, m *logic.Model, f *logic.Formula, attempts int, effort int64) (won bool) {
	t.Helper()
	e := newEngine(m, true, tuning[Induction])
	q, err := e.Ask(f, []logic.State{0})
	if err != nil {
		t.Fatal(err)
	}
	if !q.Suits(Rehearsal) || q.term.Negated {
		return false
	}
	s := e.search(Induction)
	op := s.operator(q.term.Node)
	goal := lemma.GoalOf(q.term.Node)
	c := scheduler{rehearsal: &rehearsal{search: s, random: rand.New(rand.NewPCG(1, 1))}, op: op}
	err = s.try(work.New(t.Context()), func() {
		known := op.shortcuts.Decide(0, goal)
		if known != nil && !known.Value || op.Team.Idle || s.byOperands(op, 0, goal) != nil {
			return
		}
		plan := op.shortcuts.Prepare(0, goal, nil, 1, c.random)
		for !won && c.attempts < attempts && c.hasSchedule(plan) {
			l := c.attempt(0, goal, effort*int64(plan.NumStates()))
			won = l != nil && l.Rule == cert.Round && l.Value
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	if won {
		if got := verdicts(t, e, f, []logic.State{0})[0]; got != logic.Holds {
			t.Fatalf("%v is %v", f, got)
		}
		certify(t, e, "a schedule", map[cert.Rule]int{})
	}
	return won
}

func TestSchedulesHaveValidCertificates(t *testing.T) {
	for name, draw := range map[string]func(seed uint64) (*logic.Model, *logic.Formula){
		"sparse games": func(seed uint64) (*logic.Model, *logic.Formula) {
			return randomGame(seed, 5+int(seed%8), 0.9)
		},
		"any model": func(seed uint64) (*logic.Model, *logic.Formula) {
			m, _ := generate.Random(seed, generate.RandomOptions{Features: generate.ModelFeatures, MinStates: 6})
			_, f := randomGame(seed, 5, 1)
			text := strings.NewReplacer("x", "p", "y", "q").Replace(f.String())
			return m, logic.MustParse(text)
		},
	} {
		wins := 0
		for seed := range uint64(*cases) {
			m, f := draw(seed)
			if schedules(t, m, f, 4, 300) {
				wins++
			}
		}
		if wins == 0 {
			t.Errorf("no schedule wins on %s", name)
		}
	}
}

// In these games the traveller is kept from hubs, or steered through layers, by cuts made many rounds ahead.
func TestSchedulesWinOnNetworks(t *testing.T) {
	for _, game := range []struct {
		family  string
		size    int
		formula string
	}{
		{"attack-service", 100, "<demon 4> G (!x & E(!x U y))"},
		{"attack-drive", 100, "<demon 4> F y"},
		{"attack-drive", 100, "<demon 4> F<=20 y"},
		{"scalefree-deadline", 20, "<demon 2> F<=30 y"},
	} {
		wins := 0
		for seed := range uint64(4) {
			m, _ := familyGame(t, game.family, game.size, seed)
			if schedules(t, m, logic.MustParse(game.formula), 4, 3000) {
				wins++
			}
		}
		if wins == 0 {
			t.Errorf("no schedule wins %s on %s", game.formula, game.family)
		}
	}
}
