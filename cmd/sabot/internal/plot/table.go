package plot

import (
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"sabot/cmd/sabot/internal/bench"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/internal/collect"
	"sabot/logic/modelio"
)

// A Table says how many runs each series has solved, and its PAR-2 score: the mean time of its runs, where one
// without a verdict, or with a wrong one, counts as twice its limit.
type Table struct {
	Notes []string // on why the scores may not compare
	title string
	cells [][]string // by row, after the header; all columns but the first hold numbers
}

// NewTable sums up at least one row.
func NewTable(rows []bench.Row, o Options) (*Table, error) {
	g, err := o.gauge(rows)
	if err != nil {
		return nil, err
	}
	if g.limit == nil {
		return nil, fmt.Errorf("PAR-2 needs a time with a limit: --y is seconds or cpu_seconds, not %s", g.name)
	}
	groups, err := o.groups(rows)
	if err != nil {
		return nil, err
	}
	first := "Solver"
	if len(o.By) > 0 {
		names := strings.ToLower(strings.Join(o.By, ", "))
		first = strings.ToUpper(names[:1]) + names[1:]
	}
	t := &Table{title: o.Title, cells: [][]string{{first, "Runs", "Solved", "True", "False", "PAR-2 in " + g.label}}}
	for _, series := range groups {
		t.cells = append(t.cells, g.score(series))
	}
	t.Notes = g.caveats(rows)
	return t, nil
}

// caveats returns what makes the scores of some rows unfit for comparing.
func (g gauge) caveats(rows []bench.Row) (notes []string) {
	limits := column{of: func(r bench.Row) string { return decimal(g.limit(r)) }}.values(rows)
	if len(limits) > 1 {
		notes = append(notes, "the runs have different limits, so their scores do not compare: "+
			strings.Join(firstFew(limits), " s, ")+" s")
	}
	if g.name == "seconds" && slices.ContainsFunc(rows, bench.Row.OutOfCPU) {
		notes = append(notes, "runs that met --cpu-limit count as twice their --timeout here; --cpu scores CPU time")
	}
	instances := column{of: func(r bench.Row) string { return r.Question.Key() }}.values(rows)
	runs := map[string]int{}
	wrong := map[string]int{}
	for _, row := range rows {
		runs[row.Label()]++
		if row.Wrong() {
			wrong[row.Label()]++
		}
	}
	for _, solver := range slices.Sorted(maps.Keys(runs)) {
		if runs[solver] < len(instances) {
			notes = append(notes, fmt.Sprintf("%s ran on %d of the %d instances, so its score does not compare",
				solver, runs[solver], len(instances)))
		}
		if wrong[solver] > 0 {
			notes = append(notes, fmt.Sprintf("%s gave %s, counted as unsolved",
				solver, phrase.Plural(wrong[solver], "wrong verdict")))
		}
	}
	if bench.Conflicts(slices.DeleteFunc(slices.Clone(rows), bench.Row.Wrong)) != nil {
		notes = append(notes, "solvers disagree where no verdict is known, and both count as solved")
	}
	return notes
}

// score returns the cells of a series.
func (g gauge) score(series group) []string {
	verdicts := map[string]int{}
	total := 0.0
	for _, row := range series.rows {
		if succeeded(row) {
			verdicts[row.Verdict]++
			total += g.of(row)
		} else {
			total += 2 * g.limit(row)
		}
	}
	yes := verdicts["true"]
	no := verdicts["false"]
	runs := len(series.rows)
	cells := append([]string{series.name}, collect.Map([]int{runs, yes + no, yes, no}, strconv.Itoa)...)
	return append(cells, fmt.Sprintf("%.3f", total/float64(runs)))
}

// TableFormats lists what a table can be written as.
var TableFormats = []string{"md", "markdown", "tex", "latex", "csv"}

// Write writes the table in one of the TableFormats.
func (t *Table) Write(w io.Writer, format string) error {
	text := t.markdown
	switch format {
	case "csv":
		return csv.NewWriter(w).WriteAll(t.escaped(modelio.TextCell))
	case "tex", "latex":
		text = t.latex
	}
	_, err := io.WriteString(w, text())
	return err
}

func (t *Table) escaped(escape func(string) string) [][]string {
	return collect.Map(t.cells, func(row []string) []string { return collect.Map(row, escape) })
}

// aligned pads each column to one width: the names on their right, and the numbers on their left.
func aligned(cells [][]string) [][]string {
	for column := range cells[0] {
		width := 0
		for _, row := range cells {
			width = max(width, utf8.RuneCountInString(row[column]))
		}
		for _, row := range cells {
			padding := strings.Repeat(" ", width-utf8.RuneCountInString(row[column]))
			if column == 0 {
				row[column] += padding
			} else {
				row[column] = padding + row[column]
			}
		}
	}
	return cells
}

func (t *Table) markdown() string {
	var b strings.Builder
	if t.title != "" {
		fmt.Fprintf(&b, "**%s**\n\n", markdownText(strings.TrimSpace(t.title)))
	}
	for i, row := range aligned(t.escaped(markdownText)) {
		fmt.Fprintf(&b, "| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			rules := collect.Map(row, func(heading string) string { return strings.Repeat("-", len(heading)+1) })
			fmt.Fprintf(&b, "|%s-|%s:|\n", rules[0], strings.Join(rules[1:], ":|"))
		}
	}
	return b.String()
}

// markdownText escapes what is markup within a line: in CommonMark, on GitHub, or to Pandoc.
func markdownText(text string) string {
	var b strings.Builder
	for _, r := range graphic(text) {
		if strings.ContainsRune("\\`*_[]{}<>|&~^$#@:!", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// latex needs no package.
func (t *Table) latex() string {
	var b strings.Builder
	fmt.Fprintf(&b, "\\begin{tabular}{l%s}\n\\hline\n", strings.Repeat("r", len(t.cells[0])-1))
	for i, row := range aligned(t.escaped(latexText)) {
		fmt.Fprintf(&b, "%s \\\\\n", strings.Join(row, " & "))
		if i == 0 {
			b.WriteString("\\hline\n")
		}
	}
	b.WriteString("\\hline\n\\end{tabular}\n")
	if t.title == "" {
		return b.String()
	}
	return fmt.Sprintf("\\begin{table}\n\\centering\n\\caption{%s}\n%s\\end{table}\n", latexText(t.title), &b)
}

// latexEscapes has the special characters, those that the default font lacks or joins to a neighbour, and those that
// the \\ of the row above would take for its own.
var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `%`, `\%`, `_`, `\_`,
	`^`, `\textasciicircum{}`, `~`, `\textasciitilde{}`,
	`<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`, `"`, `\texttt{\char34}`,
	"`", `\textasciigrave{}`, `'`, `\textquotesingle{}`, `--`, `-{}-{}`,
	`[`, `{[}`, `]`, `{]}`, `*`, `{*}`,
)

func latexText(text string) string { return latexEscapes.Replace(graphic(text)) }
