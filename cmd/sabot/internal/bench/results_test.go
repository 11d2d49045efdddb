package bench

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"sabot/cmd/sabot/internal/family"
	"sabot/cmd/sabot/internal/schema"
	"sabot/cmd/sabot/internal/tool"
)

// The fixtures are what each version wrote. They are never regenerated: users keep such files.
const (
	fixture         = "../../testdata/results-v1.jsonl"
	version2Fixture = "../../testdata/results-v2.jsonl"
	measuresFixture = "../../testdata/results-v2-measures.jsonl"
)

func TestVersion1StillOpens(t *testing.T) {
	rows, torn, err := ReadFile(fixture)
	if err != nil || torn != 0 || len(rows) != 10 {
		t.Fatalf("%d rows, %d torn, %v", len(rows), torn, err)
	}
	spec := family.Spec{Family: "random", Params: family.Values{"size": "8", "blocks": "2", "density": "1"}, Seed: 1}
	want := Row{
		Version: version, Run: Run{Question: Question{Instance: "random-8-density1-1", Spec: spec}, As: "sdl", Solver: "auto"},
		Timeout: 10, MemoryLimit: 4 << 30, Status: tool.Answered, Verdict: "true",
		Seconds: 0.012434, CPUSeconds: 0.005852, PeakBytes: 13504512, Sabot: "0.1.0",
	}
	if !reflect.DeepEqual(rows[1], want) {
		t.Errorf("got %+v", rows[1])
	}
}

// A row that is written again has all that it had, and no method that it did not have.
func TestEachVersionOpensWhole(t *testing.T) {
	opensWhole(t, fixture, strings.NewReplacer(`"version":1`, `"version":2`, `"solver":"rounds"`, `"solver":"auto"`))
	opensWhole(t, version2Fixture, strings.NewReplacer())
	opensWhole(t, measuresFixture, strings.NewReplacer())
}

func opensWhole(t *testing.T, path string, upgrade *strings.Replacer) {
	t.Helper()
	stored, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rows, _, err := ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var written bytes.Buffer
	for _, row := range rows {
		if err := schema.NewEncoder(&written).Encode(row); err != nil {
			t.Fatal(err)
		}
	}
	if written.String() != upgrade.Replace(string(stored)) {
		t.Errorf("the rows are now\n%s", &written)
	}
}

func TestEachRowIsReadByItsOwnVersion(t *testing.T) {
	for members, want := range map[string]string{
		`"version":1,"solver":"rounds"`:                    "auto",
		`"version":1,"solver":"auto","command":"./auto"`:   "other-auto",
		`"version":2,"solver":"rounds"`:                    "rounds",
		`"version":2,"solver":"auto","a_later_column":[1]`: "auto",
	} {
		row, err := parseRow([]byte(`{` + members + `,"instance":"a","status":"timeout"}`))
		if err != nil || row.Solver != want {
			t.Errorf("%s: got %q, %v, want %q", members, row.Solver, err, want)
		}
	}
}

func TestAFileCutAnywhereLosesOnlyTheTornRow(t *testing.T) {
	text, err := os.ReadFile(fixture)
	if err != nil {
		t.Fatal(err)
	}
	first := text[:bytes.IndexByte(text, '\n')+1]
	extra := Row{Version: version, Run: Run{Question: Question{Instance: "x"}, Solver: "y"}, Status: tool.TimedOut}
	path := filepath.Join(t.TempDir(), "results.jsonl")
	for cut := len(first); cut < 3*len(first); cut++ {
		whole := bytes.Count(text[:cut+1], []byte("\n"))
		if err := os.WriteFile(path, text[:cut], 0o666); err != nil {
			t.Fatal(err)
		}
		log, rows, err := openLog(path)
		if err != nil || len(rows) != whole || log.append(extra) != nil || log.close() != nil {
			t.Fatalf("cut at %d: %d rows, %v", cut, len(rows), err)
		}
		if rows, _, err := ReadFile(path); err != nil || len(rows) != whole+1 {
			t.Fatalf("cut at %d and resumed: %d rows, %v", cut, len(rows), err)
		}
		if rows, _, err := read(bytes.NewReader(append(text[:cut:cut], first...)), "merged"); err != nil || len(rows) != whole+1 {
			t.Fatalf("cut at %d and merged: %d rows, %v", cut, len(rows), err)
		}
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"digraph { a -> b }":         "f:1: not a row of results",
		"{\n\"nodes\": []}":          "f:2: not a row of results",
		"\n{\"nodes\": []}":          "f:2: not a row of results",
		`{"version":3,"timeout":{}}`: "f:1: results of version 3 need a newer sabot",
		`{"version":1,"instance":"a","solver":"b","status":"timeout","verdict":"true"}`: "does not go with",
		strings.Repeat("x", 2*maxLine): "f:1: not a row of results",
	} {
		if _, _, err := read(strings.NewReader(text), "f"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}
