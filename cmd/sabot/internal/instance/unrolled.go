package instance

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"sabot"
	"sabot/cmd/sabot/internal/export"
	"sabot/cmd/sabot/internal/input"
	"sabot/encode/unroll"
	"sabot/logic"
	"sabot/qbf/format"
)

// A bounding is how a game's formula got its bounds.
type bounding struct {
	depth     int
	unbounded *logic.Formula
}

// Within returns the game with "<=depth" on each path that has no bound. That is another game, whose verdict may
// differ. Among AND states the paths take no bounds, and are exact at every depth.
func (in Instance) Within(depth int) Instance {
	in.bounding = &bounding{depth: depth, unbounded: in.Formula}
	in.Known = logic.Unknown
	if in.Model.Gates() == nil {
		in.Formula = logic.Bound(in.Formula, depth)
	}
	return in
}

// TakesDepth reports whether a formula has a path that a depth would bound.
func TakesDepth(f *logic.Formula) bool { return logic.Bound(f, 0) != f }

// Unrolled returns a game as the QBF that "sabot encode" writes in a format.
func (in Instance) Unrolled(ctx context.Context, to format.Format) (Instance, error) {
	u := export.Unrolling{Depth: unroll.Full, MaxGates: unroll.DefaultMaxGates}
	question := input.Question{}
	question.Formula = in.Formula
	if in.bounding != nil { // so that a refusal can name a depth that fits
		u.Depth = in.bounding.depth
		question.Formula = in.bounding.unbounded
	}
	encoded, err := u.Graph(ctx, in.Name, in.Model, question)
	if err == nil && to == format.DIMACS {
		err = u.ExpandUniversals(encoded)
	}
	if err != nil {
		return Instance{}, fmt.Errorf("%s: %w", in.Name, err)
	}
	return Instance{Name: in.Name, Circuit: encoded.Formula, Comments: encoded.Comments, Known: in.Known}, nil
}

// Decide returns the verdict of a game, which is unknown if ctx ends first.
func (in Instance) Decide(ctx context.Context) (logic.Verdict, error) {
	if in.Known != logic.Unknown {
		return in.Known, nil
	}
	checker, err := sabot.NewChecker(in.Model, sabot.Options{})
	if err != nil {
		return logic.Unknown, err
	}
	result, err := checker.Check(ctx, in.Formula)
	return result.Verdict, err
}

// A Label is what the first comments of an unrolled game say of it.
type Label struct {
	Spec    json.RawMessage // its family, parameters and seed
	Verdict logic.Verdict
}

const (
	specComment    = "sabot instance: "
	verdictComment = "sabot verdict: "
)

// Labelled returns a QBF whose first comments are a Label.
func (in Instance) Labelled(l Label) Instance {
	in.Known = l.Verdict
	in.Comments = append([]string{specComment + string(l.Spec), verdictComment + l.Verdict.String()}, in.Comments...)
	return in
}

// labelIn returns the Label that the start of a QBF's text has, or the zero one.
func labelIn(head string) (l Label) {
	for line := range strings.Lines(strings.ReplaceAll(head, "\r", "\n")) {
		comment := strings.TrimSpace(strings.TrimLeft(line, "\ufeffc#"))
		spec, isSpec := strings.CutPrefix(comment, specComment)
		switch {
		case isSpec:
			l.Spec = json.RawMessage(spec)
		case comment == verdictComment+logic.Holds.String():
			l.Verdict = logic.Holds
		case comment == verdictComment+logic.Fails.String():
			l.Verdict = logic.Fails
		}
	}
	return l
}
