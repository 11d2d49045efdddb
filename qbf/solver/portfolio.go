package solver

const (
	// headStart is the work that search gets on a tiny formula before the other methods are set up. It is mostly
	// enough.
	headStart = 2 * quantum
	// maxTiny is the number of arguments or clauses of the largest tiny formula.
	maxTiny = 3000
	// maxExpandedBlocks is the longest prefix on which expansion gets a turn. Its work grows steeply with the blocks.
	maxExpandedBlocks = 5
	// maxDiagramVars is the most variables in a formula on which diagrams get a turn.
	maxDiagramVars = 3000
	// diagramDelay is the work that search gets before diagrams enter, so that easy formulas do not pay for them.
	diagramDelay = 10 * quantum
)

// decideCircuit runs all methods that suit a circuit.
func decideCircuit(t *turn, f *problem) answer {
	f = simplify(t, f)
	if len(f.Prefix) <= 1 {
		return abstract(t, f)
	}
	if f.Circuit.NumArgs() <= maxTiny {
		a := within(t, headStart, searchCircuit, f)
		if a.isKnown() {
			return a
		}
	}
	retire := t.spawn(on(abstract, f))
	defer retire()
	spawnExpansion(t, f)
	spawnDiagrams(t, f)
	if len(f.Prefix) == 2 {
		t.spawn(on(abstractWithWalks, f))
	}
	g := ground(t, f)
	if g != nil {
		retire()
		t.spawn(on(abstract, g))
		return searchCircuit(t, g)
	}
	return searchCircuit(t, f)
}

// decideCNF runs all methods that suit a CNF.
func decideCNF(t *turn, f clausal) answer {
	small := preprocess(t, f, allSteps())
	if len(small.Prefix) <= 1 {
		return abstract(t, small.circuit())
	}
	if small.NumClauses() <= maxTiny {
		a := within(t, headStart, searchCNF, small)
		if a.isKnown() {
			return a
		}
	}
	circuit := small.circuit()
	t.spawn(on(decideGates, f))
	t.spawn(on(abstract, circuit))
	spawnExpansion(t, circuit)
	spawnDiagrams(t, circuit)
	// Search is the only method on clauses, beside up to five on circuits. It is at its best on long prefixes.
	t.lengthen(min(len(small.Prefix), 3))
	return searchCNF(t, small)
}

// decideGates decides a CNF as the circuit that it encodes.
func decideGates(t *turn, f clausal) answer {
	return decideCircuit(t, recoverGates(t, preprocess(t, f, gentleSteps())))
}

// spawnExpansion enters expansion into the race, unless it would do what abstraction does, as it does on two blocks.
func spawnExpansion(t *turn, f *problem) {
	n := len(f.Prefix)
	if n > 2 && n <= maxExpandedBlocks {
		t.spawn(on(expand, f))
	}
}

// spawnDiagrams enters diagrams into the race on the prefixes that are too long for expansion. On shorter ones the
// blocks are mostly too large to be played out.
func spawnDiagrams(t *turn, f *problem) {
	if len(f.Prefix) > maxExpandedBlocks && numVars(f.Prefix) <= maxDiagramVars {
		t.spawnLater(diagramDelay, on(playDiagrams, f))
	}
}

// on returns the method that applies an engine to a formula.
func on[F any](engine func(*turn, F) answer, f F) method {
	return func(t *turn) answer { return engine(t, f) }
}
