package schema

// A QBFSize is the size of a QBF or a SAT instance, as it was read.
type QBFSize struct {
	Format    string `json:"format"`
	Variables int    `json:"variables"`
	Clauses   *int   `json:"clauses,omitempty"` // of DIMACS and QDIMACS
	Gates     *int   `json:"gates,omitempty"`   // of QCIR
	Blocks    int    `json:"blocks"`
}

// QBFFacts are what info tells of a QBF or a SAT instance.
type QBFFacts struct {
	QBFSize
	Existential int     `json:"existential"`
	Universal   int     `json:"universal"`
	Unused      int     `json:"unused"` // the variables that the matrix does not have
	Prefix      []Block `json:"prefix"`
	*ClauseFacts
	*CircuitFacts
}

// A Block is a run of variables under one quantifier.
type Block struct {
	Quantifier string `json:"quantifier"`
	Variables  int    `json:"variables"`
}

// ClauseFacts tell of a matrix of clauses.
type ClauseFacts struct {
	Literals       int `json:"literals"`
	ShortestClause int `json:"shortest_clause"`
	LongestClause  int `json:"longest_clause"`
}

// CircuitFacts tell of a matrix of gates.
type CircuitFacts struct {
	Arguments int `json:"arguments"`
	Depth     int `json:"depth"` // the gates on the longest path to the output
}

// A Solution is what solve says.
type Solution struct {
	Verdict string  `json:"verdict"`
	Method  string  `json:"method,omitempty"` // that gave the verdict, if there is one
	Reason  string  `json:"reason,omitempty"` // why it is unknown
	Work    float64 `json:"work"`             // counted, in nominal seconds
	Seconds float64 `json:"seconds"`

	*QBFSize // nil if the reading was cut short

	Assignment any         `json:"assignment,omitempty"` // literals: numbers, or strings for QCIR
	Rewritings []Rewriting `json:"rewritings,omitzero"`  // with --stats
}

// A Rewriting says how much one technique removed from a formula.
type Rewriting struct {
	Name      string `json:"name"`
	Variables int    `json:"variables"`
	Clauses   int    `json:"clauses"`
	Gates     int    `json:"gates"`
}
