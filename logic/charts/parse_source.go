package charts

import "strings"

// A source yields the lines of a PlantUML text as statements: joined where one ends in a backslash, trimmed, and
// without comments.
type source struct {
	rest    string
	line    int // how many have been read
	comment int // the line of the /' that is open, or 0
}

// next returns one statement. The text ends where a diagram does within a comment, which would swallow the next chart.
func (s *source) next(inDiagram bool) string {
	first := s.line + 1
	var joined strings.Builder
	line := s.nextLine()
	for goesOn(line) && s.rest != "" {
		joined.WriteString(line[:len(line)-1])
		line = s.nextLine()
		for s.rest != "" && strings.HasPrefix(strings.TrimSpace(line), "'") {
			line = s.nextLine()
		}
	}
	line = strings.TrimSpace(joined.String() + line)
	if inDiagram && s.comment > 0 && strings.EqualFold(line, "@enduml") {
		s.rest = ""
	}
	return s.withoutComments(line, first)
}

func (s *source) nextLine() (line string) {
	s.line++
	line, s.rest, _ = strings.Cut(s.rest, "\n")
	return strings.TrimSuffix(line, "\r")
}

// goesOn reports whether a line is continued by the next. Two backslashes stand for one in the text.
func goesOn(line string) bool { return strings.HasSuffix(line, `\`) && !strings.HasSuffix(line, `\\`) }

// withoutComments drops the comment that a line is, begins with or ends with. Elsewhere /' is text, as in '/api/'.
func (s *source) withoutComments(line string, number int) string {
	closes := strings.HasSuffix(line, "'/")
	switch {
	case s.comment > 0:
		if closes {
			s.comment = 0
		}
		return ""
	case strings.HasPrefix(line, "'"):
		return ""
	case strings.HasPrefix(line, "/'"):
		_, after, closed := strings.Cut(line, "'/")
		if !closed {
			s.comment = number
		}
		return strings.TrimSpace(after)
	case closes && strings.Contains(line, "/'"):
		return strings.TrimSpace(line[:strings.LastIndex(line, "/'")])
	}
	return line
}
