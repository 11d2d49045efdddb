package schema

// A QBFSize is the size of a QBF or a SAT instance, as it was read.
type QBFSize struct {
	Format    string `json:"format"`
	Variables int    `json:"variables"`
	Clauses   *int   `json:"clauses,omitempty"` // of DIMACS and QDIMACS
	Gates     *int   `json:"gates,omitempty"`   // of QCIR
	Blocks    int    `json:"blocks"`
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
