package solver

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"sabot/qbf"
)

// Every method and rewriting, and the SAT solver too, breaks its ties by the order of the variables, clauses and gates.
// So a seed varies them all by changing that order. The seed 0 leaves it as it is.

// shuffleCNF returns f with its clauses, and the variables of each block, in an order that the seed decides.
func shuffleCNF(f *qbf.CNF, seed uint64) clausal {
	if seed == 0 {
		return newClausal(f)
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	g := &qbf.CNF{NumVars: f.NumVars, Prefix: shuffleBlocks(f.Prefix, rng)}
	for _, i := range rng.Perm(f.NumClauses()) {
		g.Add(f.Clause(i)...)
	}
	return newClausal(g)
}

// shuffleCircuit returns f with its gates, and the variables of each block, in an order that the seed decides.
func shuffleCircuit(f *qbf.Formula, seed uint64) *problem {
	g := newProblem(f)
	if seed == 0 {
		return g
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	g.Prefix = shuffleBlocks(f.Prefix, rng)
	g = compact(g)
	shuffled := new(qbf.Circuit)
	image := make([]qbf.Lit, g.Circuit.Len())
	for v := range numVars(g.Prefix) {
		image[v+1] = shuffled.Input()
	}
	var args []qbf.Lit
	for _, gate := range shuffleGates(g.Circuit, rng) {
		args = args[:0]
		for _, l := range g.Circuit.Args(gate) {
			args = append(args, l.Map(image))
		}
		image[gate] = shuffled.And(args...)
	}
	g.Circuit = shuffled
	g.Output = g.Output.Map(image)
	return g
}

func shuffleBlocks(prefix qbf.Prefix, rng *rand.Rand) qbf.Prefix {
	var shuffled qbf.Prefix
	for _, b := range prefix {
		for _, i := range rng.Perm(len(b.Vars)) {
			shuffled.Bind(b.Quantifier, b.Vars[i])
		}
	}
	return shuffled
}

// shuffleGates returns the gates in a random order, but each after its arguments.
func shuffleGates(c *qbf.Circuit, rng *rand.Rand) []qbf.Var {
	var gates []qbf.Var
	rank := make([]uint64, c.Len())
	for v := range qbf.Var(c.Len()) {
		if !c.IsGate(v) {
			continue
		}
		for _, l := range c.Args(v) {
			rank[v] = max(rank[v], rank[l.Var()])
		}
		rank[v] += 1 + uint64(rng.Uint32())
		gates = append(gates, v)
	}
	slices.SortFunc(gates, func(v, w qbf.Var) int { return cmp.Or(cmp.Compare(rank[v], rank[w]), cmp.Compare(v, w)) })
	return gates
}
