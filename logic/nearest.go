package logic

import "strings"

// Nearest returns the first of the names that is most like a mistyped one, if any is close enough to suggest.
func Nearest(typed string, names []string) (string, bool) {
	const longest = 100 // beyond this nobody types a name, and the comparison is quadratic
	a := []rune(strings.ToLower(typed))
	if len(a) > longest {
		return "", false
	}
	best, limit := -1, (len(a)+2)/3
	for i, name := range names {
		b := []rune(strings.ToLower(name))
		if max(len(a)-len(b), len(b)-len(a)) > limit {
			continue
		}
		if d := editDistance(a, b); d <= limit {
			best, limit = i, d-1
		}
	}
	if best >= 0 {
		return names[best], true
	}
	for _, name := range names {
		if len(a) >= 3 && strings.Contains(strings.ToLower(name), string(a)) {
			return name, true
		}
	}
	return "", false
}

// editDistance counts insertions, deletions, substitutions and swaps of neighbours.
func editDistance(a, b []rune) int {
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
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				d = min(d, 1+older[j-1])
			}
			row[j+1] = d
		}
	}
	return row[len(b)]
}
