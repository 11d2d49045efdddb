package solver

import (
	"errors"
	"fmt"
	"strings"

	"sabot/qbf"
)

// A Method says what decides a formula.
type Method uint8

// The methods. Each but Auto runs alone, and on the formula as it is given: without the rewritings that come before a
// race.
const (
	Auto        Method = iota // rewritings, and then a race of all the methods that suit the formula
	Search                    // with learning, as in DepQBF
	Abstraction               // a SAT solver for each block
	LocalSearch               // abstraction with local search, which takes two blocks only
	Expansion                 // which finds no whole strategy
	Diagrams                  // minimax over decision diagrams
)

var methodNames = [...]string{"auto", "search", "abstraction", "local-search", "expansion", "diagrams"}

// abstractionWithWalks is what a Result calls LocalSearch.
const abstractionWithWalks = "abstraction with local search"

// String returns the name that ParseMethod reads.
func (m Method) String() string { return methodNames[m] }

// ParseMethod returns the method with that name, in any letter case. It also knows them by their names in a Result.
func ParseMethod(name string) (Method, error) {
	if strings.EqualFold(name, abstractionWithWalks) {
		return LocalSearch, nil
	}
	for m, known := range methodNames {
		if strings.EqualFold(name, known) {
			return Method(m), nil
		}
	}
	return Auto, fmt.Errorf("unknown method %q: use one of %s", name, strings.Join(methodNames[:], ", "))
}

// Check returns an error unless the chosen method can do what the options ask, on a formula with this prefix.
func (o Options) Check(prefix qbf.Prefix) error {
	switch {
	case o.Method > Diagrams:
		return fmt.Errorf("there is no method %d", uint8(o.Method))
	case o.Method == LocalSearch && len(prefix) != 2:
		return fmt.Errorf("the method %v takes only formulas of 2 blocks, and this one has %d", o.Method, len(prefix))
	case o.Method == Expansion && o.Strategy:
		return errors.New("the method expansion finds only the winner's first move, which is no certificate")
	}
	return nil
}

// outgrown says why a method ends without a verdict when nothing has stopped it. The other methods never do.
var outgrown = map[Method]error{
	Expansion: fmt.Errorf("the expansion grew past its limit of %d arguments of gates", maxExpansion),
	Diagrams:  fmt.Errorf("the decision diagrams grew past their limit of %d nodes", maxDiagramNodes),
}

// onCircuit decides a circuit by the method.
func (m Method) onCircuit(t *turn, f *problem) answer {
	engines := [...]func(*turn, *problem) answer{
		Auto:        decideCircuit,
		Search:      searchCircuit,
		Abstraction: abstract,
		LocalSearch: abstractWithWalks,
		Expansion:   expand,
		Diagrams:    playDiagrams,
	}
	return engines[m](t, f)
}

// onCNF decides a CNF by the method. Only search works on clauses, and needs their units propagated.
func (m Method) onCNF(t *turn, f clausal) answer {
	switch m {
	case Auto:
		return decideCNF(t, f)
	case Search:
		f = preprocess(t, f, nil)
		if len(f.Prefix) > 0 {
			return searchCNF(t, f)
		}
	}
	return m.onCircuit(t, f.circuit())
}
