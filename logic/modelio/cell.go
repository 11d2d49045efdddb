package modelio

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
)

// TextCell returns a CSV cell that a spreadsheet shows as the text, and does not run as a formula. It puts an
// apostrophe first where one is needed, which the readers here take off again.
func TextCell(text string) string {
	if isFormula(text) {
		return "'" + text
	}
	return text
}

// cellText undoes TextCell.
func cellText(cell string) string {
	if strings.HasPrefix(cell, "'") && isFormula(cell) {
		return cell[1:]
	}
	return cell
}

// isFormula reports whether a text would be a formula, once any apostrophes and spaces before it are gone.
func isFormula(text string) bool {
	text = strings.TrimLeft(text, "' \t\r")
	if text == "" || !strings.Contains("=+-@", text[:1]) {
		return false
	}
	_, err := strconv.ParseFloat(text, 64)
	return err != nil
}

// A csvWriter writes every cell as text.
type csvWriter struct {
	*csv.Writer
	cells []string
}

func newCSVWriter(out io.Writer, format Format) *csvWriter {
	w := &csvWriter{Writer: csv.NewWriter(out)}
	if format == TSV {
		w.Comma = '\t'
	}
	return w
}

func (w *csvWriter) Write(texts []string) error {
	w.cells = w.cells[:0]
	for _, text := range texts {
		w.cells = append(w.cells, TextCell(text))
	}
	return w.Writer.Write(w.cells)
}
