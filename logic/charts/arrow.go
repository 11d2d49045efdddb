package charts

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// The edges of a diagram are the agents at the far end of [-> a and of a ->]. They belong to the environment.
const (
	leftEdge  = "["
	rightEdge = "]"
)

func isEdge(agent string) bool { return agent == leftEdge || agent == rightEdge }

// An arrow is a message as PlantUML draws it.
type arrow struct {
	Event
	shaft
	alsoTo  []string // c in a -> b & c
	marks   string   // such as ++, which activates the receiver
	dangles bool     // one end is at an edge, which is not written
}

// A shaft is the part of an arrow between its agents.
type shaft struct {
	backward, twoWay bool
	dotted, hidden   bool
	crossed          bool // it ends in an x
}

// events returns an event for each arrowhead.
func (a arrow) events() []Event {
	if a.hidden {
		return nil
	}
	events := []Event{a.Event}
	if a.twoWay {
		events = append(events, Event{a.Receiver, a.Sender, a.Message})
	}
	for _, receiver := range a.alsoTo {
		events = append(events, Event{a.Sender, receiver, a.Message})
	}
	return events
}

// errNoArrow says that a text does not even begin like a message.
var errNoArrow = errors.New("no arrow")

const messageForm = "a message is written sender -> receiver : message, " +
	"with double quotes round a name that is not one word"

// parseArrow uses no regular expression on a plain message, as a trace may have millions that differ.
func parseArrow(text string) (a arrow, err error) {
	left, rest := cutAgent(withoutAnchor(text))
	if left == "" {
		left = leftEdge
		rest = strings.TrimLeft(text, "[]?")
		a.dangles = rest == text
	}
	var found bool
	a.shaft, rest, found = cutShaft(strings.TrimSpace(withoutAnchor(rest)))
	if !found {
		return arrow{}, errNoArrow
	}
	right, rest := cutAgent(rest)
	if right == "" {
		right = rightEdge
		after := strings.TrimLeft(rest, "[]?")
		a.dangles = a.dangles || after == rest
		rest = strings.TrimSpace(after)
	}
	for strings.HasPrefix(rest, "& ") {
		var other string
		other, rest = cutName(strings.TrimSpace(rest[1:]))
		a.alsoTo = append(a.alsoTo, other)
	}
	if rest != "" && rest[0] != ':' {
		match := marks().FindStringSubmatch(withoutAnchor(rest))
		a.marks = match[1]
		rest = match[2]
	}
	message, labelled := strings.CutPrefix(rest, ":")
	if !labelled && rest != "" || isEdge(left) && isEdge(right) && a.dangles || slices.Contains(a.alsoTo, "") {
		return arrow{}, fmt.Errorf("cannot read %.80q; %s", text, messageForm)
	}
	if a.backward {
		left, right = right, left
	}
	a.Event = Event{left, right, tidy(message)}
	return a, nil
}

// marks matches what PlantUML allows between an arrow's second name and its colon. In this order: the marks that begin
// or end an activation bar or a lifeline, the bar's colour, a stereotype and a link. Its groups are the marks, and the
// rest of the text.
var marks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`(?s)^((?:[\s\pZ]|\+\+|--|\*\*|!!)*)(?:#\w+[\s\pZ]*)?(?:<<.*?>>[\s\pZ]*)?(?:\[\[.*?\]\][\s\pZ]*)?(.*)`)
})

// withoutAnchor drops a {name} at the start of text, by which a duration is drawn.
func withoutAnchor(text string) string {
	inner, opens := strings.CutPrefix(text, "{")
	if !opens {
		return text
	}
	_, rest := cutWord(inner)
	rest, closes := strings.CutPrefix(rest, "}")
	if !closes {
		return text
	}
	return strings.TrimSpace(rest)
}

// cutShaft reads a shaft such as ->, <<--, -[#red]>x or o-\\ at the start of text.
func cutShaft(text string) (s shaft, rest string, found bool) {
	rest = text
	crossedLeft := strings.HasPrefix(rest, "x")
	if crossedLeft || strings.HasPrefix(rest, "o") {
		rest = rest[1:]
	}
	rest, pointsLeft := cutAny(withoutSlant(rest), `<\/`)
	body := rest
	rest = strings.TrimLeft(rest, "-")
	dashes := len(body) - len(rest)
	if strings.HasPrefix(rest, "[") {
		style, after, _ := strings.Cut(rest[1:], "]")
		style = strings.ToLower(style)
		s.hidden = strings.Contains(style, "hidden")
		s.dotted = strings.Contains(style, "dashed") || strings.Contains(style, "dotted")
		rest = strings.TrimLeft(after, "-")
		dashes += len(after) - len(rest)
	}
	rest, pointsRight := cutAny(rest, `>\/`)
	rest = withoutSlant(rest)
	crossedRight := false
	if endsInSign(rest) {
		crossedRight = rest[0] == 'x'
		rest = rest[1:]
	}
	s.dotted = s.dotted || dashes > 1
	s.twoWay = pointsLeft && pointsRight
	s.backward = pointsLeft && !pointsRight && !(crossedLeft && crossedRight)
	s.crossed = crossedLeft && s.backward || crossedRight && !s.backward
	found = dashes > 0 && (pointsLeft || pointsRight || crossedLeft || crossedRight)
	return s, strings.TrimSpace(rest), found
}

// endsInSign reports whether a shaft ends with the o or the x that text begins with. It does in a ->x b and in a ->x],
// whereas in a ->xavier and in a ->x : m the letter is of a name.
func endsInSign(text string) bool {
	if !strings.HasPrefix(text, "o") && !strings.HasPrefix(text, "x") {
		return false
	}
	next, _ := utf8.DecodeRuneInString(text[1:])
	name, _ := cutName(strings.TrimSpace(text[1:]))
	return next == ']' || unicode.IsSpace(next) && name != ""
}

// withoutSlant drops the (10) of a ->(10) b, which tilts the arrow.
func withoutSlant(text string) string {
	inner, opens := strings.CutPrefix(text, "(")
	if !opens {
		return text
	}
	rest, closes := strings.CutPrefix(strings.TrimLeft(inner, "0123456789"), ")")
	if closes {
		return rest
	}
	return text
}

// cutAny drops the signs that text begins with, and reports whether there were any.
func cutAny(text, signs string) (rest string, found bool) {
	rest = strings.TrimLeft(text, signs)
	return rest, len(rest) < len(text)
}
