package logic_test

import (
	"fmt"
	"testing"

	"sabot/logic"
)

func TestValidate(t *testing.T) {
	parts := func() logic.Parts {
		return logic.Parts{
			Names:  []string{"n0", "n1"},
			Labels: map[string][]logic.State{"New York": {0}, "n0": {1}, "router": {0, 1}},
			Atoms:  map[string][]logic.State{"admin": {1}, "G": nil},
			Edges:  []logic.Edge{{From: 0, To: 1, Cost: 1}, {From: 1, To: 1, Cost: 1}},
		}
	}
	plain := func(*logic.Parts) {}
	for _, c := range []struct {
		edit          func(*logic.Parts)
		formula, want string
	}{
		{plain, `admin & "G" & @n1 & id=n0 & @"New York" & <angel 0> X true`, "<nil>"},
		{plain, "@n0", `"n0" is the id of one state, and the label of "n1"; say which you mean, as in id=n0 or label=n0`},
		{plain, "AG !admn", `unknown atom "admn"; did you mean admin?`},
		{plain, "Admin", `unknown atom "Admin"; did you mean admin?`},
		{plain, "g", `unknown atom "g"; did you mean "G"?`},
		{plain, "TRUE", `unknown atom "TRUE"; did you mean true?`},
		{plain, "n1", `unknown atom "n1"; did you mean the state @n1?`},
		{plain, "zebra", `unknown atom "zebra"; the model's atoms are "G", "admin"`},
		{plain, "@NewYork", `unknown state "NewYork"; did you mean "New York"?`},
		{plain, "@router", `the label "router" is shared by the states "n0", "n1"; name one by its id, as in id=n0`},
		{plain, "AX <vs angel 1> X true", logic.ErrPowerlessAngel.Error()},
		{plain, "<angel ?> X true", logic.ErrPowerlessAngel.Error()},
		{func(p *logic.Parts) { p.AbsentCost = logic.Inf }, "<angel 1> X true", "<nil>"},
		{func(p *logic.Parts) { p.Edges = append(p.Edges, logic.Edge{Cost: 1, Absent: true}) }, "<angel 1> X true", "<nil>"},
		{func(p *logic.Parts) { p.Edges = append(p.Edges, logic.Edge{Cost: 1}, logic.Edge{From: 1, Cost: 1}) }, "<angel 1> X true", "<nil>"},
	} {
		p := parts()
		c.edit(&p)
		m, err := logic.NewModel(p)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(m.Validate(logic.MustParse(c.formula))); got != c.want {
			t.Errorf("%s: got %s, want %s", c.formula, got, c.want)
		}
		for range 40 { // before and after the index is built
			if s, err := m.Lookup("n0"); s != 0 || err != nil {
				t.Fatalf("a label wins over an id: %v, %v", s, err)
			}
		}
	}
}

func TestRewriting(t *testing.T) {
	const text = "AX EF<=1 p & <angel 1 vs demon ?> (p W AG q)"
	f := logic.MustParse(text)
	if got, want := logic.WithBudget(logic.Bound(f, 4), logic.Unit).String(), "AX EF<=1 p & <angel 1 vs demon 1> (p W<=4 AG<=4 q)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if f.String() != text || f.Question() != f.Right {
		t.Errorf("the original became %v", f)
	}
	// Written out, this would have 2^100 operators.
	for range 100 {
		f = &logic.Formula{Op: logic.And, Left: f, Right: f}
	}
	if g := logic.WithBudget(f, 0); g.Left != g.Right || g.Question() != nil {
		t.Error("sharing is lost, or the ? is not")
	}
}
