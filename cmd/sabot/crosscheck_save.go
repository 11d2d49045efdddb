package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"sabot/cmd/sabot/internal/crosscheck"
	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/tool"
	"sabot/qbf"
	"sabot/qbf/external"
)

// shrinkAndSave reports each result. Those that shrink to the same case are saved once.
func (c *comparison) shrinkAndSave(ctx context.Context, results []crosscheck.Result) error {
	saved := map[string]bool{}
	for _, r := range results {
		title := fmt.Sprintf("%s: %s", r.Case.Name, r.Outcome)
		switch tool.Status(r.Outcome) {
		case tool.Skipped:
			printResult(title, c.panel.Describe(r))
			continue
		case tool.TimedOut, tool.GaveUp: // each step would take the whole time limit
		default:
			limited, cancel := context.WithTimeout(ctx, c.shrinkTime)
			r = c.panel.Shrink(limited, r, c.games.Fragment)
			if title += ", shrunk to " + sizeOf(r.Case); limited.Err() != nil {
				title += " when --shrink-time ran out"
			}
			cancel()
		}
		dir := filepath.Join(c.output, fmt.Sprintf("%s-%.8s", r.Outcome, r.Case.Digest()))
		if saved[dir] {
			printResult(title+", as in "+dir, "")
			continue
		}
		saved[dir] = true
		report, err := c.save(ctx, r, dir)
		if err != nil {
			return err
		}
		printResult(title, report)
	}
	return nil
}

func sizeOf(c instance.Instance) string {
	switch {
	case c.CNF != nil:
		return plural(c.CNF.NumVars, "variable") + " and " + plural(c.CNF.NumClauses(), "clause")
	case c.Circuit != nil:
		signs := c.Circuit.Circuit.Polarities(c.Circuit.Output)
		used := c.Circuit.Prefix.Filter(func(v qbf.Var) bool { return signs[v] != 0 })
		return plural(used.Count(qbf.Exists)+used.Count(qbf.Forall), "variable")
	}
	return plural(c.Model.NumStates(), "state")
}

func printResult(title, body string) {
	fmt.Fprintln(stdout, printable(title))
	for line := range strings.Lines(body) {
		fmt.Fprintln(stdout, "  "+printable(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  ")))
	}
	fmt.Fprintln(stdout)
}

// save writes a case as the other tool got it, with sabot's certificate, a script that replays it, and a log.
// It returns the report with which the log begins.
func (c *comparison) save(ctx context.Context, r crosscheck.Result, dir string) (string, error) {
	files, command, err := c.other.Stage(r.Case, dir)
	if err != nil {
		return "", err
	}
	report, model := c.panel.Describe(r), files[len(files)-1].Name
	if r.Outcome == crosscheck.Disagreement {
		limited, cancel := context.WithTimeout(ctx, c.timeout)
		defer cancel()
		if c.kind == instance.QBF {
			if strategy, err := strategyEvidence(limited, files[len(files)-1]); err != nil {
				report += fmt.Sprintf("no strategy: %v\n", err)
			} else {
				files = append(files, strategy)
				verify := external.Command{"sabot", "verify", filepath.Join(dir, model), filepath.Join(dir, strategy.Name)}
				report += fmt.Sprintf("winning strategy: %v\n", verify)
			}
		}
		if evidence, err := crosscheck.Evidence(limited, r.Case); err != nil {
			report += fmt.Sprintf("no certificate: %v\n", err)
		} else {
			if files = append(files, evidence...); c.kind == instance.QBF {
				model = crosscheck.ReductionFile
			}
			verify := external.Command{"sabot", "verify", filepath.Join(dir, model), filepath.Join(dir, crosscheck.CertificateFile)}
			report += fmt.Sprintf("valid certificate: %v\n", verify)
		}
	}
	report += fmt.Sprintf("replay: %v\n", external.Command{"sh", filepath.Join(dir, "replay.sh")})
	log := report
	if c.against != "" {
		run := r.Answers[len(r.Answers)-1].Run
		log += fmt.Sprintf("\n$ %v\n%s%s(%s)\n", command, run.Stdout, run.Stderr, run.Status)
	}
	files = append(files, tool.File{Name: "report.log", Data: []byte(log)}, tool.File{Name: "replay.sh", Data: c.replay(dir)})
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	for _, f := range files {
		if err := writeFile(ctx, filepath.Join(dir, f.Name), func(w io.Writer) error { _, err := w.Write(f.Data); return err }); err != nil {
			return "", err
		}
	}
	return report, nil
}

// replay returns a script that asks about the case in dir once more.
func (c *comparison) replay(dir string) []byte {
	command := external.Command{os.Args[0], "crosscheck", dir, "--keep", "0", "--timeout", c.timeout.String()}
	if c.kind == instance.QBF {
		command = append(command, "--logic", "qbf")
	}
	if c.against != "" {
		command = append(append(command, "--against", c.against), c.syntax.words()...)
	}
	return fmt.Appendf(nil, "# Run this from the folder where crosscheck ran.\nexec %v\n", command)
}
