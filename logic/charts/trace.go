package charts

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sabot/internal/limit"
)

// MaxLine is the most bytes that a line of a trace may have.
const MaxLine = 1 << 20

// A Trace is a finite sequence of events, or, with a Loop that repeats for ever after the Stem, a run.
type Trace struct{ Stem, Loop []Event }

// String returns the trace as a file has it.
func (t *Trace) String() string {
	var b strings.Builder
	for _, e := range t.Stem {
		fmt.Fprintln(&b, e)
	}
	if len(t.Loop) > 0 {
		b.WriteString("loop\n")
	}
	for _, e := range t.Loop {
		fmt.Fprintln(&b, e)
	}
	return b.String()
}

// ReadTrace reads a whole trace, of arrows or of JSON lines. File is what messages call it.
func ReadTrace(ctx context.Context, file string, r io.Reader) (*Trace, error) {
	return readTrace(ctx, &traceReader{file: file, text: r})
}

// ReadTrace is like the function of that name, but passes over the lines of a log that Follow does.
func (m *Monitor) ReadTrace(ctx context.Context, file string, r io.Reader) (*Trace, error) {
	return readTrace(ctx, &traceReader{file: file, text: r, monitor: m})
}

func readTrace(ctx context.Context, reader *traceReader) (*Trace, error) {
	t := new(Trace)
	err := scanTrace(ctx, reader, func(e Event) Event { return e }, func(e Event, at entry) bool {
		if at.inLoop {
			t.Loop = append(t.Loop, e)
		} else {
			t.Stem = append(t.Stem, e)
		}
		return true
	})
	return t, err
}

// A traceReader reads arrows or JSON lines: whichever the format asks for, or else the first line has.
type traceReader struct {
	file    string
	text    io.Reader
	format  LogFormat
	monitor *Monitor // if not nil, lines that cannot be events of its charts may have flaws

	line     int
	begun    bool    // a line that is no comment has come
	record   *record // nil for arrows
	loopLine int
	others   int   // JSON lines that are no events
	flawed   error // what is wrong with the first of those that has a sender or a receiver
}

// An entry says where in a trace an event stands.
type entry struct {
	line    int
	inLoop  bool
	session string
}

// scanTrace calls visit for each event, until that returns false. It keeps what resolve makes of the arrows that it has
// met, within a fixed amount of memory.
func scanTrace[T any](ctx context.Context, r *traceReader, resolve func(Event) T, visit func(T, entry) bool) error {
	const (
		memory    = 8 << 20 // bytes for the known lines
		perLine   = 128     // what each takes besides its text
		pollEvery = 256     // lines
	)
	scanner := bufio.NewScanner(transform.NewReader(r.text, unicode.BOMOverride(transform.Nop)))
	scanner.Split(splitLines)
	scanner.Buffer(make([]byte, 64<<10), MaxLine)
	known := map[string]T{}
	kept := 0
	looped := false
	for scanner.Scan() {
		r.line++
		if r.line%pollEvery == 0 && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		session := ""
		resolved, met := known[string(scanner.Bytes())]
		if !met {
			raw := scanner.Text()
			e, name, isEvent, err := r.read(strings.TrimSpace(raw))
			if err != nil {
				return faultAt(r.file, r.line, err)
			}
			if !isEvent {
				continue
			}
			session = name
			resolved = resolve(e)
			if kept < memory && r.record == nil {
				known[raw] = resolved
				kept += perLine + len(raw)
			}
		}
		looped = r.loopLine > 0
		if !visit(resolved, entry{r.line, looped, session}) {
			return nil
		}
	}
	err := scanner.Err()
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return faultAt(r.file, r.line+1, limit.Errorf("this line has more than %d bytes, the limit", MaxLine))
	case err != nil:
		return faultAt(r.file, 0, err)
	case r.loopLine > 0 && !looped:
		return faultAt(r.file, r.loopLine, errors.New("this loop is empty; for a run that goes quiet, put idle in it"))
	}
	return nil
}

// read returns the event of a line, if it has one, and its session.
func (r *traceReader) read(line string) (e Event, session string, isEvent bool, err error) {
	switch {
	case !utf8.ValidString(line) || strings.Contains(line, "\x00"):
		return Event{}, "", false, errors.New("this is not a line of UTF-8 text; save the file as UTF-8")
	case line == "" || line[0] == '#' || line[0] == '\'':
		return Event{}, "", false, nil
	case !r.begun && (isJSON(line) || r.format != LogFormat{}):
		r.record = newRecord(r.format)
	}
	r.begun = true
	switch {
	case r.record != nil:
		e, session, isEvent, err = r.record.read(line)
		if !isEvent {
			err = r.passOver(err)
		}
		return e, session, isEvent, err
	case !strings.EqualFold(line, "loop"):
		e, err = ParseEvent(line)
		return e, "", true, err
	case r.loopLine > 0:
		return Event{}, "", false, fmt.Errorf("a trace has at most one loop, and one began on line %d", r.loopLine)
	}
	r.loopLine = r.line
	return Event{}, "", false, nil
}

// passOver counts a JSON line that is no event, or returns its fault if that matters.
func (r *traceReader) passOver(fault error) error {
	f, isFlaw := errors.AsType[*flaw](fault)
	isForeign := fault == nil || isFlaw && r.monitor != nil && r.monitor.rulesOut(f)
	if !isForeign {
		return fault
	}
	if isFlaw && r.flawed == nil {
		r.flawed = fmt.Errorf("on line %d, %w", r.line, fault)
	}
	r.others++
	return nil
}

// splitLines is bufio.ScanLines, for lines that may also end with a lone CR.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	for i, c := range data {
		if c == '\n' {
			break
		}
		if c == '\r' && i+1 < len(data) && data[i+1] != '\n' {
			return i + 1, data[:i], nil
		}
	}
	return bufio.ScanLines(data, atEOF)
}
