package modelio

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"sabot/logic"
)

// Write writes a model so that [Read] gives it back, or else as [WriteKripke] does.
func Write(w io.Writer, m *logic.Model, format Format) error {
	if format.HoldsFormulas() {
		return WriteKripke(w, m, format)
	}
	return exportOf(m).Write(w, format)
}

// Write writes the graph. It fails if the format cannot spell one of the names, or would state unknown prices.
func (e *Export) Write(w io.Writer, format Format) error {
	if err := e.check(); err != nil {
		return err
	}
	out := writer{bufio.NewWriter(textOnly{w})}
	var err error
	switch format {
	case DOT:
		err = e.writeDOT(out)
	case JSON:
		e.writeJSON(out)
	case GraphML:
		err = e.writeGraphML(out)
	case GML:
		e.writeGML(out)
	case CSV, TSV:
		err = e.writeCSV(out, nil, format)
	case VITAMIN:
		err = e.writeVITAMIN(out)
	default:
		_, err = ParseFormat(string(format))
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// textOnly refuses the character NUL, which JSON can escape and the readers take for a sign of a binary file.
type textOnly struct{ io.Writer }

func (w textOnly) Write(p []byte) (int, error) {
	if bytes.IndexByte(p, 0) >= 0 {
		return 0, errors.New("this format cannot hold the NUL character in a name or an attribute")
	}
	return w.Writer.Write(p)
}

// A writer keeps its first error for Flush.
type writer struct{ *bufio.Writer }

func (w writer) put(texts ...string) {
	for _, text := range texts {
		w.WriteString(text)
	}
}

// separate writes a separator, unless the item with this index is the first.
func (w writer) separate(index int, separator string) {
	if index > 0 {
		w.put(separator)
	}
}

// renamed returns the table with names that a format allows: as spell gives them, and none of the reserved ones.
// A name that had to change never takes another's place, nor one that means something to sabot.
func (t *table) renamed(spell func(string) string, reserved ...string) *table {
	out := new(table)
	isTaken := func(name string) bool {
		return t.named[name] != nil || out.named[name] != nil || containsFold(underscored, withUnderscore(name))
	}
	for _, c := range t.columns {
		name := c.name
		if spell != nil {
			name = spell(name)
		}
		for containsFold(reserved, name) || name != c.name && isTaken(name) {
			name += "_"
		}
		out.column(name).runs = c.runs
	}
	return out
}

// isNumber reports whether an attribute is written as a number: a plain decimal that is no one's name.
func (a attribute) isNumber() bool {
	whole, fraction, point := strings.Cut(strings.TrimPrefix(a.value, "-"), ".")
	if !isDigits(whole) || point && !isDigits(fraction) {
		return false
	}
	hasLeadingZero := whole[0] == '0' && whole != "0"
	return !hasLeadingZero && !slices.Contains([]string{"initial", "atoms", "label", ownLabel, "name", "needs"}, a.name)
}

// isTruth reports whether an attribute is written as a truth value.
func (a attribute) isTruth() bool {
	return a == attribute{"absent", "true"} || a == attribute{"directed", "false"}
}

// isInf reports whether an attribute is an infinite cost.
func (a attribute) isInf() bool {
	return a.value == "inf" && (a.name == "cost" || slices.Contains(underscored, a.name))
}
