package sabot

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sabot/encode/portfolio"
	"sabot/encode/symbolic"
	"sabot/logic"
	"sabot/qbf/external"
)

// An Engine is a way to decide formulas. All give the same verdicts, where they give one.
type Engine uint8

// The engines.
const (
	Auto     Engine = iota // every method that suits the question; the one to use
	QBF                    // unrolls the game into ever deeper QBFs
	Explicit               // tries every move; for tiny models
	BDD                    // decision diagrams; for multi-agent models and charts only, where it is what Auto runs
	Rounds                 // the game search alone; for graphs, and elsewhere the same as Auto
)

var engineNames = [...]string{Auto: "auto", QBF: "qbf", Explicit: "explicit", BDD: "bdd", Rounds: "rounds"}

func (e Engine) String() string { return engineNames[e] }

// ParseEngine finds an engine by its name.
func ParseEngine(name string) (Engine, error) {
	i := slices.Index(engineNames[:], strings.ToLower(name))
	if i < 0 {
		return 0, fmt.Errorf("the engines are %s", strings.Join(engineNames[:], ", "))
	}
	return Engine(i), nil
}

// portfolioOptions checks the options for a graph, and translates them.
func (o Options) portfolioOptions() (portfolio.Options, error) {
	engine, forGraphs := graphEngines[o.Engine]
	translated := portfolio.Options{
		Engine:   engine,
		Jobs:     o.Jobs,
		MaxDepth: -1,
		Certify:  o.Certify,
		Plans:    o.Plans,
		Why:      o.Why,
		Progress: o.Progress,
		Stats:    o.Stats,
	}
	if o.MaxDepth != nil {
		translated.MaxDepth = *o.MaxDepth
	}
	var err error
	switch {
	case o.MaxDepth != nil && *o.MaxDepth < 0:
		err = fmt.Errorf("the maximum depth %d is negative", *o.MaxDepth)
	case o.Jobs < 0:
		err = fmt.Errorf("the number of jobs %d is negative", o.Jobs)
	case o.Plans < 0:
		err = fmt.Errorf("the number of plans %d is negative", o.Plans)
	case o.Engine == BDD:
		err = errors.New("the bdd engine is for ISPL models only")
	case !forGraphs:
		err = fmt.Errorf("there is no engine %d", o.Engine)
	case o.Certify && o.Engine != Auto && o.Engine != Rounds:
		err = fmt.Errorf("certificates and strategies come from the engines auto and rounds, not %v", o.Engine)
	case o.Solver != "":
		translated.Solver, err = parseSolver(o.Solver, o.Engine)
	}
	return translated, err
}

var graphEngines = map[Engine]portfolio.Engine{
	Auto:     portfolio.Auto,
	Rounds:   portfolio.Rounds,
	QBF:      portfolio.QBF,
	Explicit: portfolio.Explicit,
}

// symbolicEngines are the engines of multi-agent models and of charts.
var symbolicEngines = []Engine{symbolic.ByDiagrams: BDD, symbolic.ByUnrolling: QBF, symbolic.ByListing: Explicit}

// symbolicEngine returns the engine that the options of a multi-agent model or of charts ask for.
func symbolicEngine(asked *Engine) Engine {
	if asked == nil || *asked == Auto || *asked == Rounds {
		return BDD
	}
	return *asked
}

// symbolicOptions checks the options for a multi-agent model, and translates them.
func (o AgentOptions) symbolicOptions() (symbolic.Options, error) {
	engine := symbolicEngine(o.Engine)
	switch {
	case o.MaxDepth != nil && *o.MaxDepth < 0, o.Jobs < 0:
		return symbolic.Options{}, errors.New("the maximum depth and the number of jobs must not be negative")
	case !slices.Contains(symbolicEngines, engine):
		return symbolic.Options{}, fmt.Errorf("there is no engine %d", engine)
	}
	return newSymbolicOptions(engine, o.MaxDepth, o.Jobs, o.Solver, o.Stats)
}

// symbolicOptions checks the options for charts, and translates them.
func (o ChartOptions) symbolicOptions() (symbolic.Options, error) {
	engine := symbolicEngine(o.Engine)
	switch {
	case !slices.Contains(symbolicEngines, engine):
		return symbolic.Options{}, errors.New("the engines for charts are auto, bdd, qbf and explicit")
	case o.MaxDepth != nil && (engine != QBF || *o.MaxDepth < 0):
		err := errors.New("a maximum depth is for the qbf engine, and is a number of events from 0 up")
		return symbolic.Options{}, err
	}
	return newSymbolicOptions(engine, o.MaxDepth, o.Jobs, o.Solver, o.Stats)
}

func newSymbolicOptions(
	engine Engine, maxDepth *int, jobs int, solver string, stats func(logic.DepthStats),
) (symbolic.Options, error) {
	method := symbolic.Method(slices.Index(symbolicEngines, engine))
	options := symbolic.Options{Method: method, MaxDepth: symbolic.Unbounded, Jobs: jobs, Stats: stats}
	if maxDepth != nil {
		options.MaxDepth = *maxDepth
	}
	var err error
	if solver != "" {
		options.Solver, err = parseSolver(solver, engine)
	}
	return options, err
}

func parseSolver(line string, engine Engine) (external.Command, error) {
	if engine != QBF {
		return nil, fmt.Errorf("an external solver is for the qbf engine, not %v", engine)
	}
	solver, err := external.Parse(line)
	if err != nil {
		return nil, fmt.Errorf("the solver's command: %w", err)
	}
	return solver, nil
}
