package plot

import (
	"strings"
	"testing"

	"sabot/cmd/sabot/internal/bench"
)

func tableOf(t *testing.T, rows []bench.Row, o Options, format string) string {
	t.Helper()
	table, err := NewTable(rows, o)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := table.Write(&text, format); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestScores(t *testing.T) {
	rows := rowsOf("b 1 3 true", "b 1 1 false", "a 1 4 true", "a 1 0.1 unknown")
	for format, want := range map[string]string{
		"md": `| Solver | Runs | Solved | True | False | PAR-2 in seconds |
|--------|-----:|-------:|-----:|------:|-----------------:|
| a      |    2 |      1 |    1 |     0 |           12.000 |
| b      |    2 |      2 |    1 |     1 |            2.000 |
`,
		"tex": `\begin{tabular}{lrrrrr}
\hline
Solver & Runs & Solved & True & False & PAR-2 in seconds \\
\hline
a      &    2 &      1 &    1 &     0 &           12.000 \\
b      &    2 &      2 &    1 &     1 &            2.000 \\
\hline
\end{tabular}
`,
	} {
		if got := tableOf(t, rows, Options{}, format); got != want {
			t.Errorf("%s:\n%s", format, got)
		}
	}
	for i := range rows {
		rows[i].CPULimit = 2
		rows[i].CPUSeconds = 1
	}
	want := "Solver,Runs,Solved,True,False,PAR-2 in CPU seconds\na,2,1,1,0,2.500\nb,2,2,1,1,1.000\n"
	if got := tableOf(t, rows, Options{}, "csv"); got != want {
		t.Errorf("with a limit on CPU time:\n%s", got)
	}
}

func TestNamesInTablesStayText(t *testing.T) {
	const name = "=[*a_b|<i>&\\x{$}%#~^--`\n]"
	rows := rowsOf("a 1 1 true")
	rows[0].Solver = name
	for format, want := range map[string]string{
		"md": "=\\[\\*a\\_b\\|\\<i\\>\\&\\\\x\\{\\$\\}%\\#\\~\\^--\\`\\]",
		"tex": `={[}{*}a\_b\textbar{}\textless{}i\textgreater{}\&\textbackslash{}x\{\$\}\%\#` +
			`\textasciitilde{}\textasciicircum{}-{}-{}\textasciigrave{}{]}`,
	} {
		if got := tableOf(t, rows, Options{Title: name}, format); strings.Count(got, want) != 2 {
			t.Errorf("%s:\n%s", format, got)
		}
	}
	if got := tableOf(t, rows, Options{}, "csv"); !strings.Contains(got, "'=[") {
		t.Errorf("a cell is a formula:\n%s", got)
	}
}

func TestScoresThatCouldMislead(t *testing.T) {
	rows := rowsOf("a 1 1 true", "a 2 1 unknown", "b 1 1 false")
	for i, name := range []string{"x", "y", "x"} {
		rows[i].Question = bench.Question{Instance: name}
		rows[i].Expected = "true"
		rows[i].CPUSeconds = 1
	}
	rows[0].Method = "search"
	rows[0].CPULimit = 1
	rows[1].CPULimit = 1
	want := "Solver,Runs,Solved,True,False,PAR-2 in CPU seconds\na,2,1,1,0,1.500\nb,1,0,0,0,20.000\n"
	if got := tableOf(t, rows, Options{}, "csv"); got != want {
		t.Errorf("got\n%s", got)
	}
	table, _ := NewTable(rows, Options{})
	notes := strings.Join(table.Notes, "\n")
	for _, want := range []string{"different limits", "b ran on 1 of the 2", "b gave 1 wrong verdict"} {
		if !strings.Contains(notes, want) {
			t.Errorf("no %q in the notes:\n%s", want, notes)
		}
	}
	byMethod := tableOf(t, rows, Options{By: []string{"method"}}, "csv")
	for _, want := range []string{"Method,Runs", "\nno verdict,1,0", "\nno method,1,0", "\nsearch,1,1"} {
		if !strings.Contains(byMethod, want) {
			t.Errorf("no %q in\n%s", want, byMethod)
		}
	}
}
