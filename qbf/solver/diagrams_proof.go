package solver

import (
	"errors"
	"slices"

	"sabot/qbf"
	"sabot/qbf/bdd"
)

// A diagramProof turns a decided game on parts into rules. Each node of a diagram becomes a gate, and each rule follows
// from the earlier ones by unit propagation, as in Bryant and Heule's proofs from diagrams.
//
// This file ties the parts to the formula. If the maker loses, its goal implies every part. If it wins, the parts imply
// its goal, given the right functions for the inner variables.
type diagramProof struct {
	*compilation
	makerWins bool
	circuit   *qbf.Circuit
	gates     map[bdd.Node]qbf.Lit
	proved    map[nodeClause]bool
	rules     []rule
	defined   []qbf.Var // inner variables, each of which reads only later ones
}

// A nodeClause is a disjunction of diagrams. Those that it lacks are False.
type nodeClause [4]bdd.Node

const (
	// maxProofArgs bounds the arguments of a proof's gates and rules, and so its memory to about 2 GB.
	maxProofArgs = 40_000_000
	// ruleWork is the steps that it takes to find a rule, and to build it into a strategy.
	ruleWork = 200
	// rulesPerQuantum is after how many rules a proof's turns grow by a quantum. They start short, since another method
	// would have a shorter proof. The longer none comes, the less likely one is.
	rulesPerQuantum = 500_000
)

var errProofTooLong = errors.New("the proof grew too long")

// prove returns the winner's rules, and the problem that they speak of. There each variable is a block of its own,
// since a rule may read the earlier variables of the same move.
func prove(c *compilation, game *minimax, makerWins bool) (*problem, func() []rule) {
	p := &diagramProof{
		compilation: c,
		makerWins:   makerWins,
		circuit:     c.f.Circuit,
		gates:       map[bdd.Node]qbf.Lit{bdd.False: qbf.False, bdd.True: qbf.True},
		proved:      map[nodeClause]bool{},
	}
	for _, step := range c.history.steps {
		p.justify(step)
	}
	for _, image := range c.history.gates {
		p.equate(image)
	}
	explainPlay(p, game)
	f := *c.f
	f.Prefix = p.sequence()
	rules := p.rules
	return &f, func() []rule { return rules }
}

// sequence returns a prefix with a block for each variable, in an order in which their functions can be built.
func (p *diagramProof) sequence() qbf.Prefix {
	var prefix qbf.Prefix
	for _, b := range p.f.Prefix {
		for _, v := range b.Vars {
			prefix = append(prefix, qbf.Block{Quantifier: b.Quantifier, Vars: []qbf.Var{v}})
		}
	}
	for i, v := range p.defined {
		prefix[len(prefix)-1-i].Vars[0] = v
	}
	return prefix
}

// add adds a rule, unless it says nothing.
func (p *diagramProof) add(r rule) {
	p.spend(ruleWork)
	if p.circuit.NumArgs()+4*len(p.rules) > maxProofArgs {
		p.m.Fail(errProofTooLong)
	}
	if slices.Contains(r.clause, qbf.True) {
		return
	}
	p.rules = append(p.rules, r)
	if len(p.rules)%rulesPerQuantum == 1 {
		p.turn.lengthen(1 + len(p.rules)/rulesPerQuantum)
	}
}

func (p *diagramProof) claim(clause ...qbf.Lit) { p.add(rule{clause: clause}) }

// gate returns a literal for a diagram.
func (p *diagramProof) gate(f bdd.Node) qbf.Lit {
	regular := min(f, f.Not())
	l, ok := p.gates[regular]
	if !ok {
		x, low, high := p.m.Branches(regular)
		l = p.circuit.Ite(p.order[x].Lit(), p.gate(high), p.gate(low))
		p.gates[regular] = l
	}
	return l.NotIf(f != regular)
}

// directions says which way the proof argues about a function with some signs in the maker's goal: forward from the
// formula to the function, or back.
func (p *diagramProof) directions(signs qbf.Polarity) (forward, back bool) {
	positive := signs&qbf.Positive != 0
	negative := signs&qbf.Negative != 0
	if p.makerWins {
		return negative, positive
	}
	return positive, negative
}

func (p *diagramProof) equate(image gateImage) {
	forward, back := p.directions(image.signs)
	if forward {
		p.claim(image.gate.Lit().Not(), p.gate(image.node))
	}
	if back {
		p.claim(image.gate.Lit(), p.gate(image.node).Not())
	}
}

// justify proves that the operands of a step imply its result, or that the result implies them.
func (p *diagramProof) justify(step inference) {
	forward, back := p.directions(step.signs)
	if forward {
		p.assert(nodeClause{step.f.Not(), step.g.Not(), step.result})
	}
	if !back {
		return
	}
	both := p.m.And(step.f, step.g)
	p.assert(nodeClause{both.Not(), step.f})
	p.assert(nodeClause{both.Not(), step.g})
	for _, x := range step.gone {
		both = p.define(x, both)
	}
}

// define makes x true wherever f then holds. It returns f with x quantified away, and proves that this now implies f.
func (p *diagramProof) define(x bdd.Var, f bdd.Node) bdd.Node {
	set := p.m.NewSet([]bdd.Var{x})
	isTrue := p.m.Var(x)
	function := p.m.AndExists(set, f, isTrue)
	rest := p.m.Exists(set, f)
	v := p.order[x]
	p.defined = append(p.defined, v)
	p.add(rule{clause: []qbf.Lit{p.gate(function).Not()}, move: []qbf.Lit{v.Lit()}, free: true})
	p.add(rule{move: []qbf.Lit{v.Lit().Not()}, free: true})
	p.assert(nodeClause{function.Not(), isTrue.Not(), f})
	p.assert(nodeClause{function, isTrue, rest.Not(), f})
	p.claim(p.gate(rest).Not(), p.gate(f))
	return rest
}

// assert proves and claims a clause that holds under all values.
func (p *diagramProof) assert(clause nodeClause) {
	if p.expand(clause) {
		p.claim(p.literals(clause)...)
	}
}

// expand adds rules after which a checker that assumes a valid clause false finds a conflict. It splits on the first
// variable. Where a value of that variable makes one of the diagrams true, the checker needs no rule to take the other:
// expand then reports that it has not claimed the clause.
func (p *diagramProof) expand(clause nodeClause) (isUnclaimed bool) {
	if clause.normalize() {
		return false
	}
	isClaimed, ok := p.proved[clause]
	if ok {
		return !isClaimed
	}
	p.spend(ruleWork / 4)
	x, low, high := clause.branches(p.m)
	p.expand(low)
	p.expand(high)
	isForced := slices.Contains(low[:], bdd.True) || slices.Contains(high[:], bdd.True)
	if !isForced {
		lits := p.literals(clause)
		p.claim(extended(lits, p.order[x].Lit())...)
		p.claim(lits...)
	}
	p.proved[clause] = !isForced
	return isForced
}

func (p *diagramProof) literals(clause nodeClause) []qbf.Lit {
	var lits []qbf.Lit
	for _, f := range clause {
		if f != bdd.False {
			lits = append(lits, p.gate(f))
		}
	}
	return lits
}

// normalize gives equal clauses one form. It reports whether the clause has True, or a diagram with its negation.
func (c *nodeClause) normalize() (isTrivial bool) {
	for i, f := range c {
		if f == bdd.True || slices.Contains(c[:i], f.Not()) {
			return true
		}
		if slices.Contains(c[:i], f) {
			c[i] = bdd.False
		}
	}
	slices.Sort(c[:])
	return false
}

// branches returns the first variable of a normal clause, and what the clause is when that is false and when true.
func (c nodeClause) branches(m *bdd.Manager) (first bdd.Var, low, high nodeClause) {
	first, _, _ = m.Branches(c[len(c)-1])
	for _, f := range c {
		if f != bdd.False {
			x, _, _ := m.Branches(f)
			first = min(first, x)
		}
	}
	low = c
	high = c
	for i, f := range c {
		if f == bdd.False {
			continue
		}
		x, f0, f1 := m.Branches(f)
		if x == first {
			low[i] = f0
			high[i] = f1
		}
	}
	return first, low, high
}
