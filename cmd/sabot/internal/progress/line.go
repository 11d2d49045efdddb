// Package progress shows on standard error how far a long command has come.
package progress

import (
	"fmt"
	"os"

	"golang.org/x/term"

	"sabot/cmd/sabot/internal/phrase"
)

// A line is the last line of the terminal, which is drawn again and again.
type line struct {
	visible bool // standard error is a terminal that can redraw a line, and the user has not asked for quiet
	drawn   bool
}

func newLine(quiet bool) line {
	canRedraw := term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb"
	return line{visible: canRedraw && !quiet}
}

// width returns the number of columns, or 0 if the terminal does not tell.
func (l *line) width() int {
	width, _, err := term.GetSize(int(os.Stderr.Fd()))
	if err != nil {
		return 0
	}
	return width
}

func (l *line) draw(text string) {
	width := l.width()
	if width > 0 {
		text = fmt.Sprintf("%.*s", width-1, text) // a line that has wrapped cannot be drawn over
	}
	fmt.Fprint(os.Stderr, "\r", text, "\x1b[K")
	l.drawn = true
}

// say prints a text that stays, in the line's place.
func (l *line) say(text string) {
	l.clear()
	fmt.Fprintln(os.Stderr, phrase.Printable(text))
}

func (l *line) clear() {
	if l.drawn {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
	l.drawn = false
}
