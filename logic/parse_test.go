package logic_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"sabot/logic"
)

// spellings pairs a text with the way it is printed.
var spellings = [][2]string{
	{"<demon 2>G!admin", "<demon 2> G !admin"},
	{"[demon 2.50] (F admin)", "[demon 2.5] F admin"},
	{"<demon 2, angel 1> ((p U q))", "<angel 1, demon 2> (p U q)"},
	{"<Demon 1e3 vs angel ?> G EF home", "<demon 1000 vs angel ?> G EF home"},
	{"<vs demon 1, angel 0> X p", "<vs angel 0, demon 1> X p"},
	{"<J2> p & r U q | s", "<obstruct 2> (p & r U q | s)"},
	{"<J0.5> (p | q) U<=3 r", "<obstruct 0.5> (p | q U<=3 r)"},
	{"a & !<J?>G p & q", "a & !<obstruct ?> G p & q"},
	{"<J1> p U <J2> q R r", "<obstruct 1> (p U <obstruct 2> (q R r))"},
	{"A[p U q] | E [ p W <= 2 q ]", "A(p U q) | E(p W<=2 q)"},
	{"A[[demon 1] X p U q]", "A([demon 1] X p U q)"},
	{"A G E(F<=2 p)", "AG EF<=2 p"},
	{"EF≤2(p)", "EF<=2 p"},
	{"(!(<demon 1> G p)) & q", "!<demon 1> G p & q"},
	{"a -> (b -> c)", "a -> b -> c"},
	{"(a -> b) -> c", "(a -> b) -> c"},
	{"(a & b) & (c & d)", "a & b & (c & d)"},
	{"(((a & b) | c) -> d) <-> e", "a & b | c -> d <-> e"},
	{"a & (b | (c -> (d <-> e)))", "a & (b | (c -> (d <-> e)))"},
	{"not a and b or c && d || e", "!a & b | c & d | e"},
	{"⟨angel 1⟩ X (¬a ∧ ⊤ ∨ ⊥ → b ↔ c)", "<angel 1> X (!a & true | false -> b <-> c)"},
	{`"G" & "true" & "p" & "a b" & ""`, `"G" & "true" & p & "a b" & ""`},
	{`@512 | @"s3" | @“New York” | @G | @true`, `@512 | @s3 | @"New York" | @G | @true`},
	{`"say \"#\"" & "C:\temp\users\\" & "a` + "\n" + `b"`, `"say \"#\"" & "C:\\temp\\users\\" & "a\u000ab"`},
	{"<demon 2 total 5>G!x", "<demon 2 total 5> G !x"},
	{"<demon 5 TOTAL 5 vs angel total ?> G p", "<demon total 5 vs angel total ?> G p"},
	{"[angel ? total 2.5, demon 1 total 0] F p", "[angel ? total 2.5, demon 1 total 0] F p"},
	{"<demon 3>(now(p)) & A now now", "<demon 3> now p & A now now"},
	{"<demon 6> now atmost ?(user & EF x)", "<demon 6> now atmost ? (user & EF x)"},
	{"everywhere somewhere !p & atmost 10 10", "everywhere somewhere !p & atmost 10 10"},
	{"everywhere [demon 1] now everywhere", "everywhere [demon 1] now everywhere"},
	{`<demon 1> ("now" U total) | atmost & (somewhere)`, "<demon 1> (now U total) | atmost & somewhere"},
	{"<J1> now U everywhere", "<obstruct 1> (now U everywhere)"},
	{`kind = User->os.name=="Windows 10"`, `kind=User -> os.name="Windows 10"`},
	{`EF x=-1.5e+3 | A=true | "a b"="" | now=10.0.0.1`, `EF x=-1.5e+3 | "A"=true | "a b"="" | now=10.0.0.1`},
	{"everywhere kind != “x y”", `everywhere !kind="x y"`},
	{"[demon ?]now connected!removed&connected", "[demon ?] now connected !removed & connected"},
	{"connected connected -> <J1> connected U by", "connected connected -> <obstruct 1> (connected U by)"},
	{`atmost 2.50 by net.load(p) | atmost ? by "a b" by`, `atmost 2.5 by net.load p | atmost ? by "a b" by`},
	{"atmost 1 by and atmost 1 by=2 & A(atmost 1 by U by)", "atmost 1 by & atmost 1 by=2 & A(atmost 1 by U by)"},
	{"atmost 1 by by by<3", "atmost 1 by by by<3"},
	{`a > 2->b.c<=-1e3<->"F" ≤ .5|now<-1&connected≥0`, `a>2 -> b.c<=-1e3 <-> "F"<=.5 | now<-1 & connected>=0`},
	{"a<->1 & everywhere<J2>X 3", "a <-> 1 & everywhere <obstruct 2> X 3"},
	{"Zürich & 東京 & demon & vs & EFp # why", "Zürich & 東京 & demon & vs & EFp"},
}

func TestSpellings(t *testing.T) {
	for _, c := range spellings {
		f, err := logic.Parse(c[0])
		if err != nil {
			t.Errorf("%s: %v", c[0], err)
		} else if f.String() != c[1] {
			t.Errorf("%s prints as %v, want %s", c[0], f, c[1])
		} else {
			checkRoundTrip(t, f)
		}
	}
}

func TestTree(t *testing.T) {
	p, q := &logic.Formula{Op: logic.Atom, Name: "p"}, &logic.Formula{Op: logic.At, Name: "q"}
	want := &logic.Formula{Op: logic.And, Right: q, Left: &logic.Formula{Op: logic.Not, Left: &logic.Formula{
		Op: logic.Globally, Left: p, Bounded: true, Bound: 3,
		Quantifier: logic.Quantifier{
			Dual:  true,
			Angel: logic.Player{Side: logic.Team, Budget: logic.Unit / 2},
			Demon: logic.Player{Side: logic.Opponent, Asked: true},
		},
	}}}
	if got := logic.MustParse("![angel .5 vs demon ?] G<=3 p & @q"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func checkRoundTrip(t *testing.T, f *logic.Formula) {
	t.Helper()
	if g, err := logic.Parse(f.String()); err != nil || !reflect.DeepEqual(f, g) {
		t.Errorf("%.200s reads back as %.200s, %v", f, g, err)
	}
}

var mistakes = [][2]string{
	{" # nothing", "column 1: the formula is empty"},
	{"G p", "column 1: G needs a quantifier of its own, as in AG p or <demon 1> G p"},
	{"p U q", "column 3: U needs a quantifier of its own, as in A(p U q)"},
	{"<demon 1> G F p", "column 13: F needs a quantifier"},
	{"<demon 1> (G p & q)", "column 12: G needs a quantifier"},
	{"<demon 1> !F p", "column 11: <demon 1> must be followed by a path"},
	{"<demon 1> p U q", "column 11: <demon 1> must be followed by a path"},
	{"<obstruct 1> p U q", "column 14: <obstruct 1> must be followed by a path"},
	{"<demon 1> (AG p)", "column 11: <demon 1> must be followed by a path"},
	{"<J1> p", "column 6: <J1> must be followed by a path"},
	{"EF A", `an atom of that name is written "A"`},
	{"EF G", `an atom of that name is written "G"`},
	{"A(p U q U r)", "column 9: U, R and W do not chain"},
	{"AG (p & (q | r)", "column 4: this ( is never closed"},
	{"AG p)", "column 5: this ) closes nothing"},
	{"A[p U q)", "column 8: expected an operator or ]"},
	{"¬p ∧ ", "column 5: expected a formula, found the end"},
	{"p &\n& q", "line 2, column 1: expected a formula, found '&'"},
	{`@"New York`, "column 2: this quote is never closed"},
	{"@New York", "a name with spaces takes quotes"},
	{"@web-1", "column 5: unexpected character '-'; a name with more than"},
	{"@ & p", "expected a state's name"},
	{"demand => 2", "is written >="},
	{"demand =< 2", "is written <="},
	{"p => q", "implication is written ->"},
	{"p AND q", "lower case"},
	{"ag p", "temporal operators are capitals"},
	{"AX<=1 p", "column 3: X takes no bound"},
	{"EF<=-1 p", "column 5: a bound is a whole number"},
	{"EF<=1.5 p", "column 5: a bound is a whole number"},
	{"EF<=99999999999999999999 p", "column 5: a bound is a whole number"},
	{"<> X p", "column 2: expected a player"},
	{"<deamon 1> X p", "column 2: expected a player"},
	{"<demon 1 vs> X p", "column 12: expected a player"},
	{"<demon> X p", "column 7: the budget is missing"},
	{"<demon -1> X p", "column 8: budget"},
	{"<demon inf> X p", "column 8: a budget is a number"},
	{"<demon 1,5> X p", "column 9: a budget takes a decimal point"},
	{"<demon 1 angel 1> X p", "column 10: put a comma"},
	{"<demon 1 vs demon 1> X p", "column 13: the demon is named twice"},
	{"<demon 1] X p", "column 9: expected > to close"},
	{"<obstruct 1, angel 1> X p", "column 12: obstruct has neither"},
	{"<angel 1 vs obstruct 1> X p", "column 13: obstruct has neither"},
	{"<demon ? vs angel ?> X p", "column 19: a formula can have only one ?"},
	{"<demon total ?> now atmost ? p", "column 28: a formula can have only one ?"},
	{"<demon ? total ?> X p", "column 16: a formula can have only one ?"},
	{"p <-> atmost ? p", "column 14: ? cannot stand inside <->"},
	{"p <-> <demon 1 total ?> X p", "column 22: ? cannot stand inside <->"},
	{"<demon 1 total> X p", "column 15: the total is missing"},
	{"<obstruct 1 total 2> X p", "column 1: obstruct has no total"},
	{"<obstruct 1> now p", "column 14: obstruct cannot take now"},
	{"<J1> now p", "column 6: obstruct cannot take now"},
	{"now p", "column 1: now needs a quantifier"},
	{"<demon 1> now G p", "column 15: G needs a quantifier"},
	{"atmost p", "column 8: atmost takes a whole number"},
	{"atmost 1.5 p", "column 8: atmost takes a whole number"},
	{"atmost -1 p", "column 8: atmost takes a whole number"},
	{"atmost -1 by load p", "column 8: sum -1 is negative"},
	{"atmost inf by load p", "column 8: a sum is a number"},
	{`atmost 1 by "" p`, "column 13: by takes an attribute"},
	{"atmost 1 by load", "column 17: expected a formula"},
	{"load>high", "column 6: > takes a number"},
	{"load<5kg", "column 6: < takes a number"},
	{"p <=> q", "equivalence is written <->"},
	{"kind= & p", "column 7: the value of kind is missing"},
	{"@kind=User", "= stands between an attribute and its value"},
	{"p <-> AX !<demon ?> X p", "column 18: ? cannot stand inside <->"},
}

func TestMistakes(t *testing.T) {
	for _, c := range mistakes {
		_, err := logic.Parse(c[0])
		if _, typed := errors.AsType[*logic.SyntaxError](err); !typed || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s: got %v, want %s", c[0], err, c[1])
		}
	}
}

func TestLimits(t *testing.T) {
	for _, level := range [][2]string{
		{"!", ""}, {"(", ")"}, {"!(", ")"}, {"EX ", ""}, {"p -> ", ""}, {"p & (", ")"}, {"A[p U ", "]"}, {"<J1> p U ", ""},
		{"<J1> X ", ""}, {"<demon 1> now ", ""}, {"[angel 1] now (", ")"}, {"<demon 1> (G ", ")"}, {"everywhere ", ""},
	} {
		nest := func(n int) string { return strings.Repeat(level[0], n) + "p" + strings.Repeat(level[1], n) }
		if _, err := logic.Parse(nest(logic.MaxNesting)); err != nil {
			t.Errorf("%s: %v", nest(2), err)
		}
		for _, depth := range []int{logic.MaxNesting + 1, 1_000_000} {
			if _, err := logic.Parse(nest(depth)); err == nil || !strings.Contains(err.Error(), "nested more than") {
				t.Errorf("%s, %d deep: %v", nest(2), depth, err)
			}
		}
	}
	for _, op := range []string{"&", "|", "<->"} {
		f := logic.MustParse(strings.Repeat("p"+op, 70_000) + "q")
		if got := strings.Count(f.String(), "p"); got != 70_000 {
			t.Errorf("a chain of %s keeps %d operands", op, got)
		}
		checkRoundTrip(t, f)
	}
}

func TestParseLines(t *testing.T) {
	sources, err := logic.ParseLines("\ufeff# title\r\n\r\n  AG  p # safe\r\n\"#\"\rq")
	want := []logic.Source{
		{Formula: logic.MustParse("AG p"), Text: "AG  p", Line: 3},
		{Formula: logic.MustParse(`"#"`), Text: `"#"`, Line: 4},
		{Formula: logic.MustParse("q"), Text: "q", Line: 5},
	}
	if err != nil || !reflect.DeepEqual(sources, want) {
		t.Errorf("got %v, %v", sources, err)
	}
	if _, err := logic.ParseLines("p\n\n(q\n"); err == nil || !strings.HasPrefix(err.Error(), "line 3, column 1") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range append(spellings, mistakes...) {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		formula, err := logic.Parse(text)
		if err == nil {
			checkRoundTrip(t, formula)
		} else if e, ok := errors.AsType[*logic.SyntaxError](err); !ok || e.Column > len(e.Text)+1 {
			t.Errorf("%q: %#v", text, err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	level := "<demon 1> X (" + strings.Repeat("(EX EX f1 <-> !EX EX t1) & ", 200)
	text := strings.Repeat(level, 200) + "p" + strings.Repeat(")", 200)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		logic.MustParse(text)
	}
}
