package sabot

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"time"

	"sabot/encode/agents"
	"sabot/encode/symbolic"
	"sabot/logic"
	"sabot/logic/ispl"
	"sabot/logic/ispl/explicit"
	"sabot/logic/modelio"
	"sabot/qbf"
	"sabot/qbf/external"
)

// AgentOptions say how to check a multi-agent model. The zero value asks for the exact verdict, as fast as possible.
type AgentOptions struct {
	// Engine, if nil, is BDD, and so is Rounds, the default engine of graphs. QBF leaves knowledge, O, fairness and LTL to BDD.
	Engine   *Engine
	MaxDepth *int   // give each fixpoint at most this many rounds; the explicit engine always looks to the end
	Jobs     int    // threads for the QBF engine; 0 is one for each core
	Solver   string // for the QBF engine: the command line of an external solver, in place of the built-in one
	// Uniform lets each agent of a coalition choose by its present local state alone, and asks the coalition to win from
	// every reachable state that some member cannot tell from the present one.
	Uniform bool
}

// An AgentResult says whether a formula holds in all initial states of a multi-agent model.
type AgentResult struct {
	logic.Outcome
	Engine  Engine // that gave the outcome
	Reason  error  // why it is Unknown: ErrMaxDepth, the context's cause, a limit of the engine, or another logic
	Elapsed time.Duration
}

// An AgentExplanation is a witness, a counterexample or a table of winning actions.
type AgentExplanation = agents.Explanation

// An AgentStrategy is the whole table of winning actions for one goal.
type AgentStrategy = agents.Strategy

// An AgentExcerpt is as much of a model as a picture can show.
type AgentExcerpt = agents.Excerpt

// LoadISPL reads a multi-agent model from a file, which may be gzipped. The path "-" is standard input.
func LoadISPL(path string) (*ispl.Model, error) {
	text, err := modelio.LoadText(path, modelio.Options{})
	if err != nil {
		return nil, err
	}
	return ispl.Parse(text.Name(), text.String())
}

// CheckAgents parses a formula and decides it. An error means bad input; when ctx is done, the verdict is Unknown.
func CheckAgents(ctx context.Context, m *ispl.Model, formula string, options AgentOptions) (AgentResult, error) {
	f, err := ispl.ParseFormula(m, formula)
	if err != nil {
		return AgentResult{}, err
	}
	checker, err := NewAgentChecker(m, options)
	if err != nil {
		return AgentResult{}, err
	}
	return checker.Check(ctx, f)
}

// An AgentChecker decides formulas on one multi-agent model, and keeps for each what it learnt from those before.
// It is not safe for concurrent use, but several may share a model.
type AgentChecker struct {
	model    *ispl.Model
	engine   Engine
	maxDepth int
	jobs     int
	solver   external.Command
	uniform  bool

	game     *agents.Game
	diagrams *agents.Checker
	graph    *explicit.Graph // made on first use

	blindWin string // the note on the first verdict that rests on a team that sees more than it should
	sawPaths bool   // a formula of LTL or CTL* was decided
}

// NewAgentChecker prepares to check a model.
func NewAgentChecker(m *ispl.Model, o AgentOptions) (*AgentChecker, error) {
	c := &AgentChecker{model: m, engine: BDD, maxDepth: math.MaxInt, jobs: o.Jobs, uniform: o.Uniform}
	if c.jobs == 0 {
		c.jobs = runtime.GOMAXPROCS(0)
	}
	if o.Engine != nil && *o.Engine != Rounds {
		c.engine = *o.Engine
	}
	if o.MaxDepth != nil {
		c.maxDepth = *o.MaxDepth
	}
	var err error
	switch {
	case c.maxDepth < 0, c.jobs < 0:
		return nil, errors.New("the maximum depth and the number of jobs must not be negative")
	case int(c.engine) >= len(engineNames):
		return nil, fmt.Errorf("there is no engine %d", c.engine)
	case o.Solver != "":
		if c.solver, err = parseSolver(o.Solver, c.engine); err != nil {
			return nil, err
		}
	}
	c.game = agents.Compile(m)
	c.diagrams = agents.NewChecker(c.game)
	if o.Uniform {
		c.diagrams.UseUniformStrategies()
	}
	return c, nil
}

// Check decides a formula of the model: one of its Formulas, or one that ispl.ParseFormula read for it. An error means
// that an external solver failed. A formula of a logic that is not supported is Unknown, with that as its Reason.
func (c *AgentChecker) Check(ctx context.Context, f *ispl.Formula) (AgentResult, error) {
	start := time.Now()
	result, err := c.decide(ctx, f)
	if errors.Is(result.Reason, symbolic.ErrDepth) {
		result.Reason = ErrMaxDepth
	}
	if result.Verdict != logic.Unknown {
		c.remember(f, result.Verdict == logic.Holds)
	}
	result.Elapsed = time.Since(start)
	return result, err
}

// HoldsIn lists the reachable states in which a formula holds, and counts those in which it does not. It lists the
// model, and fails if that is too large. Under fairness, a state from which no fair path starts is neither.
func (c *AgentChecker) HoldsIn(ctx context.Context, f *ispl.Formula) (holds []ispl.State, fails int, err error) {
	if f, err = c.decidable(ctx, f); err != nil {
		return nil, 0, err
	}
	if err := c.list(ctx); err != nil {
		return nil, 0, err
	}
	values, err := c.graph.Label(ctx, f)
	for s, value := range values {
		switch value {
		case logic.Holds:
			holds = append(holds, c.graph.States[s])
		case logic.Fails:
			fails++
		}
	}
	return holds, fails, err
}

// Explain says why a formula has its verdict. It returns nil if no initial state counts. An error is ctx's cause.
func (c *AgentChecker) Explain(ctx context.Context, f *ispl.Formula) (*AgentExplanation, error) {
	t, err := c.lower(ctx, f)
	if err != nil {
		return nil, err
	}
	return c.diagrams.Explain(ctx, t)
}

// Strategies returns the whole strategies of the outermost goals that the verdict of a formula rests on. An error is
// ctx's cause, or says that a strategy is too large to list.
func (c *AgentChecker) Strategies(ctx context.Context, f *ispl.Formula) ([]AgentStrategy, error) {
	t, err := c.lower(ctx, f)
	if err != nil {
		return nil, err
	}
	return c.diagrams.Strategies(ctx, t)
}

// Excerpt returns at most so many reachable states: those of the explanation of f, which may be nil, and then those
// nearest to the initial ones.
func (c *AgentChecker) Excerpt(ctx context.Context, f *ispl.Formula, most int) (*AgentExcerpt, error) {
	if f == nil {
		return c.diagrams.Excerpt(ctx, nil, most)
	}
	t, err := c.lower(ctx, f)
	if err != nil {
		return nil, err
	}
	return c.diagrams.Excerpt(ctx, t, most)
}

// Unroll returns the QBF that is true exactly when f holds in all initial states with <=depth on each F, G and U, and
// that depth. A negative one asks for as many rounds as there are reachable states, which is as good as no bound.
func (c *AgentChecker) Unroll(ctx context.Context, f *ispl.Formula, depth, maxGates int) (*qbf.Formula, int, error) {
	t, err := c.lower(ctx, f)
	if err != nil {
		return nil, 0, err
	}
	if depth < 0 {
		depth = c.game.EnoughRounds()
		if counts, _ := c.Count(ctx); counts != nil && counts.States.IsInt64() {
			depth = int(min(int64(depth), counts.States.Int64()))
		}
	}
	instance, err := c.game.Unroll(ctx, t, symbolic.Unrolling{Depth: depth, MaxGates: maxGates})
	return instance, depth, err
}

// decidable returns f in a form that the engines take, or the reason why it has none.
func (c *AgentChecker) decidable(ctx context.Context, f *ispl.Formula) (*ispl.Formula, error) {
	switch {
	case f.Kind == ispl.Unsupported:
		return nil, errors.New(f.Refusal())
	case !c.uniform || !f.Has(func(f *ispl.Formula) bool { return f.Kind == ispl.Strategic }):
		return f, nil
	}
	bare := *f
	bare.Logic = ""
	atl, err := c.Translate(ctx, &bare)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("with uniform strategies, Strategy Logic is decided only where it translates to ATL: %w", err)
	}
	return atl, err
}

func (c *AgentChecker) lower(ctx context.Context, f *ispl.Formula) (*agents.Term, error) {
	f, err := c.decidable(ctx, f)
	if err != nil {
		return nil, err
	}
	f, err = c.diagrams.Settle(ctx, f)
	if err != nil {
		return nil, err
	}
	return c.game.Lower(f), nil
}
