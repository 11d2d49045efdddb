package progress

import (
	"fmt"
	"os"
	"strings"
	"time"

	"sabot/cmd/sabot/internal/phrase"
)

// A Bar counts pieces of work. On a terminal it is a bar, and in a log a line now and then.
type Bar struct {
	line        line
	isLog       bool
	quiet       bool
	total, done int
	start       time.Time
	lastShown   time.Time
}

const (
	barWidth    = 24
	barInterval = 100 * time.Millisecond
	logInterval = 30 * time.Second
)

// NewBar starts to count. If quiet, it shows only what Say is given.
func NewBar(total int, quiet bool) *Bar {
	b := &Bar{line: newLine(quiet), quiet: quiet, total: total, start: time.Now(), lastShown: time.Now()}
	b.isLog = !b.line.visible || b.line.width() == 0
	if !b.isLog && total > 0 {
		b.show("")
	}
	return b
}

// Step counts one piece of work as done.
func (b *Bar) Step(remark string) {
	b.done++
	interval := barInterval
	if b.isLog {
		interval = logInterval
	}
	if !b.quiet && time.Since(b.lastShown) >= interval {
		b.show(remark)
	}
}

func (b *Bar) show(remark string) {
	b.lastShown = time.Now()
	text := fmt.Sprintf("%d/%d", b.done, b.total)
	if b.done > 0 {
		left := time.Since(b.start) / time.Duration(b.done) * time.Duration(b.total-b.done)
		text += fmt.Sprintf(", about %v left  %s", left.Round(time.Second), phrase.Printable(remark))
	}
	if b.isLog {
		fmt.Fprintln(os.Stderr, text)
		return
	}
	filled := strings.Repeat("#", barWidth*b.done/b.total)
	b.line.draw(fmt.Sprintf("[%-*s] %s", barWidth, filled, text))
}

// Say prints a line that stays.
func (b *Bar) Say(text string) { b.line.say(text) }

// Clear takes the bar off the screen, until a later step.
func (b *Bar) Clear() { b.line.clear() }
