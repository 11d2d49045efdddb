package bench

import "fmt"

// A Referee compares the verdicts of rows as they arrive. The zero value has seen none.
type Referee struct{ first map[string]Row }

// See returns a sentence if the row's verdict contradicts an earlier row's or the known one, and else "".
func (r *Referee) See(row Row) string {
	if !row.Solved() {
		return ""
	}
	if row.Expected != "" {
		if row.Verdict == row.Expected {
			return ""
		}
		return fmt.Sprintf("%s is %s by construction, but %s says %s", row.Instance, row.Expected, row.Label(), row.Verdict)
	}
	if r.first == nil {
		r.first = map[string]Row{}
	}
	first, seen := r.first[row.Question.Key()]
	if !seen {
		r.first[row.Question.Key()] = row
	} else if first.answer() != row.answer() {
		return fmt.Sprintf("on %s, %s says %s but %s says %s", row.Instance, first.Label(), first.answer(), row.Label(), row.answer())
	}
	return ""
}

func (r Row) answer() string {
	if r.Threshold == "" {
		return r.Verdict
	}
	return "? = " + r.Threshold
}
