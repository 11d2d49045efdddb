package format

import (
	"path/filepath"
	"testing"
)

func TestReadsPublicInstances(t *testing.T) {
	paths, _ := filepath.Glob("../../../shared/qbf/*.gz")
	if len(paths) == 0 {
		t.Skip("no public instances")
	}
	for _, path := range paths {
		in, err := ReadFile(path)
		if err != nil {
			t.Error(err)
		} else if f := in.Formula(); len(f.Prefix) == 0 || f.Circuit.NumGates() == 0 {
			t.Logf("%s is trivial", path)
		}
	}
}
