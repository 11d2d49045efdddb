package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// blockIn returns the first block of a page that is marked with a language.
func blockIn(page, language string) string {
	_, rest, _ := strings.Cut(page, "```"+language+"\n")
	block, _, _ := strings.Cut(rest, "```")
	return block
}

// The gate fails and leaves a fix, and the Python program prints what the page says.
func TestDocsAutomation(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the examples are for a Unix shell")
	}
	root, _ := filepath.Abs("../..")
	page := manual(t, root)["docs/automation.md"]
	dir := workshop(t, root, page)
	output := runExample(t, dir, "("+blockIn(page, "sh")+"); echo exit $?")
	_, err := os.Stat(filepath.Join(dir, "fix.csv"))
	if err != nil || !strings.HasSuffix(output, "exit 1\n") {
		t.Errorf("%v:\n%s", err, output)
	}
	python, err := exec.LookPath("python3")
	if err != nil {
		t.Skip(err)
	}
	cmd := exec.CommandContext(t.Context(), python, "-c", blockIn(page, "python"))
	cmd.Dir = dir
	printed, err := cmd.CombinedOutput()
	if err != nil || string(printed) != blockIn(page, "text") {
		t.Errorf("%v:\n%s", err, printed)
	}
}
