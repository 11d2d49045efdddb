package instance

import (
	"strings"
	"testing"

	"sabot/logic"
	"sabot/logic/generate"
	"sabot/qbf/format"
	"sabot/qbf/solver"
)

// The game is decided by the engines, and its QBF by the solver.
func TestAnUnrolledGameHasTheVerdictOfTheBoundedOne(t *testing.T) {
	changed := 0 // verdicts, by the bound
	for seed := range uint64(300) {
		m, f := generate.Random(seed, generate.RandomOptions{Logic: generate.SDL})
		if m.Initial() == logic.NoState {
			continue
		}
		whole := Instance{Model: m, Formula: f}
		game := whole.Within(int(seed % 3))
		unrolled, err := game.Unrolled(t.Context(), format.QCIR)
		if err != nil {
			t.Fatal(err)
		}
		want := logic.VerdictOf(solver.Solve(t.Context(), unrolled.Circuit, solver.Options{Jobs: 1}).Verdict == solver.True)
		if got, err := game.Decide(t.Context()); got != want || err != nil {
			t.Fatalf("seed %d: %v is %v, %v; its QBF is %v", seed, game.Formula, got, err, want)
		}
		if unbounded, _ := whole.Decide(t.Context()); unbounded != want {
			changed++
		}
	}
	if changed == 0 {
		t.Error("no bound changed a verdict")
	}
}

func TestALabelOutlastsAnEditor(t *testing.T) {
	const text = "c sabot instance: {}\nc sabot verdict: false\np cnf 0 0\n"
	for _, head := range []string{
		text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"),
	} {
		if l := labelIn(head); string(l.Spec) != "{}" || l.Verdict != logic.Fails {
			t.Errorf("%q has the label %s, %v", head, l.Spec, l.Verdict)
		}
	}
}
