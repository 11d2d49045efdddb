package solution

import (
	"io"

	"sabot/cmd/sabot/internal/facts"
	"sabot/cmd/sabot/internal/schema"
	"sabot/internal/collect"
	"sabot/qbf/format"
	"sabot/qbf/solver"
)

// WriteJSON writes the outcome as one line. The rewritings are a part of the statistics.
func (o *Outcome) WriteJSON(w io.Writer, withStats bool) error {
	s := schema.Solution{
		Verdict: o.Verdict.String(),
		Method:  o.Method,
		Work:    o.Work.Seconds(),
		Seconds: float64(o.Elapsed.Microseconds()) / 1e6,
	}
	if o.Verdict == solver.Unknown {
		s.Reason = o.Reason.Error()
	}
	if o.Instance != nil {
		s.QBFSize = facts.SizeOfQBF(o.Instance)
	}
	move := o.move()
	switch {
	case len(move) == 0:
	case o.Instance.Format == format.QCIR:
		s.Assignment = litWords(move, o.Instance.Circuit.Names)
	default:
		s.Assignment = litNumbers(move, o.Instance.CNF.Names)
	}
	if withStats {
		s.Rewritings = append([]schema.Rewriting{}, collect.Map(o.Rewritings, asJSON)...)
	}
	return schema.NewEncoder(w).Encode(s)
}

func asJSON(r solver.Rewriting) schema.Rewriting { return schema.Rewriting(r) }
