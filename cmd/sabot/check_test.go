package main

import (
	"encoding/json"
	"flag"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"sabot/internal/reference"
	"sabot/qbf/external"
)

// startStalled starts a check whose model never arrives.
func startStalled(t *testing.T, flags ...string) (*exec.Cmd, io.WriteCloser, io.Reader) {
	t.Helper()
	cmd := exec.Command("sabot", append([]string{"check", "-", "EF p"}, flags...)...)
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return cmd, stdin, stdout
}

func expectUnknown(t *testing.T, cmd *exec.Cmd, stdout io.Reader, reason string) {
	t.Helper()
	text, _ := io.ReadAll(stdout)
	if cmd.Wait(); cmd.ProcessState.ExitCode() != 3 || !strings.HasPrefix(string(text), "unknown") || !strings.Contains(string(text), reason) {
		t.Errorf("%v: %s", cmd.ProcessState, text)
	}
}

func TestTimeoutWhileReading(t *testing.T) {
	cmd, _, stdout := startStalled(t, "--timeout", "0.3")
	expectUnknown(t, cmd, stdout, "timeout after 300ms while reading the model")
}

func TestInterrupt(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("cannot send an interrupt")
	}
	cmd, stdin, stdout := startStalled(t)
	// This is more than a pipe holds, so the command is running when the write returns.
	if _, err := io.WriteString(stdin, strings.Repeat(" ", 1<<21)); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	expectUnknown(t, cmd, stdout, "interrupted")
}

// Every question must be decided. The time limit only keeps a fault from hanging the test.
func TestPublicGraphs(t *testing.T) {
	for _, row := range reference.Table(t, "real", "cases.tsv") {
		command, err := external.Parse("sabot check --json --plain --timeout 2m " + row["flags"])
		if err != nil {
			t.Fatal(err)
		}
		args := append(command[1:], reference.Path(t, "real", row["file"]), row["formula"])
		output, _ := exec.Command(command[0], args...).Output()
		var result struct{ Verdict string }
		if err := json.Unmarshal(output, &result); err != nil || result.Verdict != row["verdict"] {
			t.Errorf("%q: got %s, want %s", args, output, row["verdict"])
		}
	}
}

var qbfLimit = flag.Duration("qbf", 0, "solve the public QBFs, with this time limit for each")

// Each QBF that a peer solved within a tenth of a second must be solved, and none wrongly.
func TestPublicQBFs(t *testing.T) {
	if *qbfLimit == 0 {
		t.Skip("needs -qbf")
	}
	for _, row := range reference.Table(t, "qbf", "cases.tsv") {
		if row["verdict"] == "open" {
			continue
		}
		limit, easy := *qbfLimit, false
		for _, peer := range []string{"quabs", "cqesto", "qfun", "depqbf"} {
			seconds, err := strconv.ParseFloat(row[peer], 64)
			if err == nil && seconds <= 0.1 {
				limit, easy = time.Minute, true
			}
		}
		cmd := exec.Command("sabot", "solve", reference.Path(t, "qbf", row["file"]), "--timeout", limit.String())
		output, _ := cmd.CombinedOutput()
		got := map[int]string{0: "unknown", 10: "true", 20: "false"}[cmd.ProcessState.ExitCode()]
		if got != row["verdict"] && (easy || got != "unknown") {
			t.Errorf("%s: want %s, got %v: %.200s", row["file"], row["verdict"], cmd.ProcessState, output)
		}
	}
}
