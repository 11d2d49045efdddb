package charts_test

import (
	"reflect"
	"slices"
	"testing"

	"sabot/logic/charts"
)

func readDiagram(t *testing.T, lines string) *charts.Spec {
	t.Helper()
	s, err := charts.Parse("f", "Prose, which is not drawn.\n@startuml\n"+lines+"\n@enduml\n", nil)
	if err != nil {
		t.Fatalf("%q: %v", lines, err)
	}
	return s
}

func TestOrdinaryDiagrams(t *testing.T) {
	const m = "a -> b : m"
	for drawn, plain := range map[string]string{
		"a ->> b : m":                       m,
		"b <<-- a : m":                      m,
		"a ->x b : m":                       m,
		`a o-\\o b : m`:                     m,
		"b x/- a : m":                       m,
		"a -[#red]->(9) b : m":              m,
		"{t} “a” -> \"The b\" as b: m":      m,
		"a ->x : m":                         `a -> "x" : m`,
		"a.b->c@d":                          `"a.b" -> "c@d" :`,
		"[o-> a : m\na -->] : n":            "\"[\" -> a : m\na -> \"]\" : n",
		"a <-> b : m":                       "par\n" + m + "\nelse\nb -> a : m\nend",
		"a -> b & c : m":                    "par\n" + m + "\nelse\na -> c : m\nend",
		"title x-ray\n" + m:                 m,
		"a -[hidden]> c\n" + m:              m,
		"alt late\n" + m + "\nend":          "opt\n" + m + "\nend",
		"loop #red 2 times\n" + m + "\nend": m + "\n" + m,

		"group#red Log in [2]\n" + m + "\nend login":        m,
		"a -> b : one \\\r\n' aside\ntw\\\no":               "a -> b : one two",
		"a -> b : m\\ \nb -> a : n\\\\\n" + m:               "a -> b : m\\ \nb -> a : n\\\\ \n" + m,
		"/' one '/ a -> b : '/api/' m\n" + m + " /' two '/": "a -> b : '/api/' m\n" + m,
		"note over \"a:b\"\nc -> d\nend note\n" + m:         m,
		"skinparam a {\nb {\n}\nc d\n}\nlegend e\n" + m:     m,
		"center footer\nc -> d\nendfooter\nnewpage\n" + m:   m,

		"group Main flow\nbox x-ray lab\nend box\n" + m + "\nend":     m,
		"title -> the end\nalt --> all is well\n" + m + "\nelse\nend": "opt\n" + m + "\nend",

		m + "\nreturn r": m + "\nb -> a : r",
		"a -> b ++ : m\nb -> c : n\nactivate c\nc -> c : o\nreturn p\nreturn": m +
			"\nb -> c : n\nc -> c : o\nc -> b : p\nb -> a",
		"autoactivate on\n" + m + "\nb -> c : n\nc --> b : o\nreturn p": m + "\nb -> c : n\nc -> b : o\nb -> a : p",
	} {
		got := readDiagram(t, drawn)
		want := readDiagram(t, "group existential\n"+plain+"\nend")
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q is read as\n%v", drawn, got)
		}
		back, err := charts.Parse("f", got.String(), nil)
		if err != nil || !reflect.DeepEqual(back.Charts[0].Main, got.Charts[0].Main) {
			t.Errorf("%v reads back as %v (%v)", got, back, err)
		}
	}
}

func TestEdgesAreEnvironment(t *testing.T) {
	s := readDiagram(t, "[-> a : m\na -> b : n\nb ->] : o")
	if !slices.Equal(s.Environment, []string{"[", "]"}) {
		t.Errorf("the environment is %q", s.Environment)
	}
}

func TestOnlyGroupsMakeARule(t *testing.T) {
	if readDiagram(t, "group Log in\na -> b : m\nend").RequireRule() == nil {
		t.Error("an example passes for a rule")
	}
	framed := readDiagram(t, "group Log in\ngroup #red Main [x]\ngroup inner\na -> b : m\nend\nend\nend")
	if framed.RequireRule() != nil || len(framed.Charts[0].Main) != 1 {
		t.Errorf("a rule within frames is read as\n%v", framed)
	}
}

func TestOneBranchIsWrittenWithoutAFrame(t *testing.T) {
	only := charts.Messages(charts.Event{Sender: "a", Receiver: "b", Message: "m"})
	for _, kind := range []charts.Kind{charts.Alt, charts.Par} {
		chart := &charts.Chart{Main: []charts.Item{{Kind: kind, Branches: [][]charts.Item{only}}}}
		s := &charts.Spec{Charts: []*charts.Chart{chart}}
		back, err := charts.Parse("f", s.String(), nil)
		if err != nil || !reflect.DeepEqual(back.Charts[0].Main, only) {
			t.Errorf("%v reads back as %v (%v)", s, back, err)
		}
	}
}
