package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"sabot/logic"
)

// A progressLine keeps what the engine has shown of the current formula. On a terminal it tells the user too, once
// the command has run for a second.
type progressLine struct {
	mu      sync.Mutex
	label   string // of the current formula; empty between formulas
	outcome logic.Outcome
	drawn   bool
}

// start shows the line until stop is called.
func (p *progressLine) start(quiet bool) (stop func()) {
	if quiet || !term.IsTerminal(int(os.Stderr.Fd())) || os.Getenv("TERM") == "dumb" {
		return func() {}
	}
	stopped := make(chan struct{})
	go func() {
		start := time.Now()
		for wait := time.Second; ; wait = time.Second / 5 {
			select {
			case <-stopped:
				return
			case <-time.After(wait):
				p.draw(time.Since(start))
			}
		}
	}()
	return func() { close(stopped) }
}

func (p *progressLine) draw(elapsed time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.label == "" {
		return
	}
	line := fmt.Sprintf("%s: depth %d, %v", p.label, p.outcome.Depth, elapsed.Truncate(time.Second))
	if p.outcome.Depth == 0 {
		line = fmt.Sprintf("%s: %v", p.label, elapsed.Truncate(time.Second))
	}
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 0 {
		line = line[:min(len(line), width-1)]
	}
	fmt.Fprint(os.Stderr, "\r", line, "\x1b[K")
	p.drawn = true
}

// begin starts on the formula with that index.
func (p *progressLine) begin(index, count int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.label, p.outcome = "checking", logic.Outcome{}
	if count > 1 {
		p.label = fmt.Sprintf("checking formula %d of %d", index+1, count)
	}
}

func (p *progressLine) update(outcome logic.Outcome) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.outcome = outcome
}

func (p *progressLine) shown() logic.Outcome {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.outcome
}

// end clears the line for the formula's result.
func (p *progressLine) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
	p.label, p.drawn = "", false
}
