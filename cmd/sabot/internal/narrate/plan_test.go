package narrate_test

import (
	"io"
	"slices"
	"testing"

	"sabot"
	"sabot/cmd/sabot/internal/draw"
	"sabot/cmd/sabot/internal/narrate"
	"sabot/cmd/sabot/internal/report"
	"sabot/cmd/sabot/internal/tell"
	"sabot/logic"
	"sabot/logic/explicit"
	"sabot/logic/generate"
)

func explain(t *testing.T, m *logic.Model, f *logic.Formula) *narrate.Explanation {
	result, err := sabot.Check(t.Context(), m, f.String(), sabot.Options{Certify: true, Jobs: 1})
	if err != nil {
		t.Fatal(f, err)
	}
	s, err := result.Strategy()
	if err != nil {
		t.Fatal(f, err)
	}
	e, err := narrate.Explain(t.Context(), s)
	if err != nil {
		t.Fatal(f, err)
	}
	return e
}

// Someone who carries out the rows of a plan for "now" stays within the budget, and by brute force reaches the goal.
func TestAPlanForNowWorks(t *testing.T) {
	changing := 0
	for seed := range uint64(1500) {
		m, goal := generate.Random(seed, generate.RandomOptions{Logic: generate.CTL, Features: generate.ModelFeatures | generate.Gates | generate.Counting})
		budget := 2 * slices.MinFunc(m.Edges(), func(a, b logic.Edge) int { return int(a.Cost/2 - b.Cost/2) }).Cost
		player := logic.Player{Side: logic.Team, Budget: min(max(budget, logic.Unit), logic.MaxCost)}
		f := &logic.Formula{Op: logic.Now, Quantifier: logic.Quantifier{Demon: player, Angel: player}, Left: goal}
		if m.Validate(f) != nil {
			continue
		}
		e := explain(t, m, f)
		if !e.Holds {
			continue
		}
		var turned []logic.Switch
		spent := map[bool]logic.Cost{}
		for _, change := range e.Plan() {
			turned, spent[change.On] = append(turned, change.Switch), spent[change.On].Plus(e.Cost(change.Switch, change.On))
		}
		holds, err := explicit.New(m).EvalAfter(t.Context(), &logic.Formula{Op: logic.Now, Left: goal}, turned)
		if err != nil || !holds[m.Initial()] || max(spent[true], spent[false]) > player.Budget {
			t.Fatalf("seed %d: %v: the plan %v costs %v, and gives %v, %v", seed, f, e.Plan(), spent, holds, err)
		}
		changing += min(len(turned), 1)
	}
	if changing < 50 {
		t.Errorf("only %d plans change anything", changing)
	}
}

// A walk that is given as a change's reason is one of the model, and needs that change's switch.
func TestWalksPassThroughTheirChanges(t *testing.T) {
	found := 0
	for seed := range uint64(3000) {
		m, f := generate.Random(seed, generate.RandomOptions{Features: generate.AllFeatures})
		e := explain(t, m, f)
		p := draw.New(m, e, 0)
		for _, change := range e.Plan() {
			walk := p.WalkThrough(change)
			needs := func(arc logic.Arc) bool {
				return arc.Own == change.Switch || slices.Contains(arc.Shared, change.Switch)
			}
			if walk != nil && !slices.ContainsFunc(walk, needs) {
				t.Fatalf("seed %d: %v does not need %s", seed, walk, e.Switch(change.Switch))
			}
			for i := 1; i < len(walk); i++ {
				if walk[i].From != walk[i-1].To {
					t.Fatalf("seed %d: %v is no walk", seed, walk)
				}
			}
			found += min(len(walk), 1)
		}
	}
	if found < 20 {
		t.Errorf("only %d changes have a walk", found)
	}
}

func TestPicturesFollowThePlay(t *testing.T) {
	for seed := range uint64(1000) {
		m, f := generate.Random(seed, generate.RandomOptions{Features: generate.AllFeatures})
		e := explain(t, m, f)
		if len(e.Text()) == 0 || e.JSON() == nil {
			t.Fatalf("seed %d: nothing is said", seed)
		}
		for _, limit := range []int{2, 0} {
			p := draw.New(m, e, limit)
			if err := p.WriteDOT(io.Discard); err != nil || limit > 0 && len(p.States) > limit {
				t.Fatalf("seed %d: %d states, %v", seed, len(p.States), err)
			}
			section := report.NewSection(p, e, tell.PlanRows(e))
			if len(section.Frames) <= len(p.Rounds) {
				t.Fatalf("seed %d: a round has no frame", seed)
			}
			for _, frame := range section.Frames {
				isDrawn := frame.At >= 0
				if isDrawn != e.HasTraveller() || !isDrawn && frame.Step >= 0 {
					t.Fatalf("seed %d: the traveller is drawn wrongly for %+v", seed, frame)
				}
			}
		}
		p, round := draw.New(m, e, 0), 0
		for r := range e.Replay() {
			now := p.Rounds[round]
			round++
			if p.States[now.At].ID != r.To || r.Steps && r.From != r.To && (now.Step < 0 || slices.Contains(now.Cut, now.Step)) {
				t.Fatalf("seed %d: %v: round %d is %v, and is drawn as %v", seed, f, round, r.Round, now)
			}
		}
		for _, change := range e.Plan() {
			drawn := slices.ContainsFunc(p.Edges, func(edge draw.Edge) bool { return edge.Own == change.Switch && (edge.PlannedCut || edge.PlannedAdd) })
			if kind := m.Arena().Kind(change.Switch); !drawn && (kind == logic.EdgeSwitch || kind == logic.PairSwitch) {
				t.Fatalf("seed %d: %v: %s is not drawn", seed, f, e.Switch(change.Switch))
			}
		}
	}
}
