package verify

import (
	"context"
	"slices"

	"sabot/qbf"
	"sabot/sat"
)

// A prover shows that no play makes some literals of a circuit true.
//
// All its clauses hold in every such play, when each SAT literal is given the value of the nodes that it stands for. So
// if they contradict one another, there is no such play. It may leave clauses out, and uses that freedom for speed: a
// gate is encoded when it is first needed, in the direction that is needed, and a link only after its lemma.
type prover struct {
	ctx     context.Context
	circuit *qbf.Circuit
	clauses *propagator
	nodes   []node
	facts   []bool    // by literal: it has been asserted
	pending []qbf.Lit // gates whose SAT literal does not imply them yet
}

// A node is what the prover knows of an input or a gate. qbf.Lemma says what a link is.
type node struct {
	lit       sat.Lit      // 0 until it is needed
	signs     qbf.Polarity // the directions that are needed
	postponed bool         // it is a link whose lemma is still to come
	replaced  bool         // it is a link whose lemma is proved
	by        qbf.Lit      // what it then equals
}

func newProver(ctx context.Context, c *qbf.Circuit, lemmas []qbf.Lemma) *prover {
	p := &prover{ctx: ctx, circuit: c, clauses: newPropagator()}
	p.nodes = make([]node, c.Len())
	p.facts = make([]bool, 2*c.Len())
	p.nodes[0] = node{lit: sat.False, signs: qbf.Positive | qbf.Negative}
	for _, lemma := range lemmas {
		for _, link := range p.links(lemma) {
			p.nodes[link].postponed = true
		}
	}
	return p
}

// links returns those of a lemma's links that are what it says: conjunctions of its literal and one other.
func (p *prover) links(lemma qbf.Lemma) (links []qbf.Var) {
	for _, link := range lemma.Links {
		if int(link) >= len(p.nodes) {
			continue
		}
		args := p.circuit.Args(link)
		if len(args) == 2 && slices.Contains(args, lemma.Holds) {
			links = append(links, link)
		}
	}
	return links
}

// proveLemmas proves and asserts lemmas until one fails, and returns how many it proved. It leaves no link postponed.
func (p *prover) proveLemmas(lemmas []qbf.Lemma) int {
	proved := 0
	for proved < len(lemmas) && p.prove(lemmas[proved]) {
		proved++
	}
	for v := range p.nodes {
		if p.nodes[v].postponed {
			p.nodes[v].postponed = false
			p.needAs(qbf.Var(v).Lit(), p.takeSigns(qbf.Var(v)))
		}
	}
	return proved
}

// prove asserts a lemma's literal if its negation is contradictory. A conjunction is proved conjunct by conjunct.
func (p *prover) prove(lemma qbf.Lemma) bool {
	if int(lemma.Holds) >= len(p.facts) {
		return false
	}
	links := p.links(lemma)
	for _, part := range p.conjuncts(lemma.Holds) {
		if !p.isImplied(part, links) {
			return false
		}
		p.assert(part)
	}
	p.assert(lemma.Holds)
	for _, link := range links {
		if p.nodes[link].postponed {
			args := p.circuit.Args(link)
			other := args[1-slices.Index(args, lemma.Holds)]
			p.replace(link, other)
		}
	}
	return true
}

// isImplied reports whether the clauses rule out that a conjunct of a lemma is false. Where it is, so is the lemma's
// literal, and so are its links.
func (p *prover) isImplied(conjunct qbf.Lit, links []qbf.Var) bool {
	var assumptions []sat.Lit
	for _, l := range p.disjuncts(conjunct) {
		assumptions = append(assumptions, p.need(l.Not()))
	}
	if p.nodes[conjunct.Var()].lit != 0 {
		assumptions = append(assumptions, p.need(conjunct.Not()))
	}
	p.flush()
	for _, link := range links {
		if p.nodes[link].lit != 0 {
			assumptions = append(assumptions, p.nodes[link].lit.Not())
		}
	}
	return p.solve(assumptions...) == sat.Unsat
}

// conjuncts returns literals that are no facts yet, and that together with the facts are equivalent to l.
func (p *prover) conjuncts(l qbf.Lit) []qbf.Lit {
	parts, _ := p.split(l)
	return parts
}

// split is conjuncts, and also returns the conjunctions that it has taken apart.
func (p *prover) split(l qbf.Lit) (parts, conjunctions []qbf.Lit) {
	var seen map[qbf.Lit]bool
	for stack := []qbf.Lit{l}; len(stack) > 0; {
		l := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if p.facts[l] || seen[l] {
			continue
		}
		if l.Negated() || !p.isPlainGate(l.Var()) {
			parts = append(parts, l)
			continue
		}
		if seen == nil {
			seen = map[qbf.Lit]bool{}
		}
		seen[l] = true
		conjunctions = append(conjunctions, l)
		stack = append(stack, p.circuit.Args(l.Var())...)
	}
	slices.Sort(parts)
	return slices.Compact(parts), conjunctions
}

// disjuncts returns literals whose disjunction is l.
func (p *prover) disjuncts(l qbf.Lit) []qbf.Lit {
	if !l.Negated() || !p.isPlainGate(l.Var()) {
		return []qbf.Lit{l}
	}
	lits := slices.Clone(p.circuit.Args(l.Var()))
	for i := range lits {
		lits[i] = lits[i].Not()
	}
	return lits
}

// isPlainGate reports whether a node is a gate that is encoded by its definition, which a link is not.
func (p *prover) isPlainGate(v qbf.Var) bool {
	return p.circuit.IsGate(v) && !p.nodes[v].postponed && !p.nodes[v].replaced
}

// assert adds clauses that say that l holds.
func (p *prover) assert(l qbf.Lit) {
	parts, conjunctions := p.split(l)
	for _, part := range parts {
		var clause []sat.Lit
		for _, m := range p.disjuncts(part) {
			clause = append(clause, p.need(m))
		}
		p.clauses.add(clause...)
	}
	for _, fact := range append(parts, conjunctions...) {
		p.facts[fact] = true
		lit := p.nodes[fact.Var()].lit
		if lit != 0 {
			p.clauses.add(lit.Is(!fact.Negated()))
		}
	}
}

// replace notes that a link equals a literal. If that has no SAT literal yet, it takes over the link's, so that a
// variable keeps one SAT literal all the way down its decision list.
func (p *prover) replace(link qbf.Var, by qbf.Lit) {
	by = p.resolve(by)
	n := &p.nodes[link]
	n.postponed = false
	n.replaced = true
	n.by = by
	if n.lit == 0 {
		return
	}
	own := n.lit.Is(!by.Negated())
	other := &p.nodes[by.Var()]
	if other.lit == 0 {
		p.bind(by.Var(), own)
	} else {
		p.clauses.add(own, other.lit.Not())
		p.clauses.add(own.Not(), other.lit)
	}
	p.needAs(by, p.takeSigns(link))
}

// resolve returns a literal that equals l and is no replaced link.
func (p *prover) resolve(l qbf.Lit) qbf.Lit {
	end := l
	for p.nodes[end.Var()].replaced {
		end = p.nodes[end.Var()].by.NotIf(end.Negated())
	}
	for l != end { // shorten the way for the next time
		n := &p.nodes[l.Var()]
		next := n.by.NotIf(l.Negated())
		n.by = end.NotIf(l.Negated())
		l = next
	}
	return end
}

// bind gives a node its SAT literal.
func (p *prover) bind(v qbf.Var, lit sat.Lit) {
	p.nodes[v].lit = lit
	for _, l := range [...]qbf.Lit{v.Lit(), v.Lit().Not()} {
		if p.facts[l] {
			p.clauses.add(lit.Is(!l.Negated()))
		}
	}
}

// need returns a SAT literal that implies l, as far as the postponed links allow, from the next flush on.
func (p *prover) need(l qbf.Lit) sat.Lit {
	l = p.resolve(l)
	n := &p.nodes[l.Var()]
	sign := qbf.Positive.Through(l)
	if n.lit == 0 {
		p.bind(l.Var(), p.clauses.newLit())
	}
	if n.signs&sign == 0 && p.isPlainGate(l.Var()) {
		p.pending = append(p.pending, l)
	}
	n.signs |= sign
	return n.lit.Is(!l.Negated())
}

// needAs needs l in some directions.
func (p *prover) needAs(l qbf.Lit, signs qbf.Polarity) {
	if signs&qbf.Positive != 0 {
		p.need(l)
	}
	if signs&qbf.Negative != 0 {
		p.need(l.Not())
	}
}

// takeSigns returns the directions in which a link was needed while it was postponed, and forgets them.
func (p *prover) takeSigns(link qbf.Var) qbf.Polarity {
	signs := p.nodes[link].signs
	p.nodes[link].signs = 0
	return signs
}

// flush encodes the pending gates.
func (p *prover) flush() {
	for len(p.pending) > 0 {
		l := p.pending[len(p.pending)-1]
		p.pending = p.pending[:len(p.pending)-1]
		gate := p.nodes[l.Var()].lit
		args := p.circuit.Args(l.Var())
		if !l.Negated() {
			for _, arg := range args {
				p.clauses.add(gate.Not(), p.need(arg))
			}
			continue
		}
		clause := []sat.Lit{gate}
		for _, arg := range args {
			clause = append(clause, p.need(arg.Not()))
		}
		p.clauses.add(clause...)
		p.addBranches(gate, args)
	}
}

// addBranches helps with a gate that is false exactly if "if c then t else e" holds, by clauses that lead from the gate
// and a value of c straight to t or e. Any other gate it leaves alone.
func (p *prover) addBranches(gate sat.Lit, args []qbf.Lit) {
	isBranch := func(l qbf.Lit) bool {
		return l.Negated() && p.isPlainGate(l.Var()) && len(p.circuit.Args(l.Var())) == 2
	}
	if len(args) != 2 || !isBranch(args[0]) || !isBranch(args[1]) {
		return
	}
	first := p.circuit.Args(args[0].Var())
	second := p.circuit.Args(args[1].Var())
	for i, condition := range first {
		j := slices.Index(second, condition.Not())
		if j >= 0 {
			p.clauses.addConsequence(gate, p.need(condition), p.need(second[1-j]))
			p.clauses.addConsequence(gate, p.need(condition.Not()), p.need(first[1-i]))
		}
	}
}

func (p *prover) solve(assumptions ...sat.Lit) sat.Result {
	p.flush()
	return p.clauses.solve(p.ctx, assumptions)
}

// value returns an input's value in the last model.
func (p *prover) value(input qbf.Var) bool {
	lit := p.nodes[input].lit
	return lit != 0 && p.clauses.solver.Value(lit)
}
