package crosscheck

import (
	"context"
	"fmt"
	"strings"

	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/process"
	"sabot/cmd/sabot/internal/progress"
	"sabot/cmd/sabot/internal/tool"
	"sabot/internal/collect"
)

// Compare puts the cases in the paths, or else random ones, to the checkers. It prints and saves those on which they
// part, and then a summary.
func (o *Options) Compare(ctx context.Context, paths []string) (process.Code, error) {
	comparisons, err := newComparisons(ctx, *o, paths)
	if err != nil {
		return process.BadInput, err
	}
	return o.run(ctx, comparisons)
}

func (o *Options) run(ctx context.Context, comparisons []*comparison) (process.Code, error) {
	var tallies []*tally
	var suites junitSuites
	for _, c := range comparisons {
		t, err := c.askAll(ctx)
		if err != nil {
			return process.BadInput, err
		}
		tallies = append(tallies, t)
		suites = append(suites, t.suite)
	}
	if o.JUnit != "" {
		if err := output.Write(ctx, o.JUnit, suites.Write); err != nil {
			return process.BadInput, err
		}
	}
	saved := map[string]bool{}
	for i, c := range comparisons {
		if err := c.shrinkAndSave(ctx, tallies[i].kept, saved); err != nil {
			return process.BadInput, err
		}
	}
	for i, c := range comparisons {
		c.printSummary(tallies[i])
	}
	return exitCode(tallies), nil
}

// askAll puts every case to the panel.
func (c *comparison) askAll(ctx context.Context) (*tally, error) {
	t := &tally{keep: c.Keep, counts: map[outcome]int{}, failures: map[string]bool{}}
	t.suite.Name = "crosscheck"
	if c.large {
		t.suite.Name = "crosscheck-large"
	}
	bar := progress.NewBar(c.Cases, c.Quiet)
	defer bar.Clear()
	err := c.panel.Run(ctx, c.Cases, c.Jobs, c.drawCase, func(r result) {
		if c.large && r.lacksOnlyTimeOrRoom() {
			r.Outcome = undecided
		}
		t.add(r)
		if c.Keep == 0 && r.Outcome != agreement && r.Outcome != undecided {
			bar.Clear()
			printResult(titleOf(r), c.panel.Describe(r))
		}
		if c.JUnit != "" {
			t.suite.Add(c.panel, r)
		}
		bar.Step(fmt.Sprintf("%d agree, %d disagree", t.counts[agreement], t.counts[disagreement]))
	})
	return t, err
}

// exitCode judges a run. Undecided games do not count against it, unless it has nothing else.
func exitCode(tallies []*tally) process.Code {
	counts := map[outcome]int{}
	all := 0
	for _, t := range tallies {
		for o, n := range t.counts {
			counts[o] += n
			all += n
		}
	}
	switch {
	case counts[disagreement] > 0:
		return process.Fails
	case counts[agreement] == 0 || counts[agreement]+counts[undecided] < all:
		return process.Unknown
	}
	return process.OK
}

// A tally counts results, and keeps the first few disagreements and one result for each of the first few failures.
type tally struct {
	keep     int
	counts   map[outcome]int
	tooDeep  int             // cases in which the qbf engine took no part
	checked  int             // cases in which the last checker gave a winning assignment
	failures map[string]bool // the kinds that are kept
	kept     []result
	suite    junitSuite
}

func (t *tally) add(r result) {
	t.counts[r.Outcome]++
	if r.Answers[len(r.Answers)-1].Status == tooDeep {
		t.tooDeep++
	}
	if r.Answers[len(r.Answers)-1].Detail == assignmentWins {
		t.checked++
	}
	if r.Outcome == agreement || r.Outcome == undecided {
		return
	}
	if r.Outcome == disagreement {
		if t.counts[disagreement] <= t.keep {
			t.kept = append(t.kept, r)
		}
		return
	}
	failure := string(r.Outcome) + r.Failure()
	if !t.failures[failure] && len(t.failures) < t.keep {
		t.failures[failure] = true
		t.kept = append(t.kept, r)
	}
}

func (c *comparison) printSummary(t *tally) {
	names := collect.Map(c.panel, func(member checker) string { return phrase.Printable(member.Name) })
	count := func(status tool.Status) int { return t.counts[outcome(status)] }
	cases := phrase.Plural(c.Cases, "case")
	if c.large && c.inputs == nil {
		cases = fmt.Sprintf("%s of %d to %d states", phrase.Plural(c.Cases, "game"), largeMinStates, largeMaxStates)
	}
	summary := fmt.Sprintf("%s on %s: %d agree, %d disagree, %d crashed",
		strings.Join(names, " against "), cases, t.counts[agreement], t.counts[disagreement], count(tool.Crashed))
	if c.large {
		summary += fmt.Sprintf(", %d undecided", t.counts[undecided])
	} else {
		summary += fmt.Sprintf(", %d timed out, %d unreadable", count(tool.TimedOut), count(tool.Unreadable))
	}
	for _, status := range []tool.Status{tool.GaveUp, tool.Skipped} {
		if count(status) > 0 {
			summary += fmt.Sprintf(", %d %s", count(status), status)
		}
	}
	if t.checked > 0 {
		summary += "; " + phrase.Plural(t.checked, "assignment") + " confirmed"
	}
	fmt.Fprintln(console.Stdout, summary)
	if t.tooDeep > 0 {
		fmt.Fprintf(console.Stdout, "qbf took no part in %d of them, which need more than %d rounds\n",
			t.tooDeep, unrolledRounds)
	}
}

func titleOf(r result) string { return fmt.Sprintf("%s: %s", r.Case.Name, r.Outcome) }

func printResult(title, body string) {
	fmt.Fprintln(console.Stdout, phrase.Printable(title))
	for line := range strings.Lines(body) {
		line = strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  ")
		fmt.Fprintln(console.Stdout, "  "+phrase.Printable(line))
	}
	fmt.Fprintln(console.Stdout)
}
