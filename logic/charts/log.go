package charts

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// A LogFormat names the members of a log of JSON lines. A name with dots may also lead into nested objects. The zero
// value reads the members from, to and message, and also a trace of arrows.
type LogFormat struct {
	From, To, Message string
	Session           string // if not empty, each value of this member has a trace of its own
}

// The members of a line, in the order of LogFormat.
const (
	fromMember = iota
	toMember
	messageMember
	sessionMember
	memberCount
)

var memberFlags = [memberCount]string{"--from", "--to", "--message", "--session"}

// A record reads the lines of a log, one at a time.
type record struct {
	names  []string
	values [memberCount]gjson.Result
}

func newRecord(f LogFormat) *record {
	r := &record{names: []string{cmp.Or(f.From, "from"), cmp.Or(f.To, "to"), cmp.Or(f.Message, "message")}}
	if f.Session != "" {
		r.names = append(r.names, f.Session)
	}
	return r
}

// isJSON reports whether the first line of a trace, which is not empty, begins an object or an array of them.
func isJSON(line string) bool {
	inner := strings.TrimSpace(strings.TrimPrefix(line, "["))
	return inner == "" || inner[0] == '{'
}

// A flaw is why a line with a sender or a receiver is no event as it stands.
type flaw struct {
	error
	hasSender bool
	known     pattern
}

// A pattern has the sender, the receiver and the message of an event, each only if it is known.
type pattern [sessionMember]struct {
	text    string
	isKnown bool
}

// read returns the event of a line and its session, which may be empty. A line with neither a sender nor a receiver is
// some other entry of the log, and is no event. The error for a JSON object is a *flaw.
func (r *record) read(line string) (e Event, session string, isEvent bool, err error) {
	if line[0] != '{' || !gjson.Valid(line) {
		return Event{}, "", false, notARecord(line)
	}
	clear(r.values[:])
	r.collect(gjson.Parse(line), "")
	if r.values[fromMember].Type == gjson.Null && r.values[toMember].Type == gjson.Null {
		return Event{}, "", false, nil
	}
	var texts [memberCount]string
	for member := range r.names {
		texts[member], err = r.text(member)
		if err != nil {
			return Event{}, "", false, r.flawOf(err)
		}
	}
	return Event{texts[fromMember], texts[toMember], texts[messageMember]}, texts[sessionMember], true, nil
}

// text returns the value of a member of the line. Only the session may be missing.
func (r *record) text(member int) (string, error) {
	value := &r.values[member]
	text := value.Str
	switch value.Type {
	case gjson.String:
	case gjson.JSON:
		return "", fmt.Errorf("the member %.80q has no single value; name a part of it, as in %s %.80[1]s.id",
			r.names[member], memberFlags[member])
	default: // a number as it is written, so that long ones stay apart
		text = strings.TrimPrefix(value.Raw, "null")
	}
	switch {
	case member == sessionMember:
		return text, nil
	case member == messageMember && value.Type != gjson.Null:
		return tidy(text), nil
	case text == "":
		return "", r.missing(member)
	}
	return strings.TrimSpace(text), nil
}

func (r *record) flawOf(cause error) *flaw {
	f := &flaw{error: cause}
	for member := range f.known {
		text, err := r.text(member)
		f.known[member].text = text
		f.known[member].isKnown = err == nil
	}
	f.hasSender = f.known[fromMember].isKnown || r.values[fromMember].Type == gjson.JSON
	return f
}

// rulesOut reports whether a line with a flaw cannot stand for any event that a chart sees.
func (m *Monitor) rulesOut(f *flaw) bool {
	if m.patterns == nil {
		m.patterns = map[pattern]bool{}
		for e := range m.audience {
			if e != Idle {
				addPatterns(m.patterns, e)
			}
		}
	}
	return !f.hasSender || len(m.everything) == 0 && !m.patterns[f.known]
}

// addPatterns adds to a set each pattern that an event fits.
func addPatterns(set map[pattern]bool, e Event) {
	texts := []string{e.Sender, e.Receiver, e.Message}
	for subset := range 1 << len(texts) {
		var p pattern
		for member, text := range texts {
			if subset>>member&1 == 1 {
				p[member].text = text
				p[member].isKnown = true
			}
		}
		set[p] = true
	}
}

// collect keeps the members that are wanted of an object, which lies at a path such as "" or "http.".
func (r *record) collect(object gjson.Result, path string) {
	object.ForEach(func(key, value gjson.Result) bool {
		inner := ""
		for member, name := range r.names {
			name, inPath := strings.CutPrefix(name, path)
			rest, begins := strings.CutPrefix(name, key.Str)
			switch {
			case !inPath || !begins:
			case rest == "":
				r.values[member] = value
			case rest[0] == '.' && value.IsObject():
				inner = r.names[member][:len(path)+len(key.Str)+1]
			}
		}
		if inner != "" {
			r.collect(value, inner)
		}
		return true
	})
}

func (r *record) missing(member int) error {
	return fmt.Errorf("this event has no value for the member %.80q; if the log calls it otherwise, give %s NAME",
		r.names[member], memberFlags[member])
}

func notARecord(line string) error {
	if line[0] == '[' && isJSON(line) {
		return errors.New("this is an array, and a log has one JSON object a line; jq -c '.[]' writes that")
	}
	return fmt.Errorf("%.80q is not a whole JSON object; a log with members has one on each line", line)
}
