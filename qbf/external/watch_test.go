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

func TestTheCPULimitCountsDescendantsAndNoWaiting(t *testing.T) {
	if !StopsAtCPULimit {
		t.Skip("this system stops no run at its CPU limit")
	}
	const limit = 100 * time.Millisecond
	for script, want := range map[string]bool{
		`(while :; do :; done); :`: true,
		`sleep 0.2`:                false,
	} {
		result, err := Command{"sh", "-c", script}.Run(t.Context(), Options{CPU: limit, Timeout: time.Minute})
		if err != nil || result.Stopped != want || result.OutOfMemory {
			t.Errorf("%s: %+v, %v", script, result, err)
		}
		if (result.CPU >= limit) != want || result.CPU > 20*limit {
			t.Errorf("%s took %v of CPU time", script, result.CPU)
		}
	}
}
