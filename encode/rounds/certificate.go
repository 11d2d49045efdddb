package rounds

import (
	"context"
	"errors"
	"slices"

	"sabot/encode/term"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/qbf/frames"
)

// Certificate returns a certificate of the one Proof, or nil.
func (e *Engine) Certificate(ctx context.Context) (*cert.Certificate, error) {
	proof, err := e.Proof(ctx)
	if proof == nil {
		return nil, err
	}
	return cert.New(e.model, proof), nil
}

// Proof returns the proof of the verdicts that the last Check reached, or nil if it reached none.
// The engine must have been made with Certify.
func (e *Engine) Proof(ctx context.Context) (*cert.Proof, error) {
	j := e.last
	if j == nil || !e.options.Certify {
		return nil, errors.New("no proofs were kept")
	}
	x := exporter{
		model: e.model, terms: e.table.Subterms(j.formula), paths: cert.Operators(j.formula),
		Proof:  &cert.Proof{Formula: j.formula.String()},
		lemmas: map[*lemma]int{}, states: make([]int32, e.model.NumStates()), edges: map[logic.Pair]cert.Literal{},
	}
	for i, s := range j.states {
		if verdict := j.outcomes[i].Verdict; verdict != logic.Unknown {
			x.Claims = append(x.Claims, cert.Claim{State: e.model.Name(s), Holds: verdict == logic.Holds})
		}
	}
	if len(x.Claims) == 0 {
		return nil, nil
	}
	for _, w := range e.workers {
		if w == nil || !slices.Contains(j.deciders, w) {
			continue
		}
		why := w.newSupport()
		why.lemmasOnly, w.pause = true, func() {}
		for i, s := range j.states {
			if j.deciders[i] != w {
				continue
			}
			if done, err := w.try(ctx, func() { w.justify(j.term, s, why) }); !done {
				return nil, errors.Join(err, context.Cause(ctx))
			}
		}
		x.export(w, why.operands)
	}
	return x.Proof, nil
}

// An exporter writes the lemmas that some roots lead to, naming states and pairs as it meets them.
type exporter struct {
	*cert.Proof
	model  *logic.Model
	terms  map[*logic.Formula]term.Term
	paths  []*logic.Formula
	lemmas map[*lemma]int
	states []int32 // one more than the index
	edges  map[logic.Pair]cert.Literal

	worker *worker
	pairs  []cert.Literal // by the worker's numbers
	queue  []*lemma
}

func (x *exporter) export(w *worker, roots []*lemma) {
	operators := map[*operator]int{}
	for i, path := range slices.Backward(x.paths) {
		op := w.operator(x.terms[path].Node)
		operators[op], operators[op.operand] = i, i
	}
	x.worker, x.pairs = w, make([]cert.Literal, 32*len(w.file))
	x.Uses = append(x.Uses, x.refer(roots)...)
	for len(x.Lemmas) < len(x.queue) {
		l := x.queue[len(x.Lemmas)]
		x.Lemmas = append(x.Lemmas, x.convert(l, operators[l.op]))
	}
}

var ruleNames = [...]cert.Rule{
	byOperands: cert.Operands, byRound: cert.Round, byInstance: cert.Instance,
	byFence: cert.Fence, bySiege: cert.Siege, byTrap: cert.Trap, byBreach: cert.Breach, byPursuit: cert.Pursuit,
}

func (x *exporter) convert(l *lemma, operator int) cert.Lemma {
	out := cert.Lemma{
		Operator: operator, Wins: l.value, State: x.state(l.state), Cube: x.cube(l.cube), Uses: x.refer(l.operands),
		Move: x.literals(l.move), Rule: ruleNames[l.rule],
	}
	if l.level != frames.Forever {
		out.Level = new(int64(l.level))
	}
	if l.margin != nil {
		out.Margin = &cert.Margin{Edges: x.cube(l.margin.edges), Slack: l.margin.slack.String()}
	}
	for _, p := range l.premises {
		out.Premises = append(out.Premises, cert.Premise{Lemma: x.lemma(p.lemma), To: x.state(p.step.other), Reply: x.literals(p.reply)})
	}
	if l.region == nil {
		return out
	}
	out.Region = make([]cert.Plan, len(l.region.states))
	for i, p := range l.region.plans {
		out.Region[i] = cert.Plan{State: x.state(l.region.states[i]), Rank: int(p.rank)}
		if out.Rule == cert.Fence {
			out.Region[i].Cut = x.literals(p.cuts)
		} else if p.sure {
			out.Region[i].Way = x.literal(p.way.pair.present())
		}
	}
	return out
}

func (x *exporter) lemma(l *lemma) int {
	i, ok := x.lemmas[l]
	if !ok {
		i = len(x.queue)
		x.lemmas[l], x.queue = i, append(x.queue, l)
	}
	return i
}

func (x *exporter) refer(lemmas []*lemma) (indexes []int) {
	for _, l := range lemmas {
		indexes = append(indexes, x.lemma(l))
	}
	slices.Sort(indexes)
	return slices.Compact(indexes)
}

func (x *exporter) state(s logic.State) int {
	if x.states[s] == 0 {
		x.States = append(x.States, x.model.Name(s))
		x.states[s] = int32(len(x.States))
	}
	return int(x.states[s] - 1)
}

func (x *exporter) literal(l frames.Lit) cert.Literal {
	n := &x.pairs[pairOf(l)]
	if *n == 0 {
		ends := x.worker.endpoints(pairOf(l))
		if *n = x.edges[ends]; *n == 0 {
			x.Edges = append(x.Edges, cert.Edge{x.model.Name(ends.From), x.model.Name(ends.To)})
			*n = cert.Literal(len(x.Edges))
			x.edges[ends] = *n
		}
	}
	if isCut(l) {
		return -*n
	}
	return *n
}

func (x *exporter) literals(lits []frames.Lit) (out []cert.Literal) {
	for _, l := range lits {
		out = append(out, x.literal(l))
	}
	return out
}

func (x *exporter) cube(c frames.Cube) []cert.Literal {
	out := make([]cert.Literal, 0, c.Len())
	for l := range c.Lits() {
		out = append(out, x.literal(l))
	}
	return out
}
