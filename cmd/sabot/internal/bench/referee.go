package bench

import "fmt"

// Conflicts returns a sentence for each row whose verdict contradicts an earlier row's, or the known one.
func Conflicts(rows []Row) []string {
	var r referee
	var conflicts []string
	for _, row := range rows {
		conflict := r.see(row)
		if conflict != "" {
			conflicts = append(conflicts, conflict)
		}
	}
	return conflicts
}

// A referee compares the verdicts of rows as they arrive. The zero value has seen none.
type referee struct {
	first map[string]Row // that answered each question
}

// see returns a sentence if the row's verdict contradicts an earlier row's or the known one, and else "".
func (r *referee) see(row Row) string {
	if !row.Solved() || row.Verdict == row.Expected {
		return ""
	}
	if row.Expected != "" {
		return fmt.Sprintf("%s is %s %s, but %s says %s",
			row.Instance, row.Expected, row.whyExpected(), row.Label(), row.Verdict)
	}
	if r.first == nil {
		r.first = map[string]Row{}
	}
	first, seen := r.first[row.Question.Key()]
	if !seen {
		r.first[row.Question.Key()] = row
		return ""
	}
	if first.answer() == row.answer() {
		return ""
	}
	return fmt.Sprintf("on %s, %s says %s but %s says %s",
		row.Instance, first.Label(), first.answer(), row.Label(), row.answer())
}

func (r Row) whyExpected() string {
	if r.SHA256 != "" {
		return "by its file's comment"
	}
	return "by construction"
}

func (r Row) answer() string {
	if r.Threshold == "" {
		return r.Verdict
	}
	return "? = " + r.Threshold
}
