package modelio

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sabot/logic"
	"sabot/logic/explicit"
	"sabot/logic/generate"
)

func writeAndRead(t *testing.T, e *Export, format Format) *logic.Model {
	t.Helper()
	var file bytes.Buffer
	if err := e.Write(&file, format); err != nil {
		t.Fatalf("%s: %v", format, err)
	}
	text := file.String()
	m, err := Read(&file, "", Options{}) // so each format is also told by its first words
	if err != nil {
		t.Fatalf("%s: %v\n%s", format, err, text)
	}
	return m
}

func TestWrittenModelsGiveTheSameVerdicts(t *testing.T) {
	for seed := range uint64(300) {
		var options generate.RandomOptions
		if seed%2 == 1 {
			options.Features = generate.AllFeatures
		}
		m, f := generate.Random(seed, options)
		want, err := explicit.New(m).Eval(t.Context(), f, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, format := range Formats() {
			if format == VITAMIN && !m.Arena().Plain() {
				continue
			}
			back := writeAndRead(t, exportOf(m), format)
			if describe(back) != describe(m) {
				t.Fatalf("seed %d, %s:\n got %s\nwant %s", seed, format, describe(back), describe(m))
			}
			if got, err := explicit.New(back).Eval(t.Context(), f, nil); err != nil || !slices.Equal(got, want) {
				t.Fatalf("seed %d, %s: %v holds in %v (%v), want %v", seed, format, f, got, err, want)
			}
		}
	}
}

// awkwardName joins pieces that mean something in one of the formats.
func awkwardName(random *rand.Rand) string {
	pieces := []string{`"`, `'`, `\`, `\n`, `\N`, " ", "\t", "\n", ",", ";", "|", "#", "#state", "[", "]", "{", "(", ")", "<", ">", "&", "&amp;", "]]>",
		"//", "/*", "->", ":", "=", "+", "é", "名", "😀", "\u0085", "node", "source", "target", "id", "0", "07", "1.5", "-", "a", "NaN", "null", "true"}
	var name string
	for range 1 + random.IntN(3) {
		name += pieces[random.IntN(len(pieces))]
	}
	return name
}

func TestAwkwardNamesSurviveOrAreRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		a, b, atom, label := awkwardName(random), awkwardName(random), awkwardName(random), "x"+awkwardName(random)+"x"
		if a == b {
			continue
		}
		m, err := logic.NewModel(logic.Parts{
			Names:  []string{a, b},
			Labels: map[string][]logic.State{label: {1}},
			Atoms:  map[string][]logic.State{atom: {0}, "p": {0}, atom + "2": nil},
			Edges:  []logic.Edge{{From: 0, To: 1, Cost: 1}, {From: 1, To: 1, Cost: logic.Inf}, {From: 1, To: 0, Cost: logic.MaxCost, Absent: true}},
		})
		if err != nil {
			t.Fatal(err)
		}
		for _, format := range Formats() {
			if err := Write(new(bytes.Buffer), m, format); err != nil {
				if format != CSV && format != TSV && format != VITAMIN || !strings.Contains(err.Error(), "cannot have") {
					t.Fatalf("%s: %v", format, err)
				}
				continue
			}
			back := writeAndRead(t, exportOf(m), format)
			if describe(back) != describe(m) {
				t.Fatalf("%s:\n got %q\nwant %q", format, describe(back), describe(m))
			}
			if got := back.Parts().Labels; !reflect.DeepEqual(got, m.Parts().Labels) && (format != VITAMIN || !strings.Contains(label, "\n")) {
				t.Fatalf("%s: the labels are %v, want %q", format, got, label)
			}
		}
	}
}

// describe prints a model as "initial; absent cost; states with atoms; edges".
func describe(m *logic.Model) string {
	var head, states, edges []string
	if s := m.Initial(); s != logic.NoState {
		head = append(head, "initial="+m.Name(s))
	}
	if m.HasAbsentCost() {
		head = append(head, "absent_cost="+m.AbsentCost().String())
	}
	for s := range logic.State(m.NumStates()) {
		states = append(states, m.Name(s))
	}
	for _, atom := range m.Atoms() {
		holds, _ := m.Atom(atom)
		if len(holds) == 0 {
			head = append(head, "+"+atom)
		}
		for _, s := range holds {
			states[s] += "+" + atom
		}
	}
	if m.Undirected() {
		head = append(head, "undirected")
	}
	a := m.Arena()
	for s := range logic.State(m.NumStates()) {
		if x, ok := a.Removal(s); ok {
			states[s] += fmt.Sprintf("/%v", a.CutCost(x))
		}
		if m.IsRemoved(s) {
			states[s] += "(removed)"
		}
		if m.Gates() != nil && m.Gates()[s] != logic.OrGate {
			states[s] += "(" + gateNames[m.Gates()[s]] + ")"
		}
	}
	for i, e := range m.Edges() {
		if !e.Link || e.From < e.To {
			edges = append(edges, describeEdge(m, i))
		}
	}
	return strings.Join(slices.Concat(head, states, []string{"|"}, edges), " ")
}

// describeEdge prints a>b:COST/ADD_COST&SWITCH=COST. The arrow is ? if the edge is absent, and has a - if it is a link.
func describeEdge(m *logic.Model, i int) string {
	a, e := m.Arena(), m.Edges()[i]
	arrow := map[[2]bool]string{{false, false}: ">", {true, false}: "?", {false, true}: "-", {true, true}: "-?"}[[2]bool{e.Absent, e.Link}]
	text := fmt.Sprintf("%s%s%s:%v", m.Name(e.From), arrow, m.Name(e.To), e.Cost)
	if cost := a.AddCost(a.Arc(i).Own); cost != e.Cost {
		text += fmt.Sprintf("/%v", cost)
	}
	for _, x := range a.Arc(i).Shared {
		if a.Kind(x) == logic.NameSwitch {
			text += fmt.Sprintf("&%s=%v", a.Name(x), a.CutCost(x))
		}
	}
	return text
}

func TestCellsAreNoFormulas(t *testing.T) {
	m, err := Read(strings.NewReader(`digraph { "=1+1" -> "@a" -> "'=b" -> "-5" -> "'c" -> "=1+1" }`), DOT, Options{})
	if err != nil {
		t.Fatal(err)
	}
	var file strings.Builder
	if err := Write(&file, m, CSV); err != nil {
		t.Fatal(err)
	}
	for _, row := range []string{"\n'=1+1,'@a,", "\n'@a,''=b,", "\n''=b,-5,", "\n-5,'c,"} {
		if !strings.Contains(file.String(), row) {
			t.Errorf("no row begins %q in\n%s", row[1:], &file)
		}
	}
	if back := writeAndRead(t, exportOf(m), CSV); describe(back) != describe(m) {
		t.Errorf("got %s, want %s", describe(back), describe(m))
	}
}
