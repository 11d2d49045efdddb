package crosscheck

import (
	"fmt"
	"strings"

	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/tool"
	"sabot/internal/collect"
	"sabot/logic/ispl"
)

// shownLines is how much of a case's file a description shows.
const shownLines = 50

// Describe returns a case, and what each checker said of it.
func (p panel) Describe(r result) string {
	var b strings.Builder
	c := r.Case
	b.WriteString(shortFile(c))
	if c.Formula != nil {
		fmt.Fprintf(&b, "formula: %.2000s\n", c.Formula)
	}
	if c.Kind() == instance.ISPL && b.Len() == 0 {
		m, _ := ispl.Parse(c.Name, c.Program) // as sabot has done before it answered
		fmt.Fprintf(&b, "formula: %.2000s\n", m.Formulas[0])
	}
	for i, answer := range r.Answers {
		fmt.Fprintf(&b, "%s: %s\n", p[i].Name, say(answer, c))
	}
	return b.String()
}

// shortFile returns a case's file, or "" if it is too long to show.
func shortFile(c instance.Instance) string {
	format := ""
	if c.Kind() == instance.Game {
		if len(c.Model.Edges()) > shownLines {
			return ""
		}
		format = "dot"
	}
	var file strings.Builder
	err := c.Write(&file, format)
	if err != nil || strings.Count(file.String(), "\n") > shownLines {
		return ""
	}
	return file.String()
}

// say puts an answer into words.
func say(a tool.Answer, c instance.Instance) string {
	switch {
	case a.Status != tool.Answered:
		return strings.TrimSuffix(string(a.Status)+", "+a.Detail, ", ")
	case a.HoldsIn == nil:
		return a.Verdict.String()
	}
	names := collect.Map(statesWhere(a.HoldsIn), c.Model.Name)
	return fmt.Sprintf("%v, holds in {%.2000s}", a.Verdict, strings.Join(names, ", "))
}
