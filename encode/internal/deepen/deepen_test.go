package deepen

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"sabot/internal/work"
	"sabot/logic"
	"sabot/qbf"
)

const never = 1 << 30

// A script is a claim that is proved from some depth on, and takes a fixed amount of work.
type script struct {
	provedAt int
	verdict  logic.Verdict
	cost     time.Duration
	tried    []int
}

func (s *script) claim(meter *work.Meter, depth int) (Instance, error) {
	s.tried = append(s.tried, depth)
	meter.In(time.Nanosecond).Spend(int(s.cost))
	f := &qbf.Formula{Circuit: new(qbf.Circuit), Output: qbf.Const(depth >= s.provedAt)}
	return Instance{Formula: f, IfTrue: logic.Outcome{Verdict: s.verdict}}, nil
}

func gameOf(goals ...Goal) Game {
	var questions []Question
	for _, g := range goals {
		questions = append(questions, Ask(g)...)
	}
	return Game{Questions: len(goals), Afresh: func() []Question { return questions }}
}

func TestBothClaimsAreTriedAtDoublingDepthsUpToTheMaximum(t *testing.T) {
	claim, opposite := &script{provedAt: never}, &script{provedAt: never, cost: time.Second}
	game := gameOf(&Afresh{Claim: claim.claim, Opposite: opposite.claim})
	outcomes, err := Decide(work.New(t.Context()), game, Options{MaxDepth: 9})
	if err != nil || outcomes[0] != (logic.Outcome{Depth: 9}) {
		t.Errorf("got %v, %v", outcomes, err)
	}
	want := []int{0, 1, 2, 4, 8, 9}
	if !slices.Equal(claim.tried, want) || !slices.Equal(opposite.tried, want) {
		t.Errorf("tried %v and %v, want %v", claim.tried, opposite.tried, want)
	}
}

func TestAHardOppositeLagsByItsWork(t *testing.T) {
	for _, c := range []struct {
		maxDepth int
		want     logic.Outcome
		tried    []int
	}{
		{maxDepth: -1, want: logic.Outcome{Verdict: logic.Holds, Depth: 32}, tried: []int{0}},
		{maxDepth: 20, want: logic.Outcome{Verdict: logic.Fails, Depth: 20}, tried: []int{0, 20}},
	} {
		claim := &script{provedAt: 25, verdict: logic.Holds, cost: time.Second}
		opposite := &script{provedAt: 6, verdict: logic.Fails, cost: 10 * time.Second}
		game := gameOf(&Afresh{Claim: claim.claim, Opposite: opposite.claim, OppositeLags: true})
		outcomes, err := Decide(work.New(t.Context()), game, Options{MaxDepth: c.maxDepth})
		if err != nil || outcomes[0] != c.want || !slices.Equal(opposite.tried, c.tried) {
			t.Errorf("up to %d: got %v, %v after the opposite at %v", c.maxDepth, outcomes, err, opposite.tried)
		}
	}
}

func TestAStoppedLoopKeepsTheEasyVerdicts(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := Options{MaxDepth: -1, Progress: func(o logic.Outcome) {
		if o.Depth == 8 {
			cancel()
		}
	}}
	hard, easy := &script{provedAt: never}, &script{provedAt: 2, verdict: logic.Holds}
	outcomes, err := Decide(work.New(ctx), gameOf(&Afresh{Claim: hard.claim}, &Afresh{Claim: easy.claim}), options)
	want := []logic.Outcome{{Depth: 8}, {Verdict: logic.Holds, Depth: 2}}
	if !errors.Is(err, context.Canceled) || !slices.Equal(outcomes, want) {
		t.Errorf("got %v, %v; want %v", outcomes, err, want)
	}
}
