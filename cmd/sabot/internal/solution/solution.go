// Package solution solves a QBF or SAT instance as it was read, and tells the result as the competitions do, or
// in JSON.
package solution

import (
	"context"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"sabot/cmd/sabot/internal/process"
	"sabot/qbf"
	"sabot/qbf/format"
	"sabot/qbf/solver"
)

// Find solves an instance, as clauses if it has them.
func Find(ctx context.Context, instance *format.Instance, options solver.Options) solver.Result {
	if instance.CNF != nil {
		return solver.SolveCNF(ctx, instance.CNF, options)
	}
	return solver.Solve(ctx, instance.Circuit, options)
}

// An Outcome is how a run of solve ended.
type Outcome struct {
	solver.Result
	Instance *format.Instance // nil if the reading was cut short
	Reason   error            // why the verdict is unknown
	Elapsed  time.Duration    // in reading and solving
}

// move returns the assignment, without the variables of quantifier gates that have joined the outermost block. They
// come last in it.
func (o *Outcome) move() []qbf.Lit {
	declared := o.Assignment
	for len(declared) > 0 && o.Instance.IsNested(declared[len(declared)-1].Var()) {
		declared = declared[:len(declared)-1]
	}
	return declared
}

// ExitCode returns the code that the scripts of SAT and QBF solvers expect.
func ExitCode(v solver.Verdict) process.Code {
	return [...]process.Code{solver.Unknown: 0, solver.True: 10, solver.False: 20}[v]
}

// WriteStats says which method won, and what each rewriting removed.
func WriteStats(w io.Writer, result solver.Result) {
	if result.Verdict == solver.Unknown {
		fmt.Fprintln(w, "no method finished")
		return
	}
	fmt.Fprintln(w, "decided by", result.Method)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if len(result.Rewritings) > 0 {
		fmt.Fprintln(table, "removed by\tvariables\tclauses\tgates")
	}
	for _, r := range result.Rewritings {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\n", r.Name, r.Variables, r.Clauses, r.Gates)
	}
	table.Flush()
}
