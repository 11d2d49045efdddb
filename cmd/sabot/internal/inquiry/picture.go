package inquiry

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"sabot"
	"sabot/cmd/sabot/internal/draw"
	"sabot/cmd/sabot/internal/input"
	"sabot/cmd/sabot/internal/limits"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/logic"
	"sabot/logic/ispl"
)

// DrawGraph draws the graph at path and, if a formula is given, its verdicts and one line of play. It shows at most
// maxStates states, or the default number for 0.
func (s *Showing) DrawGraph(ctx context.Context, path string, texts []string, maxStates int) (*draw.Picture, error) {
	m, f, err := s.read(path, texts)
	if err != nil {
		return nil, err
	}
	if f == nil {
		return draw.New(m, nil, maxStates), nil
	}
	if m.Initial() == logic.NoState && f.Question() == nil && f.DependsOnState() {
		return s.drawVerdicts(ctx, m, f, maxStates)
	}
	checker, result, err := s.prove(ctx, m, f)
	if err != nil {
		return nil, err
	}
	e, err := explain(ctx, result)
	if err != nil {
		return nil, err
	}
	picture := draw.New(m, e, maxStates)
	picture.Title = fmt.Sprintf("%v at %s: %v", e.Holds, e.State(e.Start), e.Formula)
	if !e.HasTraveller() {
		picture.Title = fmt.Sprintf("%v: %v", e.Holds, e.Formula)
	}
	colour(ctx, picture, checker, e.Formula, result.Elapsed)
	return picture, nil
}

// drawVerdicts draws a model without an initial state, from which no play can start.
func (s *Showing) drawVerdicts(
	ctx context.Context, m *logic.Model, f *logic.Formula, maxStates int,
) (*draw.Picture, error) {
	s.Reader.Note("the model names no initial state, so no play is shown; give one with --initial STATE")
	checker, err := sabot.NewChecker(m, sabot.Options{AllStates: true, Jobs: s.Jobs})
	if err != nil {
		return nil, err
	}
	picture := draw.New(m, nil, maxStates)
	picture.Title = f.String()
	colour(ctx, picture, checker, f, 0)
	return picture, nil
}

// colour finds the verdicts of a picture's states. Some may be far harder than the one that was asked, so it gives up
// on them after a few times as long as that took.
func colour(ctx context.Context, picture *draw.Picture, checker *sabot.Checker, f *logic.Formula, took time.Duration) {
	limited, stop := context.WithTimeout(ctx, patience(ctx, took))
	defer stop()
	verdicts, _ := limits.Await(ctx, func() ([]logic.Verdict, error) {
		return checker.Verdicts(limited, f, picture.IDs())
	})
	picture.Colour(verdicts)
}

// patience returns the time for something that nobody has asked for, beside a check that took so long.
func patience(ctx context.Context, took time.Duration) time.Duration {
	limit := 3*time.Second + 2*took
	deadline, hasDeadline := ctx.Deadline()
	if hasDeadline {
		return min(limit, time.Until(deadline)/4)
	}
	return limit
}

// DrawSystem draws the reachable states of a multi-agent model and, if a formula is given, the reasons for its
// verdict. It shows at most maxStates states, or the default number for 0.
func (s *Showing) DrawSystem(
	ctx context.Context, m *ispl.Model, texts []string, uniform bool, maxStates int,
) (*draw.System, error) {
	checker, err := sabot.NewAgentChecker(m, sabot.AgentOptions{Uniform: uniform})
	if err != nil {
		return nil, err
	}
	f, err := s.agentFormula(m, texts)
	if err != nil {
		return nil, err
	}
	var caption []string
	if f != nil {
		result, _ := checker.Check(ctx, f) // only an external solver can fail
		if result.Verdict == logic.Unknown {
			return nil, result.Reason
		}
		caption = append(caption, fmt.Sprintf("%v: %v", result.Verdict, f))
	}
	maxStates = cmp.Or(maxStates, draw.DefaultStates)
	excerpt, err := checker.Excerpt(ctx, f, maxStates)
	if err != nil {
		return nil, err
	}
	if len(excerpt.States) == maxStates {
		most := phrase.Plural(maxStates, "state")
		caption = append(caption, "at most "+most+" shown; + marks one with further successors")
	}
	picture := draw.NewSystem(m, excerpt)
	picture.Caption = caption
	s.Reader.Note(checker.Notes(ctx)...)
	return picture, nil
}

// agentFormula returns the formula that is given, or nil. The model's own do not count.
func (s *Showing) agentFormula(m *ispl.Model, texts []string) (*ispl.Formula, error) {
	if len(texts)+len(s.FormulaFiles) == 0 {
		return nil, nil
	}
	formulas, err := input.AgentFormulas(m, texts, s.FormulaFiles)
	if err != nil {
		return nil, err
	}
	if len(formulas) > 1 {
		return nil, severalFormulas(len(formulas))
	}
	return formulas[0], nil
}
