package sabot_test

import (
	"testing"
	"time"

	"sabot"
	"sabot/logic"
	"sabot/logic/modelio"
)

func TestWorkIsCountedAlikeOnEveryRun(t *testing.T) {
	m := must(modelio.Load("testdata/access.dot", modelio.Options{}))
	for _, formula := range []string{"<demon 2> G !admin", "<demon ?> now AG !admin", "EF admin"} {
		for _, engine := range []sabot.Engine{sabot.Auto, sabot.Rounds, sabot.QBF, sabot.Explicit} {
			options := sabot.Options{Engine: engine, Jobs: 1}
			first := must(sabot.Check(t.Context(), m, formula, options)).Work
			again := must(sabot.Check(t.Context(), m, formula, options)).Work
			if first != again || (first == 0) != (engine == sabot.Explicit) {
				t.Errorf("%s, %v: got %v and then %v", formula, engine, first, again)
			}
		}
	}
}

func TestStatsNameTheNumberTriedAndStayWithinTheWork(t *testing.T) {
	m := must(modelio.Load("testdata/access.dot", modelio.Options{}))
	for formula, asks := range map[string]bool{"<demon 2> G !admin": false, "<demon ?> G !admin": true} {
		var sum time.Duration
		stats := func(row logic.DepthStats) {
			sum += row.Work
			if (row.Tried != nil) != asks || asks && row.Tried.Question() != nil {
				t.Errorf("%s: a row is for %v", formula, row.Tried)
			}
		}
		result := must(sabot.Check(t.Context(), m, formula, sabot.Options{Engine: sabot.QBF, Jobs: 1, Stats: stats}))
		// A row may be charged with steps that are rounded up.
		if sum == 0 || sum > result.Work+result.Work/100 {
			t.Errorf("%s: the rows have %v of %v", formula, sum, result.Work)
		}
	}
}
