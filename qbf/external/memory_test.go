package external

import (
	"testing"
	"time"
)

func TestTheMemoryLimitCountsDescendants(t *testing.T) {
	if !LimitsMemory {
		t.Skip("memory is not limited on this system")
	}
	for script, want := range map[string]bool{
		`(x=$(head -c 40000000 /dev/zero | tr '\0' x); sleep 30); :`: true,
		`sleep 0.1`: false,
	} {
		result, err := Command{"sh", "-c", script}.Run(t.Context(), Options{Memory: 20 << 20, Timeout: 20 * time.Second})
		if err != nil || result.OutOfMemory != want || result.Stopped != want {
			t.Errorf("%s: %+v, %v", script, result, err)
		}
	}
}
