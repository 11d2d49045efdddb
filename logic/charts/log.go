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

// read returns the event of a line and its session, which may be empty. A line with neither a sender nor a receiver is
// some other entry of the log, and is no event.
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
	for member, name := range r.names {
		value := &r.values[member]
		switch {
		case value.Type == gjson.String:
			texts[member] = value.Str
		case value.Type == gjson.JSON:
			return Event{}, "", false, fmt.Errorf(
				"the member %.80q has no single value; name a part of it, as in %s %.80[1]s.id",
				name, memberFlags[member])
		default: // a number as it is written, so that long ones stay apart
			texts[member] = strings.TrimPrefix(value.Raw, "null")
		}
		isMissing := value.Type == gjson.Null || texts[member] == "" && member != messageMember
		if isMissing && member != sessionMember {
			return Event{}, "", false, r.missing(member)
		}
	}
	e = Event{strings.TrimSpace(texts[fromMember]), strings.TrimSpace(texts[toMember]), tidy(texts[messageMember])}
	return e, texts[sessionMember], true, nil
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
