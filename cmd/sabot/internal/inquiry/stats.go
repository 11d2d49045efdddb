package inquiry

import (
	"sync"

	"sabot/cmd/sabot/internal/tell"
	"sabot/logic"
)

// An openTable is the table of --stats for the current question. An engine that was left running may still add a row.
type openTable struct {
	mutex sync.Mutex
	table *tell.StatsTable // nil between questions
}

// statsCallback returns what the checkers' options take.
func (p *Pipeline) statsCallback() func(logic.DepthStats) {
	if !p.Stats {
		return nil
	}
	return p.addStats
}

func (p *Pipeline) beginStats(r *tell.Report) {
	p.stats.mutex.Lock()
	defer p.stats.mutex.Unlock()
	if p.Stats {
		p.stats.table = new(tell.StatsTable)
		p.clock.Say(r.StatsHeading())
	}
}

func (p *Pipeline) addStats(row logic.DepthStats) {
	p.stats.mutex.Lock()
	defer p.stats.mutex.Unlock()
	if p.stats.table != nil {
		p.clock.Say(p.stats.table.Add(row)...)
	}
}

// endStats sums up a question, and puts its rows into the report.
func (p *Pipeline) endStats(r *tell.Report) {
	p.stats.mutex.Lock()
	defer p.stats.mutex.Unlock()
	if p.stats.table != nil {
		p.clock.Say(p.stats.table.Finish(r))
		p.stats.table = nil
	}
}
