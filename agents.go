package sabot

import (
	"context"
	"errors"
	"time"

	"sabot/encode/agents"
	"sabot/internal/notes"
	"sabot/internal/work"
	"sabot/logic"
	"sabot/logic/ispl"
	"sabot/logic/modelio"
	"sabot/qbf"
)

// AgentOptions say how to check a multi-agent model. The zero value asks for the exact verdict, as fast as possible.
type AgentOptions struct {
	// Engine, if nil, is BDD, and so are Auto and Rounds. QBF leaves knowledge, O, fairness and LTL to BDD.
	Engine   *Engine
	MaxDepth *int   // give each fixpoint at most this many rounds; the explicit engine always looks to the end
	Jobs     int    // threads for the QBF engine; 0 is one for each core
	Solver   string // for the QBF engine: the command line of an external solver, in place of the built-in one
	// Uniform lets each agent of a coalition choose by its present local state alone, and asks the coalition to win
	// from every reachable state that some member cannot tell from the present one.
	Uniform bool
	Stats   func(logic.DepthStats) // for the QBF engine: as in Options
}

// An AgentResult says whether a formula holds in all initial states of a multi-agent model.
type AgentResult struct {
	logic.Outcome
	Engine  Engine // that gave the outcome
	Reason  error  // why it is Unknown: ErrMaxDepth, the context's cause, a limit of the engine, or another logic
	Elapsed time.Duration
	Work    time.Duration // as in Result
}

// An AgentExplanation is a witness, a counterexample or a table of winning actions.
type AgentExplanation = agents.Explanation

// An AgentStrategy is the whole table of winning actions for one goal.
type AgentStrategy = agents.Strategy

// AgentCounts are the sizes of the reachable part of a model.
type AgentCounts = agents.Counts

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
	decider  *agents.Decider
	diagrams *agents.Checker
	notes    *notes.Agents
}

// NewAgentChecker prepares to check a model.
func NewAgentChecker(m *ispl.Model, o AgentOptions) (*AgentChecker, error) {
	options, err := o.symbolicOptions()
	if err != nil {
		return nil, err
	}
	d := agents.NewDecider(m, options, o.Uniform)
	noted := &notes.Agents{Model: m, Diagrams: d.Diagrams, Uniform: o.Uniform}
	return &AgentChecker{decider: d, diagrams: d.Diagrams, notes: noted}, nil
}

// Check decides a formula of the model: one of its Formulas, or one that ispl.ParseFormula read for it. An error means
// that an external solver failed. A formula of a logic that is not supported is Unknown, with that as its Reason.
func (c *AgentChecker) Check(ctx context.Context, f *ispl.Formula) (AgentResult, error) {
	start := time.Now()
	var answer agents.Answer
	var err error
	spent := work.Measure(ctx, func(ctx context.Context) { answer, err = c.decider.Decide(ctx, f) })
	if answer.Verdict != logic.Unknown {
		c.notes.Remember(f, answer.Verdict == logic.Holds)
	}
	return AgentResult{
		Outcome: answer.Outcome,
		Engine:  symbolicEngines[answer.Method],
		Reason:  answer.Reason,
		Elapsed: time.Since(start),
		Work:    spent,
	}, err
}

// Notes tells, a line each, of what may make verdicts mean less than they seem to: no initial state, a state without a
// successor, a value out of range, a team that has won by seeing what is hidden from it. It spends about a second more
// than the checks before it did, at most, and stops when ctx is done.
func (c *AgentChecker) Notes(ctx context.Context) []string { return c.notes.Notes(ctx) }

// HoldsIn lists the reachable states in which a formula holds, and counts those in which it does not. It lists the
// model, and fails if that is too large. Under fairness, a state from which no fair path starts is neither.
func (c *AgentChecker) HoldsIn(ctx context.Context, f *ispl.Formula) (holds []ispl.State, fails int, err error) {
	return c.decider.HoldsIn(ctx, f)
}

// Explain says why a formula has its verdict. It returns nil if no initial state counts. An error is ctx's cause.
func (c *AgentChecker) Explain(ctx context.Context, f *ispl.Formula) (*AgentExplanation, error) {
	t, err := c.decider.Term(ctx, f)
	if err != nil {
		return nil, err
	}
	return c.diagrams.Explain(ctx, t)
}

// Strategies returns the whole strategies of the outermost goals that the verdict of a formula rests on. An error is
// ctx's cause, or says that a strategy is too large to list.
func (c *AgentChecker) Strategies(ctx context.Context, f *ispl.Formula) ([]AgentStrategy, error) {
	t, err := c.decider.Term(ctx, f)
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
	t, err := c.decider.Term(ctx, f)
	if err != nil {
		return nil, err
	}
	return c.diagrams.Excerpt(ctx, t, most)
}

// Unroll returns the QBF that is true exactly when f holds in all initial states with <=depth on each F, G and U, and
// that depth. A negative one asks for as many rounds as there are reachable states, which is as good as no bound.
func (c *AgentChecker) Unroll(ctx context.Context, f *ispl.Formula, depth, maxGates int) (*qbf.Formula, int, error) {
	return c.decider.Unroll(ctx, f, depth, maxGates)
}

// Translate returns an ATL formula that has the value of f in every reachable state. The error says why there is none,
// unless it is ctx's cause.
func (c *AgentChecker) Translate(ctx context.Context, f *ispl.Formula) (*ispl.Formula, error) {
	return c.diagrams.Translate(ctx, f)
}

// Count measures the model. It returns nil if that takes more than a few seconds' work; an error is ctx's cause.
func (c *AgentChecker) Count(ctx context.Context) (*AgentCounts, error) {
	counts, err := c.diagrams.Count(ctx)
	if errors.Is(err, agents.ErrEffort) {
		return nil, nil
	}
	return counts, err
}
