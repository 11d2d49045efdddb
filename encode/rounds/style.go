package rounds

// A style is a way of searching. It never changes a verdict.
type style struct {
	growth                                   float32
	greedy, eager, lifo, deepening, noBounds bool
	restart, restartGrowth, boundShare       int64
	planned                                  bool
	alpha                                    int64
	patience                                 int // failures after which a picker turns to the SAT solver
}

var styles = []style{
	{growth: 1.01, greedy: true, eager: true, planned: true, alpha: 10, restart: 1_000_000, restartGrowth: 120, boundShare: 50, patience: 2000},
}
