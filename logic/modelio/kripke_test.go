package modelio

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sabot/logic"
	"sabot/logic/explicit"
	"sabot/logic/generate"
	"sabot/logic/ispl"
	agents "sabot/logic/ispl/explicit"
)

// awkwardNames are keywords, names that escaping could confuse, and text that would end a comment or a statement.
func awkwardNames() []string {
	names := slices.Concat(smvLanguage.reserved, isplLanguage.reserved, []string{
		"a b", "a_20_b", "a_b", "a__b", "x_a_20_b", "s_a", "a", "_a", "7", "a-b", "é", "\xff", "\x00", "@a", "not",
		"p;\nCTLSPEC FALSE", "--", "/--", "p if", `"`,
	})
	slices.Sort(names)
	return slices.Compact(names)
}

type kripkeCase struct {
	model    *logic.Model
	formulas []*logic.Formula
}

// awkwardCase is a ring in which each awkward name is a state's, and that of an atom which holds there.
func awkwardCase(t *testing.T) (c kripkeCase) {
	names := awkwardNames()
	parts := logic.Parts{Names: names, Atoms: map[string][]logic.State{}}
	for i, name := range names {
		s := logic.State(i)
		parts.Edges = append(parts.Edges, logic.Edge{From: s, To: logic.State((i + 1) % len(names)), Cost: logic.Unit})
		parts.Atoms[name] = []logic.State{s}
		same := &logic.Formula{Op: logic.Implies,
			Left: &logic.Formula{Op: logic.Atom, Name: name}, Right: &logic.Formula{Op: logic.At, Name: name}}
		c.formulas = append(c.formulas,
			&logic.Formula{Op: logic.Globally, Left: same}, &logic.Formula{Op: logic.Next, Left: same.Left})
	}
	var err error
	c.model, err = logic.NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// compareKripke has a checker decide written models, and compares its verdicts with the explicit engine's.
func compareKripke(t *testing.T, format Format, seeds uint64, decide func(text string) []bool) {
	cases := []kripkeCase{awkwardCase(t)}
	for seed := range seeds {
		features := generate.Links | generate.ParallelEdges | generate.Removal | generate.Attributes
		m, f := generate.Random(seed, generate.RandomOptions{Features: features})
		parts := m.Parts()
		if seed%4 == 0 {
			parts.Initial = logic.NoState
		}
		m, _ = logic.NewModel(parts)
		cases = append(cases, kripkeCase{m, []*logic.Formula{logic.Rewrite(f, func(g *logic.Formula) {
			g.Quantifier = logic.Quantifier{Dual: g.Quantifier.Dual}
			g.Bounded = false
		})}})
	}
	for _, c := range cases {
		var want []bool
		for _, f := range c.formulas {
			holds, err := explicit.New(c.model).Eval(t.Context(), f, nil)
			if err != nil {
				t.Fatal(err)
			}
			if c.model.Initial() != logic.NoState {
				holds = holds[c.model.Initial():][:1]
			}
			want = append(want, !slices.Contains(holds, false))
		}
		var text strings.Builder
		if err := WriteKripke(&text, c.model, format, c.formulas...); err != nil {
			t.Fatal(err)
		}
		if got := decide(text.String()); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v:\n%s", got, want, &text)
		}
	}
}

func TestKripkeInISPLKeepsItsVerdicts(t *testing.T) {
	compareKripke(t, ISPL, 300, func(text string) (verdicts []bool) {
		m, err := ispl.Parse("written", text)
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		graph, err := agents.Explore(t.Context(), m)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range m.Formulas {
			holds, _ := graph.Check(t.Context(), f)
			verdicts = append(verdicts, holds)
		}
		return verdicts
	})
}

func TestKripkeInInstalledCheckers(t *testing.T) {
	verdict := regexp.MustCompile(`(?m)is (TRUE|FALSE) in the model|^-- specification .* is (true|false)`)
	for program, format := range map[string]Format{"NuSMV": SMV, "mcmas": ISPL} {
		t.Run(program, func(t *testing.T) {
			if _, err := exec.LookPath(program); err != nil {
				t.Skip(err)
			}
			path := filepath.Join(t.TempDir(), "model."+string(format))
			compareKripke(t, format, 60, func(text string) (verdicts []bool) {
				if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
				output, err := exec.Command(program, path).CombinedOutput()
				if err != nil {
					t.Errorf("%v: %s", err, output)
				}
				for _, match := range verdict.FindAllStringSubmatch(string(output), -1) {
					verdicts = append(verdicts, strings.EqualFold(match[1]+match[2], "true"))
				}
				return verdicts
			})
		})
	}
}

func TestKripkeInSMV(t *testing.T) {
	const dot = `digraph { initial="New York"; atoms=never; b [atoms=next]
		"New York" -> b; "New York" -> b; b -> b; b -> "New York" [absent=true] }`
	m, err := Read(strings.NewReader(dot), DOT, none)
	if err != nil {
		t.Fatal(err)
	}
	const want = `MODULE main
VAR
  state : {s_b, s_New_20_York};
ASSIGN
  init(state) := s_New_20_York;
  next(state) := case
    state = s_b : {s_b};
    state = s_New_20_York : {s_b};
  esac;
DEFINE
  -- "@b"
  x__40_b := state in {s_b};
  never := FALSE;
  -- "next"
  x_next := state in {s_b};
CTLSPEC A[(! x__40_b) U x_next]
`
	var got strings.Builder
	if err := WriteKripke(&got, m, SMV, logic.MustParse("A(!@b U next)")); err != nil || got.String() != want {
		t.Errorf("%v\n%s", err, &got)
	}
	for formula, cause := range map[string]string{
		"<demon 1> X next": "CTL only", "EF<=2 next": "cannot say", "EF nxt": "did you mean",
	} {
		err := WriteKripke(&got, m, SMV, logic.MustParse(formula))
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", formula, err)
		}
	}
}
