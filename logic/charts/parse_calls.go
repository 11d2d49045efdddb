package charts

import (
	"errors"
	"regexp"
	"strings"
	"sync"
)

// calls follows a diagram's activation bars, to know which message a return answers. Like PlantUML, it goes down the
// text with no regard for branches, and a deactivate ends the latest bar, whomever it names.
type calls struct {
	active    []arrow // the messages that began a bar, the latest last
	last      *arrow  // the latest message; nil if there is none since the end of a fragment
	automatic bool    // a solid arrow begins a bar, and a dotted one ends one
}

// shortMark matches a ++, which is short for activate a, and its opposite.
var shortMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[\pL\pN_.@]+|"[^"]+")[\s\pZ]*(\+\+|--)[\s\pZ]*(#\w+)?$`)
})

// mark reports whether a line only begins or ends a bar or a lifeline, and follows it.
func (c *calls) mark(keyword, rest, line string) bool {
	switch keyword {
	case "activate":
		c.activate()
	case "deactivate":
		c.deactivate()
	case "autoactivate":
		c.automatic = strings.EqualFold(rest, "on")
	case "destroy":
	default:
		match := shortMark().FindStringSubmatch(line)
		if match == nil {
			return false
		}
		c.follow(match[1])
	}
	return true
}

func (c *calls) draw(a arrow) {
	c.last = &a
	switch {
	case a.marks != "":
		c.follow(a.marks)
	case !c.automatic || a.crossed:
	case a.dotted:
		c.deactivate()
	default:
		c.activate()
	}
}

// follow does what marks such as --++ say.
func (c *calls) follow(marks string) {
	for ; marks != ""; marks = marks[1:] {
		switch {
		case strings.HasPrefix(marks, "++"):
			c.activate()
		case strings.HasPrefix(marks, "--"):
			c.deactivate()
		}
	}
}

func (c *calls) activate() {
	if c.last != nil {
		c.active = append(c.active, *c.last)
	}
}

func (c *calls) deactivate() { c.active = c.active[:max(len(c.active)-1, 0)] }

// answer returns the reply to the message that began the latest bar, which ends, or else to the latest message.
func (c *calls) answer(message string) (arrow, error) {
	call := c.last
	if len(c.active) > 0 {
		call = &c.active[len(c.active)-1]
	}
	if call == nil {
		return arrow{}, errors.New("this return has no message to answer; write sender --> receiver : message")
	}
	reply := arrow{Event: Event{call.Receiver, call.Sender, message}, shaft: shaft{twoWay: call.twoWay}}
	c.last = &reply
	c.deactivate()
	return reply, nil
}
