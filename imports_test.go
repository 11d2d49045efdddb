package sabot_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers are the top-level folders; "" is the root package. Imports point down this list only.
var layers = []string{"cmd", "", "encode", "logic", "qbf", "sat", "internal"}

func within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") })
}

func layer(path string) int {
	return slices.Index(layers, strings.Split(path+"/", "/")[1])
}

// Tests may import what they like, so only the packages' own imports count. A rule about what is imported directly
// holds of indirect imports too, since the layers are ordered.
func TestImportsPointDown(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		importer := paths[0]
		if within(importer, "sabot/scripts", "sabot/internal/reference") {
			continue
		}
		if layer(importer) < 0 {
			t.Errorf("%s is in no layer", importer)
		}
		for _, imported := range paths[1:] {
			switch {
			case strings.Contains(imported, "/gini") && !within(importer, "sabot/sat"):
				t.Errorf("%s imports %s: only sat may, where its traps are sealed", importer, imported)
			case !within(imported, "sabot"):
			case layer(imported) < layer(importer):
				t.Errorf("%s imports %s, which is above it", importer, imported)
			case within(importer, "sabot/logic/explicit") && imported != "sabot/logic" && imported != "sabot/internal/limit",
				within(importer, "sabot/logic/verify") && !within(imported, "sabot/logic", "sabot/sat"):
				t.Errorf("%s imports %s, and so is no second opinion", importer, imported)
			}
		}
	}
}
