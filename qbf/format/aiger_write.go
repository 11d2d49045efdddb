package format

import (
	"encoding/binary"
	"io"
	"strconv"

	"sabot/qbf"
)

// resultName is the symbol of a strategy's last output, which is 1 for a true formula and 0 for a false one.
const resultName = "result"

// lemmasTitle is the first line of the comments that hold a strategy's lemmas. Each later line is "l HOLDS LINK..." for a
// lemma, or "k GATE" for a gate that is no mere part of a wider conjunction.
const lemmasTitle = "sabot lemmas 1"

// symbols returns a different name for each variable of a formula. Those that prenexing has copied get "#2" and so on.
func symbols(f *qbf.Formula) map[qbf.Var]string {
	names, copies := map[qbf.Var]string{}, map[string]int{}
	for _, b := range f.Prefix {
		for _, v := range b.Vars {
			name := f.Names.Of(v)
			copies[name]++
			if copies[name] > 1 {
				name += "#" + strconv.Itoa(copies[name])
			}
			names[v] = name
		}
	}
	return names
}

// WriteStrategy writes a strategy for f as an AIGER circuit, in binary or as text. The inputs are the loser's variables
// and the outputs the winner's, all named in the symbol table; a last output tells the verdict. The lemmas are comments.
func WriteStrategy(w io.Writer, f *qbf.Formula, s *qbf.Strategy, inBinary bool) error {
	var inputs, outputs []qbf.Var
	var roots []qbf.Lit
	for _, b := range f.Prefix {
		for _, v := range b.Vars {
			if b.Quantifier == s.Winner {
				outputs, roots = append(outputs, v), append(roots, s.Values[v])
			} else {
				inputs = append(inputs, v)
			}
		}
	}
	for _, lemma := range s.Lemmas {
		roots = append(roots, lemma.Holds)
	}

	// A conjunction of n literals is a chain of n-1 gates, and goes by the number of the last.
	c, cone := s.Circuit, s.Circuit.Polarities(roots...)
	written, count := make([]qbf.Lit, c.Len()), qbf.Var(len(inputs))
	for i, v := range inputs {
		written[s.Values[v].Var()] = qbf.Var(i + 1).Lit()
	}
	var gates []qbf.Var
	for v := range qbf.Var(len(cone)) {
		if cone[v] != 0 && c.IsGate(v) {
			count += qbf.Var(len(c.Args(v)) - 1)
			written[v], gates = count.Lit(), append(gates, v)
		}
	}

	p := newPrinter(w)
	if inBinary {
		p.number("aig ", int(count))
	} else {
		p.number("aag ", int(count))
	}
	p.number(" ", len(inputs))
	p.number(" 0 ", len(outputs)+1)
	p.number(" ", int(count)-len(inputs))
	for i := 0; i < len(inputs) && !inBinary; i++ {
		p.number("\n", 2*(i+1))
	}
	for _, v := range outputs {
		p.number("\n", int(s.Values[v].Map(written)))
	}
	p.number("\n", int(qbf.Const(s.Winner == qbf.Exists)))
	p.WriteByte('\n')
	next := qbf.Var(len(inputs) + 1).Lit()
	for _, v := range gates {
		args := c.Args(v)
		chain := args[0].Map(written)
		for _, l := range args[1:] {
			p.gate(next, max(chain, l.Map(written)), min(chain, l.Map(written)), inBinary)
			chain, next = next, next+2
		}
	}
	names := symbols(f)
	for i, v := range inputs {
		p.number("i", i)
		p.WriteString(" " + names[v] + "\n")
	}
	for i, v := range outputs {
		p.number("o", i)
		p.WriteString(" " + names[v] + "\n")
	}
	p.number("o", len(outputs))
	p.WriteString(" " + resultName + "\n")
	p.lemmas(s, gates, written)
	return p.Flush()
}

func (p printer) gate(gate, larger, smaller qbf.Lit, inBinary bool) {
	line := p.AvailableBuffer()
	if inBinary {
		p.Write(binary.AppendUvarint(binary.AppendUvarint(line, uint64(gate-larger)), uint64(larger-smaller)))
		return
	}
	line = append(strconv.AppendUint(line, uint64(gate), 10), ' ')
	line = append(strconv.AppendUint(line, uint64(larger), 10), ' ')
	p.Write(append(strconv.AppendUint(line, uint64(smaller), 10), '\n'))
}

// lemmas writes the comments from which a reader gets back the lemmas, and the very gates that they speak of.
func (p printer) lemmas(s *qbf.Strategy, gates []qbf.Var, written []qbf.Lit) {
	p.WriteString("c\n" + lemmasTitle)
	uses, nested := make([]uint8, len(written)), make([]bool, len(written)) // uses are counted up to 2
	for _, v := range gates {
		for _, l := range s.Circuit.Args(v) {
			uses[l.Var()], nested[l.Var()] = min(uses[l.Var()]+1, 2), !l.Negated()
		}
	}
	for _, lemma := range s.Lemmas {
		p.number("\nl ", int(lemma.Holds.Map(written)))
		for _, link := range lemma.Links {
			if written[link] != qbf.False {
				p.number(" ", int(written[link]))
				uses[link] = 2
			}
		}
	}
	for _, v := range gates {
		if uses[v] == 1 && nested[v] {
			p.number("\nk ", int(written[v]))
		}
	}
	p.WriteByte('\n')
}
