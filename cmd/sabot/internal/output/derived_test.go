package output

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyUneditedDerivedFilesAreReplaced(t *testing.T) {
	signed := Signed("idle\n", "#")
	path := filepath.Join(t.TempDir(), "run-2.txt")
	for _, text := range []string{signed, "loop\n" + signed, signed + "idle\n", ""} {
		mayGo := text == signed
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := CheckDerived(path); mayGo != (err == nil) {
			t.Errorf("%q: %v", text, err)
		}
	}
}
