package bench

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/family"
	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/tool"
	"sabot/cmd/sabot/internal/usage"
	"sabot/internal/collect"
	"sabot/logic"
	"sabot/logic/modelio"
	"sabot/qbf/solver"
)

// A Job is a run that is still to do.
type Job struct {
	Run
	file   *instance.File // nil for a generated instance
	kind   instance.Kind  // in the form that is posed
	known  logic.Verdict  // from the label of its file
	solver tool.Tool
	method solver.Method // of sabot solve
}

// Jobs returns the sweep's runs, those of an instance together.
func (s *Sweep) Jobs() ([]Job, error) {
	questions, err := s.questions()
	if err != nil {
		return nil, err
	}
	var jobs []Job
	for _, question := range questions {
		forms, err := s.forms(question)
		if err != nil {
			return nil, err
		}
		before := len(jobs)
		for _, posed := range forms {
			jobs = append(jobs, s.sabotRuns(posed)...)
			jobs = append(jobs, s.otherRuns(posed)...)
		}
		if len(jobs) == before {
			return nil, fmt.Errorf("no solver takes %s: %s", question.Instance, whoTakesWhat)
		}
	}
	return jobs, s.accountForSolvers(jobs)
}

const whoTakesWhat = "a QBF solver's command has no {model}, a checker's has {model} and {formula}, " +
	"and for ISPL or charts only {model}; --method is for QBFs and games, and bdd for ISPL and charts"

// accountForSolvers refuses a program or a method that was named and has no run. It notes a solver that lacks some.
func (s *Sweep) accountForSolvers(jobs []Job) error {
	all := map[string]bool{}
	taken := map[string]map[string]bool{} // the instances, by solver
	for _, job := range jobs {
		if taken[job.Solver] == nil {
			taken[job.Solver] = map[string]bool{}
		}
		taken[job.Solver][job.Instance] = true
		all[job.Instance] = true
	}
	named := collect.Map(s.others, func(o otherSolver) string { return o.name })
	if s.Methods != nil {
		named = append(named, collect.Map(s.methods, solverName)...)
	}
	for _, name := range named {
		if taken[name] == nil {
			return fmt.Errorf("%s takes none of the instances: %s", name, whoTakesWhat)
		}
	}
	for _, name := range slices.Concat(named, s.Engines) {
		passed := len(all) - len(taken[name])
		if passed > 0 {
			console.Notes(s.Quiet, fmt.Sprintf("%s does not run on %d of %s, being for another kind",
				name, passed, phrase.Plural(len(all), "instance")))
		}
	}
	return nil
}

// questions returns a job for each instance, which has no solver yet.
func (s *Sweep) questions() ([]Job, error) {
	var questions []Job
	var last family.Spec
	for _, spec := range s.specs {
		// A parameter out of range is an error now, rather than hours into the sweep.
		if spec.Family != last.Family || !maps.Equal(spec.Params, last.Params) {
			if _, err := spec.Make(); err != nil {
				return nil, err
			}
		}
		last = spec
		f, _ := family.Find(spec.Family)
		question := Question{Instance: spec.Name(), Spec: spec}
		questions = append(questions, Job{Run: Run{Question: question}, kind: f.Kind})
	}
	for _, file := range s.files {
		question, err := questionIn(file)
		if err != nil {
			return nil, err
		}
		questions = append(questions, s.atEachDepth(question)...)
	}
	isGame := func(job Job) bool { return job.kind == instance.Game }
	if s.depths != nil && !slices.ContainsFunc(questions, isGame) {
		return nil, usage.Errorf("--depth is for games on graphs, and no family or file named is one")
	}
	return questions, nil
}

// questionIn returns the job for a file. An unrolled game has the parameters and the verdict of its label.
func questionIn(file instance.File) (Job, error) {
	digest, err := file.Digest()
	if err != nil {
		return Job{}, err
	}
	label := file.Label()
	question := Question{Instance: file.Name, SHA256: digest}
	if label.Spec != nil {
		if err := json.Unmarshal(label.Spec, &question.Spec); err != nil {
			return Job{}, fmt.Errorf("%s: the comment that names the instance is damaged: %w", file.Path, err)
		}
	}
	return Job{Run: Run{Question: question}, file: &file, kind: file.Kind, known: label.Verdict}, nil
}

// atEachDepth returns the game in a file at each of the depths, and any other question as it is.
func (s *Sweep) atEachDepth(question Job) []Job {
	if s.depths == nil || question.kind != instance.Game {
		return []Job{question}
	}
	if !instance.TakesDepth(question.file.Formula) {
		console.Notes(s.Quiet, question.Instance+" has no path for --depth to bound, and so runs once")
		return []Job{question}
	}
	return collect.Map(s.depths, func(depth string) Job {
		job := question
		job.Instance += "-depth" + depth
		job.Params = family.Values{"depth": depth}
		return job
	})
}

// forms returns a QBF in each of its forms, and a multi-agent model with each of its formulas.
func (s *Sweep) forms(question Job) ([]Job, error) {
	switch question.kind {
	case instance.Game, instance.Charts:
		return []Job{question}, nil
	case instance.ISPL:
		return eachFormula(question)
	}
	var posed []Job
	for _, form := range s.Forms {
		job := question
		if form != "qbf" {
			job.As = form
			job.kind = instance.Game
		}
		posed = append(posed, job)
	}
	return posed, nil
}

func eachFormula(model Job) ([]Job, error) {
	in, err := model.instance()
	if err != nil {
		return nil, err
	}
	count := in.NumFormulas()
	if count < 2 {
		return []Job{model}, nil
	}
	var posed []Job
	for n := 1; n <= count; n++ {
		job := model
		job.Instance = fmt.Sprint(model.Instance, "#", n)
		job.Formula = n
		posed = append(posed, job)
	}
	return posed, nil
}

// sabotRuns returns a run of a posed question for each of sabot's engines or methods that takes it.
func (s *Sweep) sabotRuns(posed Job) []Job {
	if !s.runsSabot {
		return nil
	}
	if posed.kind == instance.QBF {
		return s.methodRuns(posed)
	}
	var jobs []Job
	if s.Methods != nil && posed.kind == instance.Game && posed.As == "" {
		jobs = s.methodRuns(posed)
	}
	for _, engine := range s.enginesFor(posed.kind) {
		command := []string{s.Self, "check"}
		if posed.kind == instance.Charts {
			command = []string{s.Self, "charts", "{command}"}
		}
		command = append(command, "{model}", "--engine", engine, "--jobs", "1", "--quiet", "--json")
		if posed.kind == instance.Game {
			command = append(command, "-f", "{formula_file}")
		}
		posed.Solver = engine
		posed.solver = tool.Tool{Command: command}
		jobs = append(jobs, posed)
	}
	return jobs
}

// methodRuns returns a run of sabot solve for each method. Like any QBF solver, it gets a game unrolled to QDIMACS.
func (s *Sweep) methodRuns(posed Job) []Job {
	return collect.Map(s.methods, func(method solver.Method) Job {
		command := []string{s.Self, "solve", "--method", method.String(), "--jobs", "1", "--quiet", "--json"}
		posed.Solver = solverName(method)
		posed.method = method
		posed.solver = tool.Tool{Command: command, Solver: true}
		if posed.kind == instance.Game {
			posed.solver.Format = "qdimacs"
		}
		return posed
	})
}

func (s *Sweep) enginesFor(kind instance.Kind) []string {
	switch {
	case kind == instance.Game && s.Engines == nil:
		return []string{"auto"}
	case kind == instance.Game:
		return slices.DeleteFunc(slices.Clone(s.Engines), func(engine string) bool { return engine == "bdd" })
	case s.Engines == nil:
		return []string{"bdd"}
	}
	// The rounds engine is for graphs. Here auto runs in its place, and the rows say so.
	var engines []string
	for _, engine := range s.Engines {
		if engine == "rounds" {
			engine = "auto"
		}
		if !slices.Contains(engines, engine) {
			engines = append(engines, engine)
		}
	}
	return engines
}

// otherRuns returns a run of a posed question for each other solver that takes it.
func (s *Sweep) otherRuns(posed Job) []Job {
	var jobs []Job
	for _, other := range s.others {
		if !other.takes(posed.kind) {
			continue
		}
		posed.solver = other.Tool
		if posed.kind == instance.ISPL {
			posed.solver = other.onISPL
		}
		posed.Solver = other.name
		posed.Command = posed.solver.Command.String()
		posed.Syntax = posed.solver.Syntax.Words().String()
		jobs = append(jobs, posed)
	}
	return jobs
}

func (o otherSolver) takes(kind instance.Kind) bool {
	switch kind {
	case instance.QBF:
		return o.Solver
	case instance.Game:
		return o.Solver || o.TakesFormula() || o.HoldsFormulas() // a QBF solver gets the game unrolled
	case instance.ISPL:
		return !o.Solver && !o.TakesFormula() && o.Format != string(modelio.SMV)
	}
	return !o.Solver && !o.TakesFormula() && !o.HoldsFormulas() // the question is in the charts' own files
}
