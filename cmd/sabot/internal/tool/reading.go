package tool

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sabot/logic"
	"sabot/qbf/external"
)

// A Status says how a run ended. Results files store these words.
type Status string

// The statuses. Only Answered comes with a verdict.
const (
	Answered    Status = "solved"
	GaveUp      Status = "unknown" // the tool said that it does not know
	TimedOut    Status = "timeout"
	OutOfMemory Status = "memory"
	Crashed     Status = "crash"
	Unreadable  Status = "unreadable"
	Skipped     Status = "skipped" // the tool's format or dialect cannot hold the instance, or its file is faulty
)

// An Answer is what a tool said about one instance.
type Answer struct {
	Status  Status
	Verdict logic.Verdict
	HoldsIn []bool // for each state, if the tool tells
	Detail  string // why there is no verdict
	Run     external.Result
}

// A Reading says where a tool's answer is. The zero value reads a QBF solver by the competitions' conventions, and
// any other tool by sabot's exit codes.
type Reading struct {
	ExitCodes   []int          // for true and for false
	True, False *regexp.Regexp // one of which matches standard output
	States      *regexp.Regexp // whose first group lists the states where the formula holds
}

// NewReading reads the flags that describe a Reading, of which those not given are empty.
func NewReading(exitCodes, yes, no, states string) (r Reading, err error) {
	switch {
	case (yes == "") != (no == ""):
		return r, errors.New("--true-pattern and --false-pattern go together: silence must not count as an answer")
	case len(slices.DeleteFunc([]string{exitCodes, yes, states}, func(s string) bool { return s == "" })) > 1:
		return r, errors.New("read the answer in one way: by exit codes, by true and false patterns, or by a states pattern")
	case exitCodes != "":
		first, second, _ := strings.Cut(exitCodes, ",")
		a, errA := strconv.ParseUint(strings.TrimSpace(first), 10, 8)
		b, errB := strconv.ParseUint(strings.TrimSpace(second), 10, 8)
		if errA != nil || errB != nil || a == b {
			return r, fmt.Errorf("--exit-codes needs two codes, for true and for false, such as 10,20; not %q", exitCodes)
		}
		r.ExitCodes = []int{int(a), int(b)}
	}
	compile := func(pattern string) *regexp.Regexp {
		if pattern == "" || err != nil {
			return nil
		}
		if _, err = regexp.Compile(pattern); err != nil {
			return nil
		}
		return regexp.MustCompile("(?m)" + pattern)
	}
	r.True, r.False, r.States = compile(yes), compile(no), compile(states)
	return r, err
}

// crashReports are what Python, Java, Go and Rust print for an error that nothing caught. The first two then exit
// with 1, which must not pass for "false".
var crashReports = []string{"Traceback (most recent call last)", "Exception in thread", "\ngoroutine 1 [", "' panicked at"}

func (r Reading) read(run external.Result, solver bool, m *logic.Model) Answer {
	reported := func(report string) bool { return bytes.Contains(run.Stderr, []byte(report)) }
	switch {
	case run.OutOfMemory:
		return Answer{Status: OutOfMemory}
	case run.Stopped:
		return Answer{Status: TimedOut}
	case run.ExitCode < 0, run.ExitCode != 0 && slices.ContainsFunc(crashReports, reported):
		return failure(Crashed, run)
	}
	stdout := bytes.ReplaceAll(run.Stdout, []byte("\r\n"), []byte("\n"))
	var yes, no bool
	switch {
	case r.States != nil:
		if match := r.States.FindSubmatch(stdout); match != nil {
			return readStates(string(match[min(1, len(match)-1)]), m)
		}
	case r.True != nil:
		yes, no = r.True.Match(stdout), r.False.Match(stdout)
	case r.ExitCodes != nil:
		yes, no = run.ExitCode == r.ExitCodes[0], run.ExitCode == r.ExitCodes[1]
	case solver:
		value, ok := run.Answer()
		yes, no = ok && value, ok && !value
	case run.ExitCode == 3:
		return failure(GaveUp, run)
	default:
		yes, no = run.ExitCode == 0, run.ExitCode == 1
	}
	switch {
	case yes && no:
		return Answer{Status: Unreadable, Detail: "both the true and the false pattern match"}
	case yes || no:
		return Answer{Status: Answered, Verdict: logic.VerdictOf(yes)}
	case run.ExitCode != 0:
		return failure(Crashed, run)
	}
	return failure(Unreadable, run)
}

// failure quotes what the tool printed if that is short, and else the last line, which most often names the cause.
func failure(status Status, run external.Result) Answer {
	said := bytes.TrimSpace(run.Stderr)
	if len(said) == 0 {
		said = bytes.TrimSpace(run.Stdout)
	}
	if bytes.Count(said, []byte("\n")) > 2 {
		said = said[bytes.LastIndexByte(said, '\n')+1:]
	}
	detail := run.Status
	if len(said) > 0 {
		detail += fmt.Sprintf(": %.300s", bytes.Join(bytes.Fields(said), []byte(" ")))
	}
	return Answer{Status: status, Detail: detail}
}

var listedName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"([^"]*)"|'([^']*)'|([^\s,;{}\[\]()"']+)`)
})

// readStates reads names, perhaps quoted, between spaces, commas and brackets.
func readStates(list string, m *logic.Model) Answer {
	holdsIn := make([]bool, m.NumStates())
	for _, match := range listedName().FindAllStringSubmatch(list, -1) {
		name := match[1] + match[2] + match[3]
		s, err := m.Lookup(name)
		if err != nil {
			return Answer{Status: Unreadable, Detail: fmt.Sprintf("the answer lists %.100q, which is no state", name)}
		}
		holdsIn[s] = true
	}
	return AnswerOf(m, holdsIn)
}

// AnswerOf returns the answer that a formula holds in those states. Its verdict is that at the initial state or, if
// there is none, whether it holds in all.
func AnswerOf(m *logic.Model, holdsIn []bool) Answer {
	holds := !slices.Contains(holdsIn, false)
	if s := m.Initial(); s != logic.NoState {
		holds = holdsIn[s]
	}
	return Answer{Status: Answered, Verdict: logic.VerdictOf(holds), HoldsIn: holdsIn}
}
