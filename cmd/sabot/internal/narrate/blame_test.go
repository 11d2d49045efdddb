package narrate_test

import (
	"slices"
	"strings"
	"testing"

	"sabot/logic"
	"sabot/logic/generate"
	"sabot/logic/modelio"
)

func parse(t *testing.T, text string) *logic.Formula {
	f, err := logic.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestTheLineShowsWhatNoMoveTouches(t *testing.T) {
	const rights = `digraph { initial=ann; ann [atoms=user]; bob [atoms=user]; root [atoms=admin]
		ann -> staff [label=MemberOf]; staff -> ops -> root; ann -> vault [label="a [b]"]
		bob -> root [label=Owns]; bob -> pc [cost=inf, label=RDP]; pc -> root [label=Spare]
		pc -> root [cost=9, label=Session]; ann -> bob [absent=true]; lone }`
	m, err := modelio.Read(strings.NewReader(rights), modelio.DOT, modelio.Options{})
	if err != nil {
		t.Fatal(err)
	}
	const bobsWalk = "at bob: the traveller goes to pc [RDP]\n  3. at pc: the traveller goes to root [Session]"
	for formula, want := range map[string]string{
		"<demon 8> now everywhere (user -> AG !admin)":            bobsWalk,
		"[demon 8] now somewhere (user & EF admin)":               bobsWalk,
		"<demon 8> now (AG !@vault & atmost 0 (user & EF admin))": bobsWalk,
		"<demon 8> X everywhere (user -> AG !@vault & AG !admin)": bobsWalk,
		"<angel 1> now (EF @bob & EF @lone)":                      "cannot reach a state where @lone is true",
		"<angel 1> now everywhere (@ann -> EF @bob & EF @lone)":   "no move would help the angel",
		"<demon 1> now (AG !@staff & AG !@vault) | EF<=1 @vault":  `goes to vault ["a [b]"]`,
	} {
		text := strings.Join(explain(t, m, parse(t, formula)).Text(), "\n")
		if !strings.Contains(text, want) {
			t.Errorf("%s:\n%s\nlacks %s", formula, text, want)
		}
	}
}

// hasLastingWalk reports whether some q reaches a p by arcs that all stay.
func hasLastingWalk(m *logic.Model, stays func(logic.Arc) bool) bool {
	starts, _ := m.Atom("q")
	ends, _ := m.Atom("p")
	reached := slices.Clone(starts)
	for i := 0; i < len(reached); i++ {
		for arc := range m.Arena().Listed(reached[i]) {
			if m.Arena().On(arc.Own) && stays(arc) && !slices.Contains(reached, arc.To) {
				reached = append(reached, arc.To)
			}
		}
	}
	return slices.ContainsFunc(reached, func(s logic.State) bool { return slices.Contains(ends, s) })
}

// A demon who loses is never shown a walk that the rest of her budget could close. If some walk stays whatever she
// does, she is shown such a one.
func TestTheBlamedWalkCannotBeCut(t *testing.T) {
	const budget = 2 * logic.Unit
	f := parse(t, "<demon 2> now everywhere (q -> AG !p)")
	walks := map[bool]int{}
	for seed := range uint64(1500) {
		m, _ := generate.Random(seed, generate.RandomOptions{MinStates: 12, Features: generate.ModelFeatures})
		e := explain(t, m, f)
		if e.Holds || len(e.Line) < 2 || len(e.Line[1].Rounds) == 0 {
			continue
		}
		left := budget
		stays := func(arc logic.Arc) bool {
			isCheap := func(x logic.Switch) bool { return m.Arena().CutCost(x) <= left }
			return !isCheap(arc.Own) && !slices.ContainsFunc(arc.Shared, isCheap)
		}
		isLasting := hasLastingWalk(m, stays)
		cuts := e.Line[0].Rounds[0].Move.Cut
		for _, x := range cuts {
			left -= m.Arena().CutCost(x)
		}
		for _, r := range e.Line[1].Rounds {
			if !stays(r.Arc) || isLasting && cuts != nil {
				t.Fatalf("seed %d:\n%s", seed, strings.Join(e.Text(), "\n"))
			}
		}
		walks[isLasting]++
	}
	if walks[true] < 20 || walks[false] < 20 {
		t.Errorf("too few walks: %v", walks)
	}
}
