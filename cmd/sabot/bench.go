package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/pflag"

	"sabot"
	"sabot/cmd/sabot/internal/bench"
	"sabot/cmd/sabot/internal/family"
	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/tool"
	"sabot/qbf/external"
)

var benchCommand = &command{
	name:    "bench",
	args:    "FAMILY|FILE|FOLDER... -o RESULTS",
	summary: "time engines and solvers over a sweep of instances",
	about: `Every combination of parameters and seeds, and every file, goes to every solver, in a process of its own.
The families and their parameters are those of 'sabot generate'. A file is a QBF, an ISPL model, or a
graph with its formulas in NAME.txt beside it. Each formula is a run, and each run appends a line to RESULTS;
the same command again does the runs that are missing.

A --solver is a checker if its command has {model}, with {formula} or {formula_file}. Else it is a QBF
solver, whose file comes last or in the place of {qdimacs} or {qcir}, and which gets a game unrolled.

The exit code is 1 if two verdicts contradict each other, and else 0.`,
	examples: `sabot bench grid --size 3..8 --seeds 10 --engine rounds,explicit -o grid.jsonl
sabot bench random --size 12 --density 1..6 --seeds 20 --as qbf,sdl,scl -o density.jsonl
sabot bench instances/ --solver sabot --solver depqbf --timeout 1m --shard 2/8 -o part2.jsonl`,
	setup: func(flags *pflag.FlagSet) runFunc {
		b := benchmark{jobs: 1, params: addSweepFlags(flags), sweep: bench.Sweep{Timeout: 10 * time.Second, Memory: 4 << 30}}
		flags.StringSliceVar(&b.sweep.Forms, "as", []string{"qbf"}, "pose each QBF in these `FORMS`: qbf, sdl, scl")
		flags.StringSliceVar(&b.sweep.Engines, "engine", nil, "run these `ENGINES` of sabot on one core: rounds, qbf, explicit, or bdd for ISPL and charts (default: rounds or bdd, unless --solver is given)")
		flags.StringArrayVar(&b.solvers, "solver", nil, "run this `COMMAND`, or NAME=COMMAND, or just sabot; repeatable")
		b.syntax = addToolFlags(flags)
		flags.Func("timeout", "the `TIME` that a run may take (default 10s)", setDuration(&b.sweep.Timeout))
		flags.Func("max-memory", "the `SIZE` that a run's processes may take (default 4G)", func(text string) (err error) {
			b.sweep.Memory, err = parseSize(text)
			return err
		})
		flags.BoolVar(&b.sweep.Retry, "retry", false, "repeat the runs that gave no verdict")
		addJobsFlag(flags, &b.jobs, "do `N` runs at once (default 1)")
		flags.StringVar(&b.shard, "shard", "1/1", "do only part `I/N` of the sweep, from 1/N to N/N")
		flags.StringVarP(&b.output, "output", "o", "", "append the results to this `FILE`")
		flags.BoolVarP(&b.quiet, "quiet", "q", false, "show no progress")
		return b.run
	},
}

type benchmark struct {
	params        *sweepFlags
	syntax        *toolFlags
	sweep         bench.Sweep
	solvers       []string
	jobs          int
	shard, output string
	quiet         bool
}

func (b *benchmark) run(ctx context.Context, args []string) (exitCode, error) {
	jobs, err := b.plan(args)
	if err != nil {
		return exitBadInput, err
	}
	log, earlier, err := bench.OpenLog(b.output)
	if err != nil {
		return exitBadInput, err
	}
	defer log.Close()
	pending, rows := b.sweep.Pending(jobs, earlier)
	if len(rows) > 0 && !b.quiet {
		note(fmt.Sprintf("%d of %s are in %s already", len(rows), plural(len(jobs), "run"), b.output))
	}
	var referee bench.Referee
	bar, conflicts := newProgress(len(pending), b.quiet), 0
	judge := func(row bench.Row) {
		if conflict := referee.See(row); conflict != "" {
			conflicts++
			bar.say("DISAGREEMENT: " + conflict)
		}
	}
	replaced := map[string]bool{}
	for _, job := range pending {
		replaced[job.Key()] = true
	}
	for _, row := range bench.Latest(earlier) {
		if !replaced[row.Key()] {
			judge(row)
		}
	}
	failed := map[string]bool{}
	err = b.sweep.Do(ctx, pending, b.jobs, func(row bench.Row) error {
		judge(row)
		if kind := row.Label() + string(row.Status); row.Detail != "" && !failed[kind] {
			failed[kind] = true
			bar.say(fmt.Sprintf("note: the first %s of %s is on %s: %s", row.Status, row.Label(), row.Instance, row.Detail))
		}
		bar.step(row.Instance)
		rows = append(rows, row)
		return log.Append(row)
	})
	bar.clear()
	if err != nil {
		return exitBadInput, err
	}
	printTally(rows)
	if conflicts > 0 {
		fmt.Fprintf(stdout, "\nDISAGREEMENT on %s: 'sabot crosscheck' can shrink the case\n", plural(conflicts, "run"))
		return exitFails, nil
	}
	return exitOK, nil
}

// plan checks the command line, and returns the runs of this shard.
func (b *benchmark) plan(args []string) (jobs []bench.Job, err error) {
	var part, parts int
	fmt.Sscanf(b.shard, "%d/%d", &part, &parts)
	s := &b.sweep
	s.Forms, s.Engines = distinctLower(s.Forms), distinctLower(s.Engines)
	switch {
	case len(args) == 0:
		return nil, usagef("name a family, a file or a folder; 'sabot generate --list' shows the families")
	case b.output == "" || b.output == "-" || strings.HasSuffix(b.output, ".gz"):
		return nil, usagef("name a plain file for the results, as in -o results.jsonl")
	case part < 1 || part > parts || b.shard != fmt.Sprintf("%d/%d", part, parts):
		return nil, usagef("--shard is like 2/8, from 1/8 to 8/8; not %q", b.shard)
	case s.Timeout <= 0:
		return nil, usagef("--timeout must be positive")
	}
	if err := cmp.Or(checkForms(s.Forms...), b.addSolvers(), b.addInstances(args)); err != nil {
		return nil, err
	}
	if s.Self, err = os.Executable(); err != nil {
		return nil, err
	}
	if s.Release = version(); !external.LimitsMemory && !b.quiet {
		note("this system does not limit the memory of a run")
	}
	jobs, err = s.Jobs()
	return bench.Shard(jobs, part, parts), err
}

func distinctLower(words []string) []string {
	var distinct []string
	for _, word := range words {
		if word = strings.ToLower(strings.TrimSpace(word)); !slices.Contains(distinct, word) {
			distinct = append(distinct, word)
		}
	}
	return distinct
}

// addInstances takes an argument for a family, unless it names none and is there on disk.
func (b *benchmark) addInstances(args []string) (err error) {
	var names, paths []string
	for _, arg := range args {
		_, unknown := family.Find(arg)
		if _, missing := os.Stat(arg); unknown != nil && (missing == nil || strings.ContainsAny(arg, `./\`)) {
			paths = append(paths, arg)
		} else {
			names = append(names, arg)
		}
	}
	if b.sweep.Specs, err = b.params.specs(names); err == nil {
		b.sweep.Files, err = instance.Find(paths, note)
	}
	return err
}

func (b *benchmark) addSolvers() error {
	s := &b.sweep
	s.Own = b.solvers == nil || s.Engines != nil
	for _, engine := range s.Engines {
		if _, err := sabot.ParseEngine(engine); err != nil {
			return usagef("--engine does not take %q: %v", engine, err)
		}
	}
	named, taken := regexp.MustCompile(`(?s)^(?:([\w.+-]+)=)?(.*)`), []string{"rounds", "qbf", "explicit", "bdd", "solve", "check"}
	for _, text := range b.solvers {
		if text == "sabot" {
			s.Own = true
			continue
		}
		parts := named.FindStringSubmatch(text)
		t, err := b.syntax.tool(parts[2])
		if err != nil {
			return err
		}
		name := cmp.Or(parts[1], t.Name())
		if slices.Contains(taken, name) {
			return errors.New("two solvers are called " + name + "; give one a name, as in --solver 'NAME=" + parts[2] + "'")
		}
		taken, s.Solvers = append(taken, name), append(s.Solvers, bench.Solver{Name: name, Syntax: b.syntax.words().String(), Tool: t})
	}
	return nil
}

// printTally prints, for each solver, how its runs ended and the time that the solved ones took.
func printTally(rows []bench.Row) {
	counts, seconds := map[string]map[string]int{}, map[string]float64{}
	for _, row := range rows {
		if counts[row.Label()] == nil {
			counts[row.Label()] = map[string]int{}
		}
		counts[row.Label()]["runs"]++
		if row.Solved() {
			counts[row.Label()][row.Verdict]++
			seconds[row.Label()] += row.Seconds
		} else {
			counts[row.Label()][string(row.Status)]++
		}
	}
	columns := []string{"runs", "true", "false"}
	for _, status := range []tool.Status{tool.TimedOut, tool.OutOfMemory, tool.GaveUp, tool.Crashed, tool.Unreadable, tool.Skipped} {
		if slices.ContainsFunc(rows, func(row bench.Row) bool { return row.Status == status }) {
			columns = append(columns, string(status))
		}
	}
	w := tabwriter.NewWriter(stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "solver\t%s\tseconds to solve\n", strings.Join(columns, "\t"))
	for _, label := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprint(w, printable(label))
		for _, column := range columns {
			fmt.Fprint(w, "\t", counts[label][column])
		}
		fmt.Fprintf(w, "\t%.2f\n", seconds[label])
	}
	w.Flush()
}
