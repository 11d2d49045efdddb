package solution

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/qbf"
	"sabot/qbf/format"
	"sabot/qbf/solver"
)

// verdictWords has each format's word for a verdict.
var verdictWords = [...]struct{ dimacs, qdimacs, qcir string }{
	solver.Unknown: {"UNKNOWN", "-1", "UNKNOWN"},
	solver.True:    {"SATISFIABLE", "1", "SAT"},
	solver.False:   {"UNSATISFIABLE", "0", "UNSAT"},
}

// WriteLines writes the result lines of the competitions for the instance's format.
func (o *Outcome) WriteLines(w io.Writer, quiet bool) error {
	instance := o.Instance
	if instance == nil {
		_, err := fmt.Fprintln(w, "c unknown:", o.Reason)
		return err
	}
	words := verdictWords[o.Verdict]
	move := o.move()
	switch instance.Format {
	case format.DIMACS:
		fmt.Fprintln(w, "s", words.dimacs)
		if o.Verdict == solver.True {
			return writeValueLines(w, satAssignment(instance, move, quiet))
		}
	case format.QDIMACS:
		fmt.Fprintln(w, "s cnf", words.qdimacs, instance.LastVariable, instance.CNF.NumClauses())
		for _, word := range litWords(move, instance.CNF.Names) {
			fmt.Fprintln(w, "V", word, "0")
		}
	case format.QCIR:
		fmt.Fprintln(w, "r", words.qcir)
		if len(move) > 0 {
			fmt.Fprintln(w, "V", strings.Join(litWords(move, instance.Circuit.Names), " "), "0")
		}
	}
	return nil
}

// litNumbers returns literals as their file writes them. DIMACS and QDIMACS have no other names than numbers.
func litNumbers(lits []qbf.Lit, names qbf.Names) []int {
	numbers := make([]int, len(lits))
	for i, l := range lits {
		numbers[i], _ = strconv.Atoi(names.Of(l.Var()))
		if l.Negated() {
			numbers[i] = -numbers[i]
		}
	}
	return numbers
}

func litWords(lits []qbf.Lit, names qbf.Names) []string {
	words := make([]string, len(lits))
	for i, l := range lits {
		words[i] = phrase.Printable(names.Of(l.Var()))
		if l.Negated() {
			words[i] = "-" + words[i]
		}
	}
	return words
}

// maxUnusedVariables bounds the variables that are listed although no clause has them. A header of twenty bytes could
// otherwise ask for twenty gigabytes of output.
const maxUnusedVariables = 100_000_000

// satAssignment yields a literal for each declared variable, in order and as the file numbers it. A variable that no
// clause has is false. These are not stored, so the memory does not grow with the header's count.
func satAssignment(instance *format.Instance, lits []qbf.Lit, quiet bool) iter.Seq[int] {
	used := litNumbers(lits, instance.CNF.Names)
	variable := func(literal int) int { return max(literal, -literal) }
	slices.SortFunc(used, func(a, b int) int { return cmp.Compare(variable(a), variable(b)) })
	unused := instance.LastVariable - len(used)
	if unused > maxUnusedVariables {
		console.Notes(quiet, fmt.Sprintf(
			"the v lines leave out the %d variables that are in no clause, which is over the limit of %d",
			unused, maxUnusedVariables))
		return slices.Values(used)
	}
	return func(yield func(int) bool) {
		rest := used
		for i := range instance.LastVariable {
			literal := -(i + 1)
			if len(rest) > 0 && variable(rest[0]) == i+1 {
				literal = rest[0]
				rest = rest[1:]
			}
			if !yield(literal) {
				return
			}
		}
	}
}

// valueLineWidth is the length of the longest "v" line. The SAT competitions allow 4,096 characters.
const valueLineWidth = 78

// writeValueLines writes literals and a closing 0 on as many "v" lines as they need.
func writeValueLines(w io.Writer, literals iter.Seq[int]) error {
	line := []byte("v")
	var word []byte
	add := func(literal int) (err error) {
		word = strconv.AppendInt(append(word[:0], ' '), int64(literal), 10)
		if len(line)+len(word) > valueLineWidth {
			_, err = w.Write(append(line, '\n'))
			line = line[:len("v")]
		}
		line = append(line, word...)
		return err
	}
	for literal := range literals {
		if err := add(literal); err != nil {
			return err
		}
	}
	if err := add(0); err != nil {
		return err
	}
	_, err := w.Write(append(line, '\n'))
	return err
}
