package bench

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sabot/cmd/sabot/internal/family"
	"sabot/cmd/sabot/internal/tool"
)

// version is that of the rows that are written. Rows of every earlier version must still be read, and one file may mix
// them. Only a change of meaning needs a new version: readers pass over the members that they do not know, and a member
// that a row lacks was not measured.
const version = 2

// A Row is the result of one run, and one line of a results file.
type Row struct {
	Version int `json:"version"`
	Run

	Timeout     float64 `json:"timeout"`             // in seconds
	CPULimit    float64 `json:"cpu_limit,omitempty"` // likewise
	MemoryLimit int64   `json:"memory_limit"`        // in bytes

	Status    tool.Status `json:"status"`
	Verdict   string      `json:"verdict"`             // "true", "false" or "unknown"
	Threshold string      `json:"threshold,omitempty"` // of a formula with "?": a number, or "none"
	Method    string      `json:"method,omitempty"`    // of sabot's, that gave the verdict
	Expected  string      `json:"expected,omitempty"`  // the verdict that the instance is known to have
	Detail    string      `json:"detail,omitempty"`    // why there is no verdict

	Depth *int     `json:"depth,omitempty"` // the parameter, or else the depth at which sabot had the verdict
	Work  *float64 `json:"work,omitempty"`  // that sabot counted, in nominal seconds
	Size

	Seconds    float64 `json:"seconds"`
	CPUSeconds float64 `json:"cpu_seconds"`
	PeakBytes  int64   `json:"peak_bytes"`
	Sabot      string  `json:"sabot"` // the release that ran the sweep
}

// A Question is what has one right verdict: a generated instance, or a file.
type Question struct {
	Instance string `json:"instance"` // a name for people
	family.Spec
	SHA256  string `json:"sha256,omitempty"`  // of a file and its formula
	Formula int    `json:"formula,omitempty"` // which of an ISPL model's, from 1, if it has several
}

// Key is equal for equal questions.
func (q Question) Key() string { return fmt.Sprint(q.Instance, q.Spec, q.SHA256) }

// A Run is a question put to a solver.
type Run struct {
	Question
	As      string `json:"as,omitempty"` // the logic that a QBF was reduced to
	Solver  string `json:"solver"`
	Command string `json:"command,omitempty"` // of a solver other than sabot
	Syntax  string `json:"syntax,omitempty"`  // the flags that say what that solver reads and where its answer is
}

// Key is equal for runs of which the later replaces the earlier, although the file or the command may have changed.
func (r Run) Key() string { return fmt.Sprintf("%q %v %q %q", r.Instance, r.Spec, r.As, r.Solver) }

// Label names the solver, and the form in which it got the question.
func (r Run) Label() string {
	if r.As == "" {
		return r.Solver
	}
	return r.Solver + " on " + r.As
}

// Solved reports whether the run gave a verdict.
func (r Row) Solved() bool { return r.Status == tool.Answered }

// Wrong reports whether the run gave a verdict that contradicts the known one.
func (r Row) Wrong() bool { return r.Solved() && r.Expected != "" && r.Verdict != r.Expected }

// OutOfCPU reports whether the run was ended by its limit on CPU time.
func (r Row) OutOfCPU() bool {
	return r.Status == tool.TimedOut && r.CPULimit > 0 && r.CPUSeconds >= r.CPULimit
}

// rowStart begins every row and occurs nowhere else, since a string escapes its quotes.
const rowStart = `{"version":`

// maxLine is far above any row, and stops a file of another kind from filling the memory.
const maxLine = 1 << 20

// ReadFile returns the rows of a results file, and how many it left out because a crash had cut them short.
// The file may be gzipped, and "-" is standard input.
func ReadFile(path string) (rows []Row, torn int, err error) {
	file := os.Stdin
	if path != "-" {
		file, err = os.Open(path)
		if err != nil {
			return nil, 0, err
		}
		defer file.Close()
	}
	if !strings.HasSuffix(path, ".gz") {
		return read(file, path)
	}
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", path, err)
	}
	return read(unzipped, path)
}

func read(r io.Reader, name string) (rows []Row, torn int, err error) {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	number := 1
	for ; lines.Scan(); number++ {
		for _, text := range splitRows(bytes.TrimSpace(lines.Bytes())) {
			row, err := parseRow(text)
			switch {
			case errors.Is(err, io.ErrUnexpectedEOF) && beginsLikeRow(text):
				torn++
			case err != nil:
				return nil, 0, fmt.Errorf("%s:%d: %w", name, number, err)
			default:
				rows = append(rows, row)
			}
		}
	}
	if err := lines.Err(); err != nil {
		return nil, 0, fmt.Errorf("%s:%d: not a row of results: %w", name, number, err)
	}
	return rows, torn, nil
}

// splitRows returns the rows on a line. Where a file was concatenated onto a torn one, a line holds the start of one
// row and then another.
func splitRows(line []byte) (texts [][]byte) {
	for len(line) > 0 {
		end := len(line)
		next := bytes.Index(line[1:], []byte(rowStart))
		if next >= 0 {
			end = 1 + next
		}
		texts = append(texts, line[:end])
		line = line[end:]
	}
	return texts
}

func beginsLikeRow(text []byte) bool {
	n := min(len(text), len(rowStart))
	return string(text[:n]) == rowStart[:n]
}

func parseRow(line []byte) (Row, error) {
	var row Row
	err := json.NewDecoder(bytes.NewReader(line)).Decode(&row)
	switch {
	case row.Version > version:
		return row, fmt.Errorf("results of version %d need a newer sabot; this one reads up to version %d",
			row.Version, version)
	case err != nil:
		return row, fmt.Errorf("not a row of results: %w", err)
	case row.Version < 1 || row.Instance == "" || row.Solver == "" || row.Status == "":
		return row, errors.New("not a row of results: it needs a version, an instance, a solver and a status")
	case row.Solved() != (row.Verdict == "true" || row.Verdict == "false"):
		return row, fmt.Errorf("status %q does not go with verdict %q", row.Status, row.Verdict)
	}
	return upgraded(row), nil
}

// upgraded returns a row as the present version says it.
func upgraded(row Row) Row {
	if row.Version == 1 {
		switch row.Solver {
		case "rounds": // in version 1 this is the whole portfolio
			row.Solver = "auto"
		case "auto": // and this is another program
			row.Solver = "other-auto"
		}
	}
	row.Version = version
	return row
}

// Latest returns one row for each run: its last, in the place of its first.
func Latest(rows []Row) []Row {
	var latest []Row
	places := map[string]int{}
	for _, row := range rows {
		key := row.Key()
		i, seen := places[key]
		if seen {
			latest[i] = row
		} else {
			places[key] = len(latest)
			latest = append(latest, row)
		}
	}
	return latest
}
