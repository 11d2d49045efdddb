package modelio

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPlanInWindows1252GetsAdviceForPlans(t *testing.T) {
	path := filepath.Join(t.TempDir(), "plan.csv")
	if err := os.WriteFile(path, []byte("source,target\nZ\xfcrich,Bern\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := loadPlan(path, Options{})
	if err == nil || !strings.Contains(err.Error(), `"CSV UTF-8"`) || strings.Contains(err.Error(), "--encoding") {
		t.Errorf("got %v", err)
	}
}
