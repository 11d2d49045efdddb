package crosscheck

import (
	"encoding/xml"
	"fmt"
	"io"
)

// A junitSuite gathers results for JUnit XML, where a disagreement is a failure and a missing verdict an error.
// An undecided game is skipped.
type junitSuite struct {
	XMLName  xml.Name   `xml:"testsuite"`
	Name     string     `xml:"name,attr"`
	Tests    int        `xml:"tests,attr"`
	Failures int        `xml:"failures,attr"`
	Errors   int        `xml:"errors,attr"`
	Skipped  int        `xml:"skipped,attr,omitempty"`
	Cases    []testCase `xml:"testcase"`
}

type testCase struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	Seconds string   `xml:"time,attr"`
	Failure *problem `xml:"failure"`
	Error   *problem `xml:"error"`
	Skipped *problem `xml:"skipped"`
}

type problem struct {
	Type    outcome `xml:"type,attr,omitempty"`
	Message string  `xml:"message,attr"`
	Text    string  `xml:",chardata"`
}

// Add adds a panel's result.
func (s *junitSuite) Add(p panel, r result) {
	c := testCase{Name: r.Case.Name, Class: s.Name, Seconds: fmt.Sprintf("%.3f", r.Took.Seconds())}
	s.Tests++
	if r.Outcome != agreement {
		message := p[r.Culprit].Name + ": " + say(r.Answers[r.Culprit], r.Case)
		found := &problem{Type: r.Outcome, Message: message, Text: p.Describe(r)}
		switch r.Outcome {
		case disagreement:
			s.Failures++
			c.Failure = found
		case undecided:
			s.Skipped++
			c.Skipped = &problem{Message: message}
		default:
			s.Errors++
			c.Error = found
		}
	}
	s.Cases = append(s.Cases, c)
}

// junitSuites has a suite for each comparison.
type junitSuites []junitSuite

// Write writes the suites as a document.
func (s junitSuites) Write(w io.Writer) error {
	text, err := xml.MarshalIndent(s, "  ", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s<testsuites>\n%s\n</testsuites>\n", xml.Header, text)
	}
	return err
}
