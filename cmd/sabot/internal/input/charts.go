package input

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"sabot"
	"sabot/cmd/sabot/internal/usage"
	"sabot/logic"
	"sabot/logic/charts"
)

// ChartVerbs are the commands of "sabot charts".
var ChartVerbs = []string{"monitor", "consistent", "reach", "refines", "check", "step", "realize"}

// furtherFiles says what a verb takes after the specification, if anything.
var furtherFiles = map[string]string{
	"monitor": "a trace",
	"step":    "a trace",
	"reach":   "a file of goals",
	"refines": "another specification",
	"check":   "one or more automata",
}

// A Cast says who the agents of charts are.
type Cast struct {
	Roles       map[string]int // the number of members of each
	Environment []string       // nil leaves it to the charts
}

// AddEnvironment reads a list of agents, such as "a,b". After an empty list, no agent is of the environment.
func (c *Cast) AddEnvironment(list string) error {
	if c.Environment == nil {
		c.Environment = []string{}
	}
	for name := range strings.SplitSeq(list, ",") {
		name = strings.Trim(name, `" `)
		if name != "" {
			c.Environment = append(c.Environment, name)
		}
	}
	return nil
}

// AddRoles reads a list such as "Client=3,Server=2".
func (c *Cast) AddRoles(list string) error {
	if c.Roles == nil {
		c.Roles = map[string]int{}
	}
	for pair := range strings.SplitSeq(list, ",") {
		name, number, _ := strings.Cut(pair, "=")
		members, err := strconv.Atoi(strings.TrimSpace(number))
		if err != nil || members < 1 {
			return errors.New("write it like Member=3, with a number from 1 up")
		}
		c.Roles[strings.TrimSpace(name)] = members
	}
	return nil
}

// A ChartJob is a command of "sabot charts" with its files.
type ChartJob struct {
	Verb  string
	Files []string // the specification is first

	// Load fills these.
	Spec     *charts.Spec
	Automata []*charts.Automaton
	Checker  *sabot.ChartChecker
	other    *charts.Spec
}

// NewChartJob reads a verb and the names of its files.
func NewChartJob(args []string) (*ChartJob, error) {
	verbs := strings.Join(ChartVerbs, ", ")
	if len(args) == 0 {
		return nil, usage.Errorf("name a command: %s", verbs)
	}
	job := &ChartJob{Verb: strings.ToLower(args[0]), Files: args[1:]}
	if job.Verb == "translate" {
		return nil, usage.Errorf("to write charts as LTL, run: sabot translate SPEC.puml")
	}
	if !slices.Contains(ChartVerbs, job.Verb) {
		near, found := logic.Nearest(job.Verb, ChartVerbs)
		if found {
			return nil, usage.Errorf("there is no command %q; did you mean %s?", args[0], near)
		}
		return nil, usage.Errorf("there is no command %q; the commands are %s", args[0], verbs)
	}
	further := furtherFiles[job.Verb]
	hasFurther := len(job.Files) == 2 || len(job.Files) > 2 && job.Verb == "check"
	switch {
	case further == "" && len(job.Files) != 1:
		return nil, usage.Errorf("%s takes one file, the specification", job.Verb)
	case further != "" && !hasFurther:
		return nil, usage.Errorf("%s takes a specification, and then %s", job.Verb, further)
	}
	return job, OneStandardInput(job.Files)
}

func (j *ChartJob) String() string { return j.Verb + " " + strings.Join(j.Files, " ") }

// Load reads all files but a trace.
func (j *ChartJob) Load(cast Cast, options sabot.ChartOptions) (err error) {
	j.Spec, err = charts.Load(j.Files[0], cast.Roles)
	if err != nil {
		return err
	}
	if slices.Contains([]string{"monitor", "check", "step", "realize"}, j.Verb) {
		if err := j.Spec.RequireRule(); err != nil {
			return err
		}
	}
	if cast.Environment != nil {
		if err := j.Spec.SetEnvironment(cast.Environment); err != nil {
			return err
		}
	}
	switch j.Verb {
	case "reach", "refines":
		j.other, err = charts.Load(j.Files[1], cast.Roles)
	case "check":
		err = j.loadAutomata()
	}
	if err != nil {
		return err
	}
	j.Checker, err = sabot.NewChartChecker(j.Spec, options)
	return err
}

func (j *ChartJob) loadAutomata() error {
	for _, file := range j.Files[1:] {
		automaton, err := charts.LoadAutomaton(file)
		if err != nil {
			return err
		}
		j.Automata = append(j.Automata, automaton)
	}
	return nil
}

// Goals returns the existential charts for each of which the job seeks a run.
func (j *ChartJob) Goals() []*charts.Chart {
	switch j.Verb {
	case "consistent":
		return j.Spec.Existential()
	case "reach":
		return j.other.Existential()
	}
	return nil
}

// RefinesNoRule reports whether the job is a refines that is true only because the other file has no universal chart.
func (j *ChartJob) RefinesNoRule() bool { return j.Verb == "refines" && len(j.other.Universal()) == 0 }

// Question returns the question of any verb but monitor and realize.
func (j *ChartJob) Question(ctx context.Context) (*sabot.ChartQuestion, error) {
	switch j.Verb {
	case "reach":
		return j.Checker.ReachQuestion(j.other)
	case "refines":
		return j.Checker.RefinesQuestion(j.other), nil
	case "check":
		return j.Checker.CheckQuestion(j.Automata...)
	case "step":
		return WithTrace(ctx, j, j.Checker.StepQuestion)
	}
	return j.Checker.ConsistentQuestion(), nil
}

// WithTrace opens the job's trace, and passes it to use with the name that messages call it.
func WithTrace[T any](
	ctx context.Context, j *ChartJob, use func(context.Context, string, io.Reader) (T, error),
) (T, error) {
	path := j.Files[1]
	if path == "-" {
		return use(ctx, "standard input", os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		var none T
		return none, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	defer file.Close()
	return use(ctx, path, file)
}
