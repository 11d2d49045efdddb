package crosscheck

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sabot"
	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/solution"
	"sabot/cmd/sabot/internal/tool"
	"sabot/qbf"
	"sabot/qbf/external"
	"sabot/qbf/format"
	"sabot/qbf/solver"
	"sabot/qbf/verify"
)

// shrinkAndSave reports each result. Those that shrink to the same case are saved once: saved has their folders.
func (c *comparison) shrinkAndSave(ctx context.Context, results []result, saved map[string]bool) error {
	for _, r := range results {
		title := titleOf(r)
		if tool.Status(r.Outcome) == tool.Skipped {
			printResult(title, c.panel.Describe(r))
			continue
		}
		eachStepIsSlow := r.lacksOnlyTimeOrRoom()
		if !eachStepIsSlow {
			shrinking, cancel := context.WithTimeout(ctx, c.ShrinkTime)
			r = c.panel.Shrink(shrinking, r, c.Games.fragment)
			title += ", shrunk to " + sizeInWords(r.Case)
			if shrinking.Err() != nil {
				title += " when --shrink-time ran out"
			}
			cancel()
		}
		dir := filepath.Join(c.Folder, fmt.Sprintf("%s-%.8s", r.Outcome, r.Case.Digest()))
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

func sizeInWords(c instance.Instance) string {
	switch {
	case c.CNF != nil:
		return phrase.Plural(c.CNF.NumVars, "variable") + " and " + phrase.Plural(c.CNF.NumClauses(), "clause")
	case c.Circuit != nil:
		signs := c.Circuit.Circuit.Polarities(c.Circuit.Output)
		used := c.Circuit.Prefix.Filter(func(v qbf.Var) bool { return signs[v] != 0 })
		return phrase.Plural(used.Count(qbf.Exists)+used.Count(qbf.Forall), "variable")
	case c.Kind() == instance.ISPL:
		return phrase.Plural(strings.Count(c.Program, "\n"), "line")
	}
	return phrase.Plural(c.Model.NumStates(), "state")
}

// save writes a case as the other tool got it, with sabot's certificate, a script that replays it, and a log.
// It returns the report with which the log begins.
func (c *comparison) save(ctx context.Context, r result, dir string) (string, error) {
	files, command, err := c.stage(ctx, r.Case, dir)
	if err != nil {
		return "", err
	}
	report := c.panel.Describe(r)
	if r.Outcome == disagreement {
		proofs, lines := c.prove(ctx, r.Case, files[len(files)-1], dir)
		files = append(files, proofs...)
		report += lines
	}
	report += fmt.Sprintf("replay: %v\n", external.Command{"sh", filepath.Join(dir, "replay.sh")})
	log := report
	if c.Against != "" {
		run := r.Answers[len(r.Answers)-1].Run
		log += fmt.Sprintf("\n$ %v\n%s%s(%s)\n", command, run.Stdout, run.Stderr, run.Status)
	}
	files = append(files,
		tool.File{Name: "report.log", Data: []byte(log)},
		tool.File{Name: "replay.sh", Data: c.replayScript(dir)})
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	for _, f := range files {
		if err := output.Write(ctx, filepath.Join(dir, f.Name), output.Text(string(f.Data))); err != nil {
			return "", err
		}
	}
	return report, nil
}

// stage is like [tool.Tool.Stage]. If the other tool gets a game in a form that sabot cannot read back as one, the
// game's own files come last.
func (c *comparison) stage(
	ctx context.Context, in instance.Instance, dir string,
) (files []tool.File, command external.Command, err error) {
	posed := in
	if c.unrolls() {
		posed, err = c.unroller().unrolled(ctx, in)
		if err != nil {
			return nil, nil, err
		}
	}
	files, command, err = c.other.Stage(posed, dir)
	isTranslated := c.unrolls() || c.kind == instance.Game && c.other.HoldsFormulas()
	if err != nil || !isTranslated {
		return files, command, err
	}
	own, _, err := tool.Tool{}.Stage(in, dir)
	return append(files, own...), command, err
}

// prove returns the files that prove sabot's verdict on a case, which is staged in a file, and the lines of the
// report that say how to verify them in dir.
func (c *comparison) prove(
	ctx context.Context, in instance.Instance, staged tool.File, dir string,
) (files []tool.File, report string) {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	if c.kind == instance.ISPL {
		return nil, secondOpinion(ctx, in, filepath.Join(dir, staged.Name))
	}
	verifying := func(model, proof string) external.Command {
		return external.Command{"sabot", "verify", filepath.Join(dir, model), filepath.Join(dir, proof)}
	}
	model := staged.Name
	if c.kind == instance.QBF {
		model = reductionFile
		strategy, err := strategyEvidence(ctx, staged)
		if err != nil {
			report += fmt.Sprintf("no strategy: %v\n", err)
		} else {
			files = append(files, strategy)
			report += fmt.Sprintf("winning strategy: %v\n", verifying(staged.Name, strategy.Name))
		}
	}
	evidence, err := certify(ctx, in)
	if err != nil {
		return files, report + fmt.Sprintf("no certificate: %v\n", err)
	}
	report += fmt.Sprintf("valid certificate: %v\n", verifying(model, certificateFile))
	return append(files, evidence...), report
}

// secondOpinion returns the lines of a report on a multi-agent model at a path, for which there are no certificates.
func secondOpinion(ctx context.Context, in instance.Instance, path string) string {
	answer, err := agentEngine(sabot.AgentOptions{Engine: new(sabot.Explicit)})(ctx, in)
	if err != nil {
		answer = undecidedFor(err)
	}
	return fmt.Sprintf("sabot's explicit engine: %s\nexplanation: %v\n",
		say(answer, in), external.Command{"sabot", "check", path, "--explain"})
}

// strategyEvidence returns the winning strategy for the QBF in a file, once the verifier has accepted it.
func strategyEvidence(ctx context.Context, formula tool.File) (tool.File, error) {
	read, err := format.Read(bytes.NewReader(formula.Data), formula.Name)
	if err != nil {
		return tool.File{}, err
	}
	strategy := solution.Find(ctx, read, solver.Options{Jobs: 1, Strategy: true}).Strategy
	if strategy == nil {
		return tool.File{}, context.Cause(ctx)
	}
	var text bytes.Buffer
	f := read.Formula()
	err = errors.Join(format.WriteStrategy(&text, f, strategy, format.Text), verify.Strategy(ctx, f, strategy))
	return tool.File{Name: "case.aag", Data: text.Bytes()}, err
}

// replayScript returns a script that asks about the case in dir once more.
func (c *comparison) replayScript(dir string) []byte {
	command := external.Command{os.Args[0], "crosscheck", dir, "--keep", "0", "--timeout", c.Timeout.String()}
	if c.kind == instance.QBF {
		command = append(command, "--logic", "qbf")
	}
	if c.large {
		command = append(command, "--only", onlyLarge)
	}
	if c.Against != "" {
		command = append(command, "--against", c.Against)
		command = append(command, c.Syntax.Words()...)
	}
	return fmt.Appendf(nil, "# Run this from the folder where crosscheck ran.\nexec %v\n", command)
}
