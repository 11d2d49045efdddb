package solver

import "sabot/qbf"

// headStart is the work that one method gets before the others are set up. It decides nearly all tiny formulas.
const headStart = quantum

// decideCircuit runs all methods that suit a circuit.
func decideCircuit(t *turn, f *qbf.Formula) answer {
	if f = simplify(t, f); f.Output.Var() == 0 {
		return constant(f.Output)
	}
	if len(f.Prefix) == 1 {
		return abstract(t, f)
	}
	if a := t.within(headStart, on(searchCircuit, f)); a.verdict != Unknown {
		return a
	}
	t.spawn(on(abstract, f))
	if n := len(f.Prefix); n > 2 && n <= maxExpandedBlocks {
		t.spawn(on(expand, f))
	}
	return searchCircuit(t, ground(t, f))
}

// maxExpandedBlocks is the longest prefix on which expansion gets a turn. Its work grows steeply with the blocks.
const maxExpandedBlocks = 5

// decideCNF runs all methods that suit a CNF.
func decideCNF(t *turn, f *qbf.CNF) answer {
	var small *qbf.CNF
	if small, t.restore = preprocess(t, f, allSteps()); len(small.Prefix) <= 1 {
		return abstract(t, small.Formula())
	}
	if a := t.within(headStart, on(searchCNF, small)); a.verdict != Unknown {
		return a
	}
	t.spawn(on(decideGates, f), on(abstract, small.Formula()))
	if n := len(small.Prefix); n > 2 && n <= maxExpandedBlocks {
		t.spawn(on(expand, small.Formula()))
	}
	return searchCNF(t, small)
}

// decideGates decides a CNF as the circuit that it encodes.
func decideGates(t *turn, f *qbf.CNF) answer {
	f, t.restore = preprocess(t, f, allSteps()[:2]) // the other steps take gates apart
	return decideCircuit(t, recoverGates(t, f))
}

// on returns the method that applies an engine to a formula.
func on[F any](engine func(*turn, F) answer, f F) method {
	return func(t *turn) answer { return engine(t, f) }
}

const (
	// maxUnfolded is the most variables in a block that ground unfolds.
	maxUnfolded = 8
	// maxGround is the size of the largest circuit that ground makes.
	maxGround = 400_000
)

// ground removes the innermost blocks where they only stand for the state of a game: values that follow from the moves
// become gates, and a small block that picks the part of the state to check is unfolded.
func ground(t *turn, f *qbf.Formula) *qbf.Formula {
	g := define(t, f)
	if len(g.Prefix) == len(f.Prefix) {
		return f
	}
	g = sweep(t, g)
	if last := len(g.Prefix) - 1; last > 0 && len(g.Prefix[last].Vars) <= maxUnfolded {
		if h := unfoldBlock(t, g, last, maxGround); h != nil {
			g = h
		}
	}
	return simplify(t, g)
}
