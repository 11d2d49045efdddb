package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

// progress is a bar on standard error if that is a terminal, and else a line now and then.
type progress struct {
	total, done int
	start, last time.Time
	width       int // of the terminal, or 0
	quiet       bool
}

const (
	barWidth    = 24
	barInterval = 100 * time.Millisecond
	logInterval = 30 * time.Second
)

func newProgress(total int, quiet bool) *progress {
	p := &progress{total: total, start: time.Now(), last: time.Now(), quiet: quiet}
	if !quiet && os.Getenv("TERM") != "dumb" {
		p.width, _, _ = term.GetSize(int(os.Stderr.Fd()))
	}
	if p.width > 0 && total > 0 {
		p.show("")
	}
	return p
}

// step counts one piece of work as done.
func (p *progress) step(text string) {
	p.done++
	if since := time.Since(p.last); !p.quiet && (since >= logInterval || p.width > 0 && since >= barInterval) {
		p.show(text)
	}
}

func (p *progress) show(text string) {
	p.last = time.Now()
	line := fmt.Sprintf("%d/%d", p.done, p.total)
	if p.done > 0 {
		left := time.Since(p.start) / time.Duration(p.done) * time.Duration(p.total-p.done)
		line += fmt.Sprintf(", about %v left  %s", left.Round(time.Second), printable(text))
	}
	if p.width == 0 {
		fmt.Fprintln(os.Stderr, line)
		return
	}
	line = fmt.Sprintf("[%-*s] %s", barWidth, strings.Repeat("#", barWidth*p.done/p.total), line)
	fmt.Fprintf(os.Stderr, "\r%.*s\x1b[K", p.width-1, line)
}

// say prints a line that stays.
func (p *progress) say(text string) {
	p.clear()
	fmt.Fprintln(os.Stderr, printable(text))
}

func (p *progress) clear() {
	if p.width > 0 {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
