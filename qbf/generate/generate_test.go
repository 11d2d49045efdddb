package generate

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"sabot/qbf"
)

// holds tries both values of each variable in turn, and leaves out the clause at skip.
func holds(f *qbf.CNF, skip int) bool {
	var order []qbf.Var
	exists, values := map[qbf.Var]bool{}, map[qbf.Lit]bool{}
	for _, b := range f.Prefix {
		for _, v := range b.Vars {
			order, exists[v] = append(order, v), b.Quantifier == qbf.Exists
		}
	}
	var search func(rest []qbf.Var) bool
	search = func(rest []qbf.Var) bool {
		for i := range f.NumClauses() {
			if i != skip && !slices.ContainsFunc(f.Clause(i), func(l qbf.Lit) bool { return !values[l.Not()] }) {
				return false
			}
		}
		if len(rest) == 0 {
			return true
		}
		try := func(l qbf.Lit) bool {
			values[l] = true
			defer delete(values, l)
			return search(rest[1:])
		}
		if l := rest[0].Lit(); exists[rest[0]] {
			return try(l) || try(l.Not())
		}
		return try(rest[0].Lit()) && try(rest[0].Lit().Not())
	}
	return search(order)
}

func TestCraftedFormulasAreFalseAndNeedEveryClause(t *testing.T) {
	for name, family := range map[string]func(int) *qbf.CNF{"kbkf": KBKF, "parity": Parity, "equality": Equality} {
		for n := 1; n <= 3; n++ {
			f := family(n)
			if holds(f, -1) {
				t.Errorf("%s %d is true", name, n)
			}
			for i := range f.NumClauses() {
				if !holds(f, i) {
					t.Errorf("%s %d is false without clause %d", name, n, i)
				}
			}
		}
	}
}

func TestRandomClausesTakeTheirWidthFromEachBlock(t *testing.T) {
	shape := Shape{{qbf.Exists, 4, 0}, {qbf.Forall, 3, 2}, {qbf.Exists, 5, 3}}
	f, err := Random(shape, 200, 7)
	if err != nil {
		t.Fatal(err)
	}
	levels, seen := f.Prefix.Levels(f.NumVars+1), map[qbf.Lit]bool{}
	for clause := range f.Clauses() {
		widths, vars := make([]int, len(shape)), map[qbf.Var]bool{}
		for _, l := range clause {
			widths[levels[l.Var()]]++
			vars[l.Var()], seen[l] = true, true
		}
		if !slices.Equal(widths, []int{0, 2, 3}) || len(vars) != 5 {
			t.Fatalf("clause %v has widths %v", clause, widths)
		}
	}
	if f.NumClauses() != 200 || len(seen) != 16 {
		t.Errorf("%d clauses over %d literals, want 200 over 16", f.NumClauses(), len(seen))
	}
}

func TestASeedGivesTheSameFormulaForGood(t *testing.T) {
	shape, _ := ParseShape("a3e5")
	f, _ := Random(shape, 3, 1)
	var got []int
	for clause := range f.Clauses() {
		for _, l := range clause {
			got = append(got, l.Int())
		}
	}
	if want := "[-2 -6 7 -5 -3 6 -4 5 -2 7 8 -5]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestShapes(t *testing.T) {
	want := Shape{{qbf.Forall, 2, 1}, {qbf.Exists, 2, 1}, {qbf.Forall, 3, 1}, {qbf.Exists, 3, 3}}
	if got, err := Alternating(10, 4); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("Alternating(10, 4) = %v, %v", got, err)
	}
	for _, text := range []string{"a2e2a3e3", "A2 E2:1 A3 E3:3", "a2-e2-a3-e3"} {
		if got, err := ParseShape(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("ParseShape(%q) = %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "ae", "a2x3", "a2:", "e999999999999", "a0e3", "e2:3"} {
		shape, err := ParseShape(text)
		if err == nil {
			_, err = Random(shape, 1, 1)
		}
		if err == nil {
			t.Errorf("prefix %q was accepted", text)
		}
	}
}
