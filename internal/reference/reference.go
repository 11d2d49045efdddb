// Package reference gives tests the reference cases in the folder "shared" beside the repository. A test that asks for
// them is skipped where the folder is absent.
package reference

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"sabot/logic"
	"sabot/logic/modelio"
)

var moduleFile = sync.OnceValues(exec.Command("go", "env", "GOMOD").Output)

// Path returns the path of something in the folder.
func Path(t testing.TB, elem ...string) string {
	t.Helper()
	module, err := moduleFile()
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(filepath.Dir(strings.TrimSpace(string(module))), "../shared")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the reference cases are not here")
	}
	return filepath.Join(dir, filepath.Join(elem...))
}

func read(t testing.TB, elem ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(Path(t, elem...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// A Case is a formula on a tiny model, with its truth at every state.
type Case struct {
	Name    string // file, line and formula
	Kind    string // what the file says that the case tests, such as "links"
	Model   *logic.Model
	Formula *logic.Formula
	States  []logic.State   // all of them, in order
	Want    []logic.Verdict // by state
}

// Conformance returns the cases that were decided by brute force.
func Conformance(t testing.TB) []Case {
	t.Helper()
	return readCases(t, modelio.Options{Plain: true}, "conformance", "paper.jsonl", "corners.jsonl", "random.jsonl")
}

// Switches returns the cases, also decided by brute force, that have links, parallel edges, shared switches, removal,
// AND states, totals, now and counting.
func Switches(t testing.TB) []Case {
	t.Helper()
	return readCases(t, modelio.Options{}, "switches", "cases.jsonl")
}

// Answers returns the cases, also decided by brute force, that have connected, sums of attributes and comparisons.
func Answers(t testing.TB) []Case {
	t.Helper()
	return readCases(t, modelio.Options{}, "answers", "formulas.jsonl")
}

// A PlanCase is a formula on a tiny model, with the value and the cost of each of its plans, in order.
type PlanCase struct {
	Case
	Plans []struct{ Value, Cost json.Number }
}

// Plans returns the lists of plans that were found by brute force.
func Plans(t testing.TB) []PlanCase {
	t.Helper()
	cases := readCases(t, modelio.Options{}, "answers", "plans.jsonl")
	lines := json.NewDecoder(bytes.NewReader(read(t, "answers", "plans.jsonl")))
	lists := make([]PlanCase, len(cases))
	for i := range lists {
		var line struct{ Plans json.RawMessage }
		if err := lines.Decode(&line); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(line.Plans, &lists[i].Plans); err != nil {
			t.Fatal(err)
		}
		lists[i].Case = cases[i]
	}
	return lists
}

func readCases(t testing.TB, o modelio.Options, folder string, files ...string) []Case {
	t.Helper()
	var cases []Case
	for _, file := range files {
		for i, line := range bytes.Split(bytes.TrimSpace(read(t, folder, file)), []byte("\n")) {
			c, err := parseCase(line, o)
			if err != nil {
				t.Fatalf("%s:%d: %v", file, i+1, err)
			}
			c.Name = fmt.Sprintf("%s:%d: %v", file, i+1, c.Formula)
			cases = append(cases, c)
		}
	}
	return cases
}

func parseCase(line []byte, o modelio.Options) (c Case, err error) {
	var fields struct {
		Name    string
		Model   json.RawMessage
		Formula string
		HoldsIn []string `json:"holds_in"`
	}
	if err := json.Unmarshal(line, &fields); err != nil {
		return c, err
	}
	c.Model, err = modelio.Read(bytes.NewReader(fields.Model), modelio.JSON, o)
	if err != nil {
		return c, err
	}
	for s := range logic.State(c.Model.NumStates()) {
		c.States = append(c.States, s)
		c.Want = append(c.Want, logic.VerdictOf(slices.Contains(fields.HoldsIn, c.Model.Name(s))))
	}
	c.Kind = fields.Name
	c.Formula, err = logic.Parse(fields.Formula)
	return c, err
}

// Table returns the rows of a tab-separated file, each by the names in its header.
func Table(t testing.TB, elem ...string) []map[string]string {
	t.Helper()
	lines := strings.Split(strings.TrimRight(string(read(t, elem...)), "\n"), "\n")
	header := strings.Split(lines[0], "\t")
	var rows []map[string]string
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, field := range strings.Split(line, "\t") {
			row[header[i]] = field
		}
		rows = append(rows, row)
	}
	return rows
}

// A Benchmark is a game that is asked at its model's initial state.
type Benchmark struct {
	Name string        // its model's path within the games
	Want logic.Verdict // Unknown if the game is open
}

// Games lists the benchmarks of the tiers, which are "small", "medium" and "hard".
func Games(t testing.TB, tiers ...string) []Benchmark {
	t.Helper()
	verdicts := map[string]logic.Verdict{"true": logic.Holds, "false": logic.Fails}
	var games []Benchmark
	for _, row := range Table(t, "games", "cases.tsv") {
		if slices.Contains(tiers, row["tier"]) {
			games = append(games, Benchmark{row["file"], verdicts[row["verdict"]]})
		}
	}
	return games
}

// Load reads the game's files. It declares the formula's atoms, since a generated model may lack one that holds
// nowhere.
func (g Benchmark) Load(t testing.TB) (*logic.Model, *logic.Formula) {
	t.Helper()
	m, err := modelio.Load(Path(t, "games", g.Name), modelio.Options{Plain: true})
	if err != nil {
		t.Fatal(err)
	}
	stem, _, _ := strings.Cut(g.Name, ".json")
	f := logic.MustParse(string(read(t, "games", stem+".txt")))
	parts := m.Parts()
	for sub := range f.Subformulas() {
		_, declared := parts.Atoms[sub.Name]
		if sub.Op == logic.Atom && !declared {
			parts.Atoms[sub.Name] = nil
		}
	}
	m, err = logic.NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	return m, f
}
