package format

import (
	"errors"
	"strings"
	"testing"

	"sabot/qbf"
)

func copyFormula(t testing.TB) *qbf.Formula {
	in, err := Read(strings.NewReader("p cnf 3 2\na 1 2 0\ne 3 0\n1 -3 0\n-1 -2 3 0\n"), "formula")
	if err != nil {
		t.Fatal(err)
	}
	return in.Formula()
}

// Each of these says that variable 3 is the conjunction of 1 and the negation of 2.
var sameStrategies = []string{
	"aag 3 2 0 2 1\n2\n4\n6\n1\n6 5 2\ni0 1\ni1 2\no0 3\no1 result\nc\nany comment\n",
	"\ufeffaag 3 2 0 2 1\r\n2\r\n4\r\n6\r\n1\r\n6 5 2\r\ni0 1\r\ni1 2\r\no0 3\r\no1 result",
	"aig 3 2 0 2 1\n6\n1\n\x01\x03i0 1\ni1 2\no0 3\no1 result\n",
	"aag 3 2 0 1 1 0 0\n2\n4\n6\n6 3 4\ni0 2\ni1 1\no0 3\n",
	"aag 9 2 0 2 3\n4\n2\n6\n18\n6 16 16\n16 18 2\n18 5 1\n",
}

func TestStrategiesAsOtherToolsWriteThem(t *testing.T) {
	f := copyFormula(t)
	for _, text := range sameStrategies {
		s, err := ReadStrategy(strings.NewReader(text), "s", f)
		if err != nil || s.Winner != qbf.Exists {
			t.Fatalf("%q: %v", text, err)
		}
		for row := range 4 {
			if got := s.Play(f.Prefix, func(v qbf.Var) bool { return row&int(v) != 0 })[3]; got != (row == 1) {
				t.Errorf("%q gives %v in row %d", text, got, row)
			}
		}
	}
}

func TestBadStrategiesAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "s:1: expected an AIGER header",
		"aag 1 1 0\n":                           "expected a count",
		"aag 2 1 1 0 0\n2\n4 2\n":               "no latches",
		"aag 2000000000 0 0 0 0\n":              "do not fit",
		"aag 1 1 0 1 0\n2\n8\n":                 "s:3: expected a literal up to 3",
		"aag 2 2 0 0 0\n2\n2\n":                 "s:3: literal 2 is odd, constant or defined twice",
		"aag 3 1 0 1 0\n2\n6\n":                 "literal 6 is used, but",
		"aag 4 1 0 1 2\n2\n6\n6 8 2\n8 6 2\n":   "depends on itself",
		"aig 3 2 0 1 1\n6\n\x01":                "gate 1 of 1 is damaged",
		"aig 3 2 0 1 1\n6\n\x00\x01":            "depends on itself",
		"aag 1 1 0 0 0\n2\ni4 x\n":              "s:3: expected the name",
		"aag 3 2 0 0 0\n2\n6\n":                 `variable "3" is the other player's`,
		"aag 2 2 0 0 0\n2\n4\ni0 1\ni1 1\n":     `variable "1" twice`,
		"aag 0 0 0 0 0\nc\nsabot lemmas 1\nl x": "s:4: expected a literal",
	} {
		_, err := ReadStrategy(strings.NewReader(text), "s", copyFormula(t))
		_, isPlaced := errors.AsType[*Error](err)
		if err == nil || !strings.Contains(err.Error(), want) || isPlaced == errors.Is(err, ErrOtherFormula) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzReadStrategy(f *testing.F) {
	for _, text := range sameStrategies {
		f.Add(text + "\nc\nsabot lemmas 1\nl 5 6\nk 6\n")
	}
	formula := copyFormula(f)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := ReadStrategy(strings.NewReader(text), "s", formula)
		if err != nil {
			return
		}
		var again strings.Builder
		if err := WriteStrategy(&again, formula, s, Binary); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadStrategy(strings.NewReader(again.String()), "again", formula); err != nil {
			t.Fatal(err)
		}
	})
}
