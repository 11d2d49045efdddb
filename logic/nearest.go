package logic

import (
	"slices"
	"strings"
)

// Nearest returns the first of the names that is most like a mistyped one, if any is close enough to suggest. That is
// one edit for every three letters, in any letter case. Failing that, it is the first name that contains the typed one.
func Nearest(typed string, names []string) (string, bool) {
	const (
		longest      = 100 // beyond this nobody types a name, and the comparison is quadratic
		shortestPart = 3   // fewer letters are part of too many names
	)
	letters := []rune(strings.ToLower(typed))
	if len(letters) > longest {
		return "", false
	}
	best := -1
	maxEdits := (len(letters) + 2) / 3
	for i, name := range names {
		candidate := []rune(strings.ToLower(name))
		lengthGap := max(len(letters)-len(candidate), len(candidate)-len(letters))
		if lengthGap > maxEdits {
			continue
		}
		edits := EditDistance(letters, candidate)
		if edits <= maxEdits {
			best = i
			maxEdits = edits - 1 // a later name must do better
		}
	}
	if best < 0 && len(letters) >= shortestPart {
		part := string(letters)
		best = slices.IndexFunc(names, func(name string) bool { return strings.Contains(strings.ToLower(name), part) })
	}
	if best < 0 {
		return "", false
	}
	return names[best], true
}

// EditDistance counts insertions, deletions, substitutions and swaps of neighbours. It keeps three rows of the usual
// table, whose row i has the distance from a[:i] to each prefix of b.
func EditDistance(a, b []rune) int {
	n := len(b) + 1
	rows := make([]int, 3*n)
	older, old, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			d := old[j]
			if a[i] != b[j] {
				d = 1 + min(d, old[j+1], row[j])
			}
			swapped := i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j]
			if swapped {
				d = min(d, 1+older[j-1])
			}
			row[j+1] = d
		}
	}
	return row[len(b)]
}
