package crosscheck

import (
	"context"
	"slices"
	"testing"
	"time"

	"sabot/cmd/sabot/internal/tool"
	"sabot/logic"
	"sabot/qbf"
	"sabot/qbf/format"
	"sabot/qbf/generate"
	"sabot/qbf/solver"
)

// expand decides f by trying every value of the variables that are not fixed.
func expand(f *qbf.Formula, fixed []qbf.Lit) bool {
	for _, block := range f.Prefix {
		for _, v := range block.Vars {
			if slices.ContainsFunc(fixed, func(l qbf.Lit) bool { return l.Var() == v }) {
				continue
			}
			yes, no := expand(f, append(slices.Clip(fixed), v.Lit())), expand(f, append(slices.Clip(fixed), v.Lit().Not()))
			return yes && no || block.Quantifier == qbf.Exists && (yes || no)
		}
	}
	values := f.Circuit.Eval(func(v qbf.Var) bool { return slices.Contains(fixed, v.Lit()) })
	return f.Output.Map(values) == qbf.True
}

func TestAssignmentsAreJudgedAsByExpansion(t *testing.T) {
	statuses := map[tool.Status]int{}
	for i := range 400 {
		r := seeded(2, i)
		c, err := randomQBFs{7, oneOf(r, format.QDIMACS, format.QCIR), time.Minute}.Case(t.Context(), 1, i)
		if err != nil {
			t.Fatal(err)
		}
		f := c.QBF()
		holds := expand(f, nil)
		var literals []qbf.Lit
		for _, v := range f.Prefix[0].Vars {
			if r.IntN(4) > 0 {
				literals = append(literals, randomSign(r, v.Lit()))
			}
		}
		want := tool.Answered
		if (f.Prefix[0].Quantifier == qbf.Exists) == holds && expand(f, literals) != holds {
			want = refuted
		}
		got := checkAssignment(t.Context(), &format.Instance{CNF: c.CNF, Circuit: c.Circuit}, literals, tool.Answer{Status: tool.Answered, Verdict: logic.VerdictOf(holds)})
		statuses[got.Status]++
		if got.Status != want {
			t.Errorf("%s under %v: %+v, want %s", c.Name, literals, got, want)
		}
	}
	if statuses[refuted] < 20 {
		t.Errorf("too few are wrong: %v", statuses)
	}
}

func TestAVerdictCountsIfItsAssignmentIsNotCheckedInTime(t *testing.T) {
	shape := generate.Shape{{Quantifier: qbf.Exists, Size: 300, Width: 3}}
	f, err := generate.Random(shape, 1280, 1)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	literals := []qbf.Lit{f.Prefix[0].Vars[0].Lit()}
	answer := tool.Answer{Status: tool.Answered, Verdict: logic.Holds}
	got := checkAssignment(ctx, &format.Instance{CNF: f}, literals, answer)
	if got.Status != tool.Answered || got.Verdict != logic.Holds || got.Detail == assignmentWins {
		t.Errorf("got %+v", got)
	}
}

func TestCriticalQBFsAreOneClauseFromTheOtherVerdict(t *testing.T) {
	qbfs := randomQBFs{20, format.QDIMACS, time.Minute}
	holds := func(f *qbf.CNF) bool {
		return solver.SolveCNF(t.Context(), f, solver.Options{Jobs: 1}).Verdict == solver.True
	}
	falses := 0
	for i := range 40 {
		f, err := qbfs.critical(t.Context(), seeded(1, i))
		if err != nil {
			t.Fatal(err)
		}
		if holds(f) {
			continue
		}
		falses++
		shorter := &qbf.CNF{NumVars: f.NumVars, Prefix: f.Prefix}
		for k := range f.NumClauses() - 1 {
			shorter.Add(f.Clause(k)...)
		}
		if !holds(shorter) || f.NumVars < 10 || f.NumVars > 20 {
			t.Errorf("case %d, of %d variables, is not critical", i, f.NumVars)
		}
	}
	if falses < 10 || falses > 30 {
		t.Errorf("%d of 40 are false", falses)
	}
}
