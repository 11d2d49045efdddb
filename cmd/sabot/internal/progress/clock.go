package progress

import (
	"fmt"
	"sync"
	"time"

	"sabot/cmd/sabot/internal/process"
	"sabot/logic"
)

// A Clock keeps what the engine has shown of the current formula. On a terminal it tells the user too, with the time,
// once the command has run for a second. It is safe for concurrent use.
type Clock struct {
	mu      sync.Mutex
	line    line
	label   string // of the current formula; empty between formulas
	outcome logic.Outcome
}

// Start shows the clock until stop is called. It comes before any other use.
func (c *Clock) Start(quiet bool) (stop func()) {
	c.line = newLine(quiet)
	stopped := make(chan struct{})
	if c.line.visible {
		go c.tick(stopped)
	}
	return func() { close(stopped) }
}

func (c *Clock) tick(stopped <-chan struct{}) {
	defer process.ExitOnPanic()
	start := time.Now()
	for wait := time.Second; ; wait = time.Second / 5 {
		select {
		case <-stopped:
			return
		case <-time.After(wait):
			c.draw(time.Since(start).Truncate(time.Second))
		}
	}
}

func (c *Clock) draw(elapsed time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.label == "" {
		return
	}
	if c.outcome.Depth == 0 {
		c.line.draw(fmt.Sprintf("%s: %v", c.label, elapsed))
	} else {
		c.line.draw(fmt.Sprintf("%s: depth %d, %v", c.label, c.outcome.Depth, elapsed))
	}
}

// Begin starts on the formula with that index.
func (c *Clock) Begin(index, count int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.outcome = logic.Outcome{}
	c.label = "checking"
	if count > 1 {
		c.label = fmt.Sprintf("checking formula %d of %d", index+1, count)
	}
}

// Update is told what the engine has shown.
func (c *Clock) Update(outcome logic.Outcome) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.outcome = outcome
}

// Shown returns the last update on the current formula.
func (c *Clock) Shown() logic.Outcome {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.outcome
}

// Say prints lines that stay. The clock is drawn again below them.
func (c *Clock) Say(lines ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, text := range lines {
		c.line.say(text)
	}
}

// End clears the line for the formula's result.
func (c *Clock) End() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.line.clear()
	c.label = ""
}
