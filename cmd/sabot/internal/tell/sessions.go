package tell

import (
	"fmt"

	"sabot/cmd/sabot/internal/schema"
	"sabot/logic"
	"sabot/logic/charts"
)

// sessionLines tells of every session that fails, and of those that have waited longest.
func sessionLines(sessions []charts.Session) (lines []string) {
	const shown = 10
	failed := 0
	for i, s := range sessions {
		if s.Verdict == logic.Fails {
			failed++
		}
		if i >= failed+shown {
			break
		}
		lines = append(lines, fmt.Sprintf("session %q:", s.Name))
		for _, line := range findingLines(sessionFinding(s)) {
			lines = append(lines, "  "+line)
		}
	}
	open := len(sessions) - failed
	total := fmt.Sprintf("sessions that fail: %d; that are still open: %d", failed, open)
	if open > shown {
		total += " (--json lists them all)"
	}
	return append(lines, total)
}

func sessionFinding(s charts.Session) *charts.Finding {
	return &charts.Finding{Verdict: s.Verdict, Waits: s.Waits, Event: s.Event, Line: s.Line}
}

func sessionJSON(s charts.Session) schema.Session {
	f := findingJSON(sessionFinding(s))
	return schema.Session{
		Session:   s.Name,
		Verdict:   s.Verdict.String(),
		Forbidden: f.Forbidden,
		Instances: f.Instances,
		Line:      f.Line,
	}
}
