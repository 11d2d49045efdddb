package crosscheck

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/solution"
	"sabot/cmd/sabot/internal/tool"
	"sabot/internal/collect"
	"sabot/logic"
	"sabot/qbf"
	"sabot/qbf/format"
	"sabot/qbf/solver"
)

// refuted is the status of a verdict whose assignment does not bear it out. That is a disagreement.
const refuted tool.Status = "wrong assignment"

// assignmentWins is the Detail of a verdict whose assignment has been checked.
const assignmentWins = "with a winning assignment"

// withAssignment returns the oracle of a QBF solver, which also checks the assignment that it prints.
func withAssignment(other tool.Tool) oracle {
	return func(ctx context.Context, c instance.Instance) (tool.Answer, error) {
		answer, err := other.Ask(ctx, c)
		if err != nil || answer.Status != tool.Answered {
			return answer, err
		}
		printed, err := answer.Run.Assignment()
		if err != nil {
			return tool.Answer{Status: tool.Unreadable, Detail: err.Error(), Run: answer.Run}, nil
		}
		if printed == nil {
			return answer, nil
		}
		// The solver speaks of the variables as the file numbers them.
		var file bytes.Buffer
		if err := c.Write(&file, other.Format); err != nil {
			return answer, err
		}
		read, err := format.Read(&file, c.Name)
		if err != nil {
			return answer, err
		}
		ctx, cancel := context.WithTimeout(ctx, other.Limits.Timeout)
		defer cancel()
		return checkAssignment(ctx, read, literalsOf(read.Formula(), printed), answer), nil
	}
}

// literalsOf returns those of the printed literals whose variables f has.
func literalsOf(f *qbf.Formula, printed []int) []qbf.Lit {
	named := map[string]qbf.Lit{}
	for _, block := range f.Prefix {
		for _, v := range block.Vars {
			named[f.Names.Of(v)] = v.Lit()
		}
	}
	var literals []qbf.Lit
	for _, n := range printed {
		l, known := named[strconv.Itoa(max(n, -n))]
		if known {
			literals = append(literals, l.NotIf(n < 0))
		}
	}
	return literals
}

// checkAssignment returns a solver's answer, refuted if the winner cannot begin with those values. Only the outermost
// block has a first move, and only if it is the winner's. Its variables that have no value are left to the winner.
func checkAssignment(ctx context.Context, in *format.Instance, literals []qbf.Lit, answer tool.Answer) tool.Answer {
	f := in.Formula()
	winner := qbf.Exists.DualIf(answer.Verdict == logic.Fails)
	levels := f.Prefix.Levels(f.Circuit.Len())
	literals = slices.DeleteFunc(slices.Clone(literals), func(l qbf.Lit) bool { return levels[l.Var()] != 0 })
	if len(literals) == 0 || f.Prefix[0].Quantifier != winner {
		return answer
	}
	given := map[qbf.Lit]bool{}
	for _, l := range literals {
		if given[l.Not()] {
			answer.Status = refuted
			answer.Detail = fmt.Sprintf("it says %v, and gives %s both values", answer.Verdict, f.Names.Of(l.Var()))
			return answer
		}
		given[l] = true
	}
	rest := solution.Find(ctx, assuming(in, literals), solver.Options{Jobs: 1}).Verdict
	switch {
	case rest == solver.Unknown: // the verdict is still compared
	case logic.VerdictOf(rest == solver.True) == answer.Verdict:
		answer.Detail = assignmentWins
	default:
		words := collect.Map(literals, func(l qbf.Lit) string {
			if l.Negated() {
				return "-" + f.Names.Of(l.Var())
			}
			return f.Names.Of(l.Var())
		})
		answer.Status = refuted
		answer.Detail = fmt.Sprintf("it says %v, but the formula is %v under %.200s",
			answer.Verdict, logic.VerdictOf(rest == solver.True), strings.Join(words, " "))
	}
	return answer
}

// assuming returns a QBF in which some variables of the outermost block have the values of those literals. Clauses
// stay clauses, so that the solver can find the gates in them.
func assuming(in *format.Instance, literals []qbf.Lit) *format.Instance {
	given := map[qbf.Var]bool{}
	var prefix qbf.Prefix
	for _, l := range literals {
		if !given[l.Var()] {
			prefix.Bind(qbf.Exists, l.Var())
		}
		given[l.Var()] = true
	}
	f := in.Formula()
	for _, block := range f.Prefix.Filter(func(v qbf.Var) bool { return !given[v] }) {
		prefix.Bind(block.Quantifier, block.Vars...)
	}
	if in.CNF == nil {
		c := new(qbf.Circuit)
		image := c.Copy(f.Circuit, nil, func(qbf.Var) qbf.Lit { return c.Input() })
		for _, block := range prefix {
			for i, v := range block.Vars {
				block.Vars[i] = image[v].Var()
			}
		}
		output := c.And(append(mapAll(literals, image), f.Output.Map(image))...)
		return &format.Instance{Circuit: &qbf.Formula{Circuit: c, Prefix: prefix, Output: output}}
	}
	rest := &qbf.CNF{NumVars: in.CNF.NumVars, Prefix: prefix}
	for clause := range in.CNF.Clauses() {
		rest.Add(clause...)
	}
	for _, l := range literals {
		rest.Add(l)
	}
	return &format.Instance{CNF: rest}
}
