package plan

import (
	"iter"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
	"sabot/logic"
	"sabot/logic/cert"
)

// That no plan wins is proved by the solver's own steps. Only the rows that they use are written, each with its reason,
// and the lemma's cube has only the switches that those mention.

// lostRound adds the lemma that no plan wins at a state, and returns its index.
func (w *writer) lostRound(p *problem, operator int, s logic.State, steps []ilp.Step) int {
	r := refutationWriter{writer: w, problem: p, numbers: map[*ilp.Row]int64{}, known: map[ilp.Var]cert.Literal{}}
	r.listed = map[*orientation]bool{}
	for row, why := range given(steps) {
		r.numbers[row] = int64(len(r.Rows))
		r.Rows = append(r.Rows, r.row(why))
	}
	for _, step := range steps {
		r.Steps = append(r.Steps, r.step(step))
	}
	unflipped := collect.Map(p.mentioned(steps), func(v ilp.Var) ilp.Lit { return v.Lit().Not() })
	return w.add(cert.Lemma{
		Operator:   operator,
		Rule:       cert.CuttingPlanes,
		State:      w.state(s),
		Cube:       w.cube(p, unflipped),
		Refutation: &r.Refutation,
	})
}

// given visits, once each, the rows that some steps use and do not derive.
func given(steps []ilp.Step) iter.Seq2[*ilp.Row, reason] {
	return func(yield func(*ilp.Row, reason) bool) {
		seen := map[*ilp.Row]bool{}
		for _, step := range steps {
			for _, m := range step.Sum {
				why, isGiven := m.Row.Why.(*reason)
				if !isGiven || seen[m.Row] {
					continue
				}
				seen[m.Row] = true
				own := *why
				if own.kind == cert.BudgetRow { // all parts of the budget share one reason, without literals
					own.lits = collect.Map(m.Row.Terms, func(t ilp.Term) ilp.Lit { return t.Var.Lit() })
				}
				if !yield(m.Row, own) {
					return
				}
			}
		}
	}
}

// mentioned returns the switches that some steps speak of, perhaps repeatedly.
func (p *problem) mentioned(steps []ilp.Step) (switches []ilp.Var) {
	for _, why := range given(steps) {
		for _, l := range why.lits {
			if p.isSwitch(l.Var()) {
				switches = append(switches, l.Var())
			}
		}
	}
	return switches
}

type refutationWriter struct {
	cert.Refutation
	writer  *writer
	problem *problem
	numbers map[*ilp.Row]int64
	known   map[ilp.Var]cert.Literal // the facts and the ways
	listed  map[*orientation]bool
}

// Facts are numbered after the proof's last switch, and ways after the last fact. Until those are known, they begin
// here.
const firstFact, firstWay = 1 << 29, 1 << 30

func (r *refutationWriter) literal(l ilp.Lit) cert.Literal {
	p := r.problem
	if !p.isFact(l) {
		return r.writer.literal(p, l)
	}
	f := p.fact(l.Var())
	n, known := r.known[l.Var()]
	if !known {
		n = r.list(f)
		r.known[l.Var()] = n
	}
	// A certificate's fact says that the subformula is true, and ours that it has the wanted value.
	if f.via == 0 && !f.goal.want {
		n = -n
	}
	if l.Negated() {
		return -n
	}
	return n
}

// list adds a fact or a way to the refutation, and returns its number for the time being.
func (r *refutationWriter) list(f *fact) cert.Literal {
	state := r.writer.state(f.state)
	if f.via == 0 {
		r.Facts = append(r.Facts, cert.Fact{Formula: f.goal.place, State: state})
		return cert.Literal(firstFact + len(r.Facts) - 1)
	}
	via := r.writer.literal(r.problem, r.problem.off(f.via).Not())
	r.Ways = append(r.Ways, cert.Way{Formula: f.goal.place, State: state, Via: via})
	return cert.Literal(firstWay + len(r.Ways) - 1)
}

func (r *refutationWriter) row(why reason) cert.Row {
	row := cert.Row{Kind: why.kind, Unit: int64(why.unit), Paid: why.paid, Weights: why.weights}
	if isVariable(why.fact) {
		row.Fact = r.literal(why.fact)
	}
	for _, l := range why.lits {
		row.Literals = append(row.Literals, r.literal(l))
	}
	for _, s := range why.states {
		row.States = append(row.States, r.writer.state(s))
	}
	return row
}

func (r *refutationWriter) step(from ilp.Step) (step cert.Step) {
	number := int64(len(r.Rows) + len(r.Steps))
	switch {
	case from.Suppose != nil:
		r.numbers[from.Suppose] = number
		step.Bound = from.Suppose.Bound
		for _, t := range from.Suppose.Terms {
			step.Terms = append(step.Terms, cert.Multiple{t.Coef, int64(r.literal(t.Var.Lit()))})
		}
	case from.Conclude != nil:
		r.numbers[from.Conclude] = number
		step.Close = true
	}
	for _, m := range from.Sum {
		step.Sum = append(step.Sum, cert.Multiple{m.Factor, r.numbers[m.Row]})
	}
	o, hasDetours := from.Why.(*orientation)
	if hasDetours {
		step.Paths = o.part.goal.place
		r.listWays(o)
	}
	return step
}

// listWays lists even the ways that no row has, since the verifier can rule out only those that it knows.
func (r *refutationWriter) listWays(o *orientation) {
	if r.listed[o] {
		return
	}
	r.listed[o] = true
	for _, lits := range o.pairs {
		r.literal(lits[0])
		r.literal(lits[1])
	}
}

// numberFacts gives the facts and the ways their final numbers, once the proof has all its switches.
func (w *writer) numberFacts() {
	for _, lemma := range w.Lemmas {
		r := lemma.Refutation
		if r == nil {
			continue
		}
		for i := range r.Rows {
			row := &r.Rows[i]
			row.Fact = w.renumber(r, row.Fact)
			for j, l := range row.Literals {
				row.Literals[j] = w.renumber(r, l)
			}
		}
		for _, step := range r.Steps {
			for j, t := range step.Terms {
				step.Terms[j][1] = int64(w.renumber(r, cert.Literal(t[1])))
			}
		}
	}
}

func (w *writer) renumber(r *cert.Refutation, l cert.Literal) cert.Literal {
	switch {
	case l < 0:
		return -w.renumber(r, -l)
	case l >= firstWay:
		return l - firstWay + cert.Literal(1+len(w.Switches)+len(r.Facts))
	case l >= firstFact:
		return l - firstFact + cert.Literal(1+len(w.Switches))
	}
	return l
}
