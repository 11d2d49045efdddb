package rounds

import (
	"context"
	"errors"
	"slices"

	"sabot/encode/internal/term"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/qbf/frames"
)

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
	exported := map[*worker]bool{}
	for _, w := range j.deciders {
		if w == nil || exported[w] {
			continue
		}
		exported[w] = true
		if w.narrowing != nil {
			for _, s := range w.narrowing.targets {
				x.Targets = append(x.Targets, e.model.Name(s))
			}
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

// An exporter writes the lemmas that some roots lead to.
type exporter struct {
	*cert.Proof
	model  *logic.Model
	terms  map[*logic.Formula]term.Term
	paths  []*logic.Formula
	lemmas map[*lemma]int
	states []int32 // one more than the index
	edges  map[logic.Pair]cert.Literal

	pairs    []cert.Literal // by the current worker's numbers
	literals []cert.Literal
	text     []byte
}

func (x *exporter) export(w *worker, roots []*lemma) {
	operators := map[*operator]int{}
	for i, path := range slices.Backward(x.paths) {
		op := w.operator(x.terms[path].Node)
		operators[op], operators[op.operand] = i, i
	}
	lemmas, mentioned := x.collect(roots)
	x.pairs = make([]cert.Literal, 32*len(w.file))
	for l := range mentioned.Lits() {
		x.pairs[pairOf(l)] = x.edge(w.endpoints(pairOf(l)))
	}
	x.Uses, x.Lemmas = append(x.Uses, x.refer(roots)...), slices.Grow(x.Lemmas, len(lemmas))
	for _, l := range lemmas {
		x.Lemmas = append(x.Lemmas, x.convert(l, operators[l.op]))
	}
}

// collect numbers the lemmas that the roots lead to, breadth first, and returns them with the literals that they mention.
func (x *exporter) collect(roots []*lemma) (lemmas []*lemma, mentioned frames.Cube) {
	var literals frames.Builder
	var last *lemma
	visit := func(ls ...*lemma) {
		for _, l := range ls {
			if l == last {
				continue // twins repeat a premise many times
			}
			if _, seen := x.lemmas[l]; !seen {
				x.lemmas[l], lemmas = len(x.lemmas), append(lemmas, l)
			}
			last = l
		}
	}
	mention := func(lits []frames.Lit) {
		for _, l := range lits {
			literals.Add(l)
		}
	}
	visit(roots...)
	for i := 0; i < len(lemmas); i++ {
		l := lemmas[i]
		visit(l.operands...)
		mention(l.move)
		literals.AddCube(l.cube)
		if l.margin != nil {
			literals.AddCube(l.margin.edges)
		}
		for _, p := range l.premises {
			visit(p.lemma)
			mention(p.reply)
		}
		for j := 0; l.region != nil && j < len(l.region.plans); j++ {
			if p := l.region.plans[j]; l.rule == byFence {
				mention(p.cuts)
			} else if p.sure {
				literals.Add(p.way.pair.present())
			}
		}
	}
	return lemmas, literals.Cube()
}

var ruleNames = [...]cert.Rule{
	byOperands: cert.Operands, byRound: cert.Round, byInstance: cert.Instance,
	byFence: cert.Invariant, bySiege: cert.Attractor, byTrap: cert.Trap, byBreach: cert.Escape, byPursuit: cert.Pursuit,
}

func (x *exporter) convert(l *lemma, operator int) cert.Lemma {
	out := cert.Lemma{
		Operator: operator, Wins: l.value, Rule: ruleNames[l.rule], State: x.state(l.state), Cube: x.cube(l.cube),
		Uses: x.refer(l.operands), Move: x.move(l.move),
	}
	if l.level != frames.Forever && l.op.node.Kind != term.Next {
		out.Level = new(int64(l.level))
	}
	if l.margin != nil {
		out.Counting = &cert.Counting{Switches: x.cube(l.margin.edges), Slack: l.margin.slack.String()}
	}
	for i, p := range l.premises {
		if l.rule == byRound && !l.value {
			reply := cert.Reply{Move: x.move(p.reply), To: x.state(p.step.other), Premise: x.lemmas[p.lemma]}
			if p.share > 0 {
				reply.Share = p.share.String()
			}
			out.Replies = append(out.Replies, reply)
		} else if i == 0 || p.lemma != l.premises[i-1].lemma {
			out.Premises = append(out.Premises, x.lemmas[p.lemma])
		}
	}
	out.Premises = asSet(out.Premises)
	if l.region != nil {
		out.Region = x.region(l)
	}
	return out
}

func (x *exporter) region(l *lemma) []cert.Plan {
	plans := make([]cert.Plan, len(l.region.states))
	for i, p := range l.region.plans {
		plans[i] = cert.Plan{State: x.state(l.region.states[i]), Rank: int(p.rank)}
		if l.rule == byFence {
			plans[i].Cut = x.move(p.cuts)
		} else if p.sure {
			plans[i].Way = x.pairs[p.way.pair]
		}
	}
	return plans
}

func (x *exporter) refer(lemmas []*lemma) (indexes []int) {
	for _, l := range lemmas {
		indexes = append(indexes, x.lemmas[l])
	}
	return asSet(indexes)
}

func asSet(indexes []int) []int {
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

func (x *exporter) edge(ends logic.Pair) cert.Literal {
	if x.edges[ends] == 0 {
		x.Switches = append(x.Switches, cert.Switch{From: x.model.Name(ends.From), To: x.model.Name(ends.To)})
		x.edges[ends] = cert.Literal(len(x.Switches))
	}
	return x.edges[ends]
}

func (x *exporter) literal(l frames.Lit) cert.Literal {
	if isCut(l) {
		return -x.pairs[pairOf(l)]
	}
	return x.pairs[pairOf(l)]
}

func (x *exporter) move(wishes []frames.Lit) (out []cert.Literal) {
	for _, wish := range wishes {
		out = append(out, x.literal(wish))
	}
	return out
}

func (x *exporter) cube(c frames.Cube) cert.Cube {
	literals := x.literals[:0]
	for l := range c.Lits() {
		literals = append(literals, x.literal(l))
	}
	x.literals, x.text = literals, cert.AppendCube(x.text[:0], literals)
	return cert.Cube(x.text)
}
