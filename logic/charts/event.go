package charts

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An Event is a message from one agent to another, or to itself.
type Event struct{ Sender, Receiver, Message string }

// Idle is the event in which the system sends nothing. No chart restricts it.
var Idle = Event{Message: "idle"}

// String returns the event as charts, traces and automata write it.
func (e Event) String() string {
	if e == Idle {
		return "idle"
	}
	text := quoteName(e.Sender) + " -> " + quoteName(e.Receiver)
	if e.Message == "" {
		return text
	}
	return text + " : " + e.Message
}

// Involves reports whether an agent sends or receives e.
func (e Event) Involves(agent string) bool { return e.Sender == agent || e.Receiver == agent }

// ParseEvent reads "idle", or an arrow such as "user -> server : request".
func ParseEvent(text string) (Event, error) {
	text = strings.TrimSpace(text)
	if strings.EqualFold(text, "idle") {
		return Idle, nil
	}
	a, err := parseArrow(text)
	switch {
	case err == errNoArrow || a.dangles:
		return Event{}, fmt.Errorf("%.80q is not an event; write sender -> receiver : message, or idle", text)
	case a.twoWay || a.alsoTo != nil:
		return Event{}, fmt.Errorf("%.80q is several events; write each as sender -> receiver : message", text)
	}
	return a.Event, err
}

// tidy returns the text of a message with single spaces between its words, and none around them.
func tidy(message string) string {
	message = strings.TrimSpace(message)
	isOddSpace := func(r rune) bool { return r != ' ' && unicode.IsSpace(r) }
	if !strings.Contains(message, "  ") && !strings.ContainsFunc(message, isOddSpace) {
		return message // as on nearly every line of a long log
	}
	return strings.Join(strings.Fields(message), " ")
}

// quotes are the signs that PlantUML takes for a double quote.
const quotes = `"“”`

// cutName returns the name or the quoted text at the start of text, or "", and what follows it.
func cutName(text string) (name, rest string) {
	if !isQuoted(text) {
		rest = strings.TrimLeftFunc(text, func(r rune) bool { return isWordRune(r) || r == '.' || r == '@' })
		return text[:len(text)-len(rest)], strings.TrimSpace(rest)
	}
	_, width := utf8.DecodeRuneInString(text)
	quoted := text[width:]
	end := strings.IndexAny(quoted, quotes)
	if end < 1 {
		return "", text
	}
	_, width = utf8.DecodeRuneInString(quoted[end:])
	return quoted[:end], strings.TrimSpace(quoted[end+width:])
}

func isQuoted(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune(quotes, first)
}

// cutAgent is like cutName, but of a name with an alias it returns the one by which arrows know the agent. That is p
// in each of: "Long name" as p, p as "Long name", and Long as p.
func cutAgent(text string) (name, rest string) {
	name, rest = cutName(text)
	as, after := cutWord(rest)
	if name == "" || !strings.EqualFold(as, "as") {
		return name, rest
	}
	alias, rest := cutName(after)
	if isQuoted(after) {
		return name, rest
	}
	return alias, rest
}

func cutWord(text string) (word, rest string) {
	rest = strings.TrimLeftFunc(text, isWordRune)
	return text[:len(text)-len(rest)], strings.TrimSpace(rest)
}

func isWordRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func quoteName(name string) string {
	if strings.TrimLeftFunc(name, isWordRune) == "" {
		return name
	}
	return `"` + name + `"`
}

// An Alphabet numbers events in the order in which they are added. The zero value is empty.
type Alphabet struct {
	Events []Event
	number map[Event]int
}

// Add adds those of events that are new.
func (a *Alphabet) Add(events ...Event) {
	if a.number == nil {
		a.number = map[Event]int{}
	}
	for _, e := range events {
		_, known := a.number[e]
		if !known {
			a.number[e] = len(a.Events)
			a.Events = append(a.Events, e)
		}
	}
}

// Index returns the number of e, or -1.
func (a *Alphabet) Index(e Event) int {
	i, known := a.number[e]
	if known {
		return i
	}
	return -1
}
