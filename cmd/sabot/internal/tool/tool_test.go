package tool

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"sabot/logic"
	"sabot/logic/generate"
	"sabot/qbf/external"
)

func TestReadings(t *testing.T) {
	m, err := logic.NewModel(logic.Parts{Names: []string{"s1", "New York"}, Edges: []logic.Edge{{Cost: 1}, {From: 1, Cost: 1}}})
	if err != nil {
		t.Fatal(err)
	}
	reading := func(codes, yes, no, states string) Reading {
		r, err := newReading(codes, yes, no, states)
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	patterns, states := reading("", "^yes$", "^no$", ""), reading("", "", "", "in:(.*)")
	for _, c := range []struct {
		reading        Reading
		code           int
		stdout, stderr string
		want           string
	}{
		{Reading{}, 0, "", "", "solved true []"},
		{Reading{}, 1, "", "", "solved false []"},
		{Reading{}, 1, "", "Traceback (most recent call last):\nKeyError", "crash unknown []"},
		{Reading{}, 2, "", "", "crash unknown []"},
		{Reading{}, 3, "", "", "unknown unknown []"},
		{reading("10, 20", "", "", ""), 20, "", "", "solved false []"},
		{reading("10,20", "", "", ""), 0, "", "", "unreadable unknown []"},
		{patterns, 0, "log\r\nyes\r\n", "", "solved true []"},
		{patterns, 1, "no\n", "", "solved false []"},
		{patterns, -1, "no\n", "", "crash unknown []"},
		{patterns, 0, "yes\nno\n", "", "unreadable unknown []"},
		{patterns, 0, "not sure\n", "", "unreadable unknown []"},
		{states, 0, "in: {'New York'}", "", "solved false [false true]"},
		{states, 0, `in: [s1, "New York"]`, "", "solved true [true true]"},
		{states, 0, "in:\n", "", "solved false [false false]"},
		{states, 0, "in: s10", "", "unreadable unknown []"},
		{states, 1, "", "no such file", "crash unknown []"},
	} {
		a := c.reading.read(external.Result{ExitCode: c.code, Stdout: []byte(c.stdout), Stderr: []byte(c.stderr)}, false, m)
		if got := fmt.Sprint(a.Status, " ", a.Verdict, a.HoldsIn); got != c.want {
			t.Errorf("exit %d with %q %q reads as %s, want %s", c.code, c.stdout, c.stderr, got, c.want)
		}
	}
}

func TestDialects(t *testing.T) {
	for _, c := range []struct {
		dialect       Dialect
		formula, want string
	}{
		{Vitamin, "<obstruct 2> (!p U <obstruct 1> G (q | true))", "<J2> (! p) U (<J1>G (q | true))"},
		{Vitamin, "E(p U AX q) -> p", "(E p U (AX q)) -> p"},
		{NuSMV, "A(true U EF p) <-> q", "(A[TRUE U (EF p)]) <-> q"},
		{JSON, "[demon 0.5 vs angel 1] F<=0 @s1", `{"op":"F","dual":true,"demon":{"team":true,"budget":0.5},` +
			`"angel":{"team":false,"budget":1},"bound":0,"args":[{"op":"state","name":"s1"}]}`},
		{NuSMV, "A(p R q)", "! (E[(! p) U (! q)])"},
		{MCMAS, "E(p W q)", "! (A((! q) U ((! p) and (! q))))"},
		{Vitamin, "<demon 1> X p", ""}, {Vitamin, "<obstruct 0.5> X p", ""}, {NuSMV, "EF<=1 p", ""},
	} {
		if got, err := c.dialect.Print(logic.MustParse(c.formula)); got != c.want || (err == nil) != (got != "") {
			t.Errorf("%s in %s is %q, %v", c.formula, c.dialect, got, err)
		}
	}
}

// sabot's parser reads the operators of both tools, which makes it a second opinion on the printers.
func TestDialectsReadBack(t *testing.T) {
	for dialect, l := range map[Dialect]generate.Logic{Vitamin: generate.OL, NuSMV: generate.CTL} {
		printed := 0
		for seed := range uint64(1000) {
			_, f := generate.Random(seed, generate.RandomOptions{Logic: l, Plain: true})
			text, err := dialect.Print(f)
			isParaphrased := dialect == NuSMV && strings.ContainsAny(f.String(), "RW")
			if err != nil || isParaphrased || dialect == Vitamin && strings.ContainsAny(text, "AE") {
				continue
			}
			printed++
			g, err := logic.Parse(strings.NewReplacer("TRUE", "true", "FALSE", "false").Replace(text))
			if err != nil || !reflect.DeepEqual(f, g) {
				t.Fatalf("%v is %s in %s, which reads as %v, %v", f, text, dialect, g, err)
			}
		}
		if printed < 100 {
			t.Errorf("%s printed only %d formulas", dialect, printed)
		}
	}
}
