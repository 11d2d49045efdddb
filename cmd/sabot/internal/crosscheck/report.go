package crosscheck

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/tool"
)

// shownLines is how much of a case's file a description shows.
const shownLines = 30

// Describe returns a case, and what each checker said of it.
func (p Panel) Describe(r Result) string {
	var b strings.Builder
	c, format := r.Case, ""
	if c.Kind() == instance.Game {
		format = "dot"
	}
	if c.Kind() == instance.QBF || len(c.Model.Edges()) <= shownLines {
		var file strings.Builder
		if err := c.Write(&file, format); err == nil && strings.Count(file.String(), "\n") <= shownLines {
			b.WriteString(file.String())
		}
	}
	if c.Formula != nil {
		fmt.Fprintf(&b, "formula: %.2000s\n", c.Formula)
	}
	for i, answer := range r.Answers {
		fmt.Fprintf(&b, "%s: %s\n", p[i].Name, say(answer, c))
	}
	return b.String()
}

func say(a tool.Answer, c instance.Instance) string {
	switch {
	case a.Status != tool.Answered:
		return strings.TrimSuffix(string(a.Status)+", "+a.Detail, ", ")
	case a.HoldsIn == nil:
		return a.Verdict.String()
	}
	var names []string
	for _, s := range statesWhere(a.HoldsIn) {
		names = append(names, c.Model.Name(s))
	}
	return fmt.Sprintf("%v, holds in {%.2000s}", a.Verdict, strings.Join(names, ", "))
}

// A Suite gathers results for JUnit XML, where a disagreement is a failure and a missing verdict an error.
type Suite struct {
	XMLName  xml.Name   `xml:"testsuite"`
	Name     string     `xml:"name,attr"`
	Tests    int        `xml:"tests,attr"`
	Failures int        `xml:"failures,attr"`
	Errors   int        `xml:"errors,attr"`
	Cases    []testCase `xml:"testcase"`
}

type testCase struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	Seconds string   `xml:"time,attr"`
	Failure *problem `xml:"failure"`
	Error   *problem `xml:"error"`
}

type problem struct {
	Type    Outcome `xml:"type,attr"`
	Message string  `xml:"message,attr"`
	Text    string  `xml:",chardata"`
}

// Add adds a panel's result.
func (s *Suite) Add(p Panel, r Result) {
	c := testCase{Name: r.Case.Name, Class: s.Name, Seconds: fmt.Sprintf("%.3f", r.Took.Seconds())}
	if s.Tests++; r.Outcome != Agreement {
		found := &problem{r.Outcome, p[r.Culprit].Name + ": " + say(r.Answers[r.Culprit], r.Case), p.Describe(r)}
		if r.Outcome == Disagreement {
			s.Failures, c.Failure = s.Failures+1, found
		} else {
			s.Errors, c.Error = s.Errors+1, found
		}
	}
	s.Cases = append(s.Cases, c)
}

// Write writes the suite as a document.
func (s *Suite) Write(w io.Writer) error {
	text, err := xml.MarshalIndent(s, "  ", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s<testsuites>\n%s\n</testsuites>\n", xml.Header, text)
	}
	return err
}
