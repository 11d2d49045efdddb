package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"sabot/cmd/sabot/internal/bench"
)

func TestAKilledSweepResumesToTheSameResults(t *testing.T) {
	const runs = 60
	dir := t.TempDir()
	sweep := func(name string) *exec.Cmd {
		cmd := exec.Command("sabot", "bench", "random", "--size", "6", "--density", "1,3", "--seeds", "10", "--as", "qbf,sdl,scl", "-o", name)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "TMPDIR="+dir)
		return cmd
	}
	results := func(name string) []bench.Row {
		if out, err := sweep(name).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		rows, _, err := bench.ReadFile(filepath.Join(dir, name))
		if err != nil || len(rows) != runs {
			t.Fatalf("%s has %d rows: %v", name, len(rows), err)
		}
		for i := range rows {
			rows[i].Seconds, rows[i].CPUSeconds, rows[i].PeakBytes = 0, 0, 0
		}
		return rows
	}

	var finished []byte
	for _, atLeast := range []int{1, runs / 3} {
		cmd := sweep("killed.jsonl")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		for deadline := time.Now().Add(time.Minute); bytes.Count(finished, []byte("\n")) < atLeast && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
			finished, _ = os.ReadFile(filepath.Join(dir, "killed.jsonl"))
		}
		cmd.Process.Kill()
		cmd.Wait()
	}
	if resumed, whole := results("killed.jsonl"), results("whole.jsonl"); !reflect.DeepEqual(resumed, whole) {
		t.Errorf("resumed:\n%+v\nuninterrupted:\n%+v", resumed, whole)
	}
	if all, _ := os.ReadFile(filepath.Join(dir, "killed.jsonl")); !bytes.HasPrefix(all, finished) {
		t.Error("a finished row was lost or run again")
	}
}
