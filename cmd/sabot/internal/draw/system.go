package draw

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"sabot/logic"
)

// A System is a picture of some states of a multi-agent model.
type System struct {
	Caption []string // lines
	States  []SystemState
	Steps   []SystemStep
}

// A SystemState is a box with some lines of text.
type SystemState struct {
	Lines   []string
	Initial bool
	Verdict logic.Verdict
}

// A SystemStep joins two indices of States. One without Moves is no part of the witness or the strategy.
type SystemStep struct {
	From, To int
	Moves    []string
	IsView   bool // it is no step: the states look the same to some agents
}

// Write writes the picture in one of the Formats.
func (s *System) Write(ctx context.Context, w io.Writer, format string) error {
	return render(ctx, w, format, s.writeDOT)
}

func (s *System) writeDOT(w io.Writer) error {
	const maxLine, maxLines, maxMoves = 60, 12, 4
	lines := func(lines []string, most, width int) string {
		var shown []string
		for _, line := range lines[:min(len(lines), most)] {
			shown = append(shown, Shown(line, width))
		}
		if len(lines) > most {
			shown = append(shown, fmt.Sprintf("and %d more", len(lines)-most))
		}
		return label(shown...)
	}
	b := bufio.NewWriter(w)
	fmt.Fprintf(b, "digraph {\n  graph [rankdir=LR, fontname=Helvetica, fontsize=11, pad=0.2, nodesep=0.3, ranksep=0.35, label=%s]\n", lines(append(slices.Clip(s.Caption), s.key()), maxLines, 2*maxTitle))
	fmt.Fprintf(b, "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=11, color=%q]\n", plainColour)
	fmt.Fprintf(b, "  edge [fontname=Helvetica, fontsize=10, arrowsize=0.7, color=%q]\n", plainColour)
	for i, state := range s.States {
		start := ""
		if state.Initial {
			start = ", peripheries=2, color=black"
		}
		fmt.Fprintf(b, "  n%d [label=%s, fillcolor=%q%s]\n", i, lines(state.Lines, maxLines, maxLine), fills[state.Verdict], start)
	}
	for _, step := range s.Steps {
		style := ""
		if len(step.Moves) > 0 {
			style = fmt.Sprintf("label=%s, color=%q, fontcolor=%q, penwidth=2.2", lines(step.Moves, maxMoves, maxLine), stepColour, stepColour)
		}
		if step.IsView {
			style += ", style=dashed, dir=none"
		}
		fmt.Fprintf(b, "  n%d -> n%d [%s]\n", step.From, step.To, style)
	}
	b.WriteString("}\n")
	return b.Flush()
}

func (s *System) key() string {
	key := []string{"double border: initial"}
	for verdict, text := range [...]string{logic.Holds: "green: true from here", logic.Fails: "orange: false from here"} {
		if text != "" && slices.ContainsFunc(s.States, func(state SystemState) bool { return state.Verdict == logic.Verdict(verdict) }) {
			key = append(key, text)
		}
	}
	if slices.ContainsFunc(s.Steps, func(step SystemStep) bool { return len(step.Moves) > 0 }) {
		key = append(key, "blue: what shows the verdict")
	}
	return strings.Join(key, "; ")
}
