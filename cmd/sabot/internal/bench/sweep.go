// Package bench runs sweeps of instances and solvers, each run in a process of its own, and keeps their results.
package bench

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"sabot"
	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/family"
	"sabot/cmd/sabot/internal/filename"
	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/tool"
	"sabot/cmd/sabot/internal/usage"
	"sabot/qbf/solver"
)

// DefaultTimeout is the time on the clock for a run.
const DefaultTimeout = 10 * time.Second

// A Sweep puts every instance, in every form, to every solver that takes it.
type Sweep struct {
	Forms   []string // of instance.Forms, for the QBFs
	Engines []string // sabot's; if there are none, its default for each kind of model
	Methods []string // of sabot solve; if there are none, its default

	Timeout  time.Duration
	CPULimit time.Duration // 0 for none
	Memory   int64
	Retry    bool // repeat every run that gave no verdict
	Parallel int  // runs at once
	Quiet    bool

	Self    string // the path of the sabot program
	Release string // its version

	specs     []family.Spec
	files     []instance.File
	depths    []string // of the games among the files
	methods   []solver.Method
	runsSabot bool
	others    []otherSolver
}

// An otherSolver is a program other than sabot.
type otherSolver struct {
	name string
	tool.Tool
	onISPL tool.Tool // the same, as it gets a multi-agent model and answers for it
}

// AddInstances takes each argument for a family, unless it names none and is on disk or looks like a path.
func (s *Sweep) AddInstances(args []string, selection *family.Selection) (err error) {
	var names, paths []string
	for _, arg := range args {
		_, notFamily := family.Find(arg)
		if notFamily != nil && (filename.Exists(arg) || strings.ContainsAny(arg, `./\`)) {
			paths = append(paths, arg)
		} else {
			names = append(names, arg)
		}
	}
	s.specs, err = selection.Specs(names)
	if err != nil {
		return err
	}
	s.depths = selection.Depths()
	s.files, err = instance.Find(paths, console.Note)
	return err
}

// AddSolvers checks the Engines and the Methods, and adds solvers that are each written COMMAND,
// NAME=COMMAND or just sabot.
func (s *Sweep) AddSolvers(solvers []string, syntax tool.Syntax) error {
	for _, engine := range s.Engines {
		if _, err := sabot.ParseEngine(engine); err != nil {
			return usage.Errorf("--engine does not take %q: %v", engine, err)
		}
	}
	namedCommand := regexp.MustCompile(`(?s)^(?:([\w.+-]+)=)?(.*)`)
	taken := []string{"auto", "rounds", "qbf", "explicit", "bdd", "solve", "check"}
	for _, name := range s.Methods {
		method, err := solver.ParseMethod(name)
		if err != nil {
			return usage.Errorf("--method: %v", err)
		}
		if !slices.Contains(s.methods, method) {
			s.methods = append(s.methods, method)
			taken = append(taken, solverName(method))
		}
	}
	if s.methods == nil {
		s.methods = []solver.Method{solver.Auto}
	}
	s.runsSabot = solvers == nil || s.Engines != nil || s.Methods != nil
	for _, text := range solvers {
		if text == "sabot" {
			s.runsSabot = true
			continue
		}
		parts := namedCommand.FindStringSubmatch(text)
		command := parts[2]
		t, err := syntax.Tool(command)
		if err != nil {
			return err
		}
		onISPL, err := syntax.ToolFor(instance.ISPL, command)
		if err != nil {
			return err
		}
		name := cmp.Or(parts[1], t.Name())
		if slices.Contains(taken, name) {
			return fmt.Errorf("two solvers are called %s; give one a name, as in --solver 'NAME=%s'", name, command)
		}
		taken = append(taken, name)
		s.others = append(s.others, otherSolver{name: name, Tool: t, onISPL: onISPL})
	}
	return nil
}

// solverName returns what the rows call sabot solve with a method.
func solverName(method solver.Method) string {
	if method == solver.Auto {
		return "solve"
	}
	return "solve-" + method.String()
}

// A Shard is one of the parts into which a sweep is split, to run on several machines.
type Shard struct {
	part, parts int // part counts from 1
}

// ParseShard reads a text such as 2/8.
func ParseShard(text string) (s Shard, ok bool) {
	fmt.Sscanf(text, "%d/%d", &s.part, &s.parts)
	isWhole := text == fmt.Sprintf("%d/%d", s.part, s.parts)
	return s, isWhole && 1 <= s.part && s.part <= s.parts
}

// Of returns the shard's jobs. Instances are dealt out in turn, each with all its runs, so that the parts are equally
// hard and an instance's solvers meet on one machine.
func (s Shard) Of(jobs []Job) []Job {
	var own []Job
	dealt := 0
	for i, job := range jobs {
		if i > 0 && job.Instance != jobs[i-1].Instance {
			dealt++
		}
		if dealt%s.parts == s.part-1 {
			own = append(own, job)
		}
	}
	return own
}
