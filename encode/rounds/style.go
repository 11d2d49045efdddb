package rounds

// A style is a way of searching. It never changes a verdict.
type style struct {
	// How the team spends what the threats leave of its budget, once it has aimed at known lemmas.
	planned bool // on a minimum cut
	greedy  bool // on the most active wishes

	// A search that deepens decides the outermost operator under one bound after another. That seldom ends sooner,
	// but it has something to show if time runs out: conjectures may be revised for ever without one round being sure.
	deepens bool
	// A search that overshoots answers a series of growing bounds by doubling them, so that one proof serves many.
	overshoots bool

	restart    int   // refuted conjectures before the first restart
	boundShare int64 // percent of the work that may go to surveys which decide nothing; negative for no bounds at all
	patience   int   // failures after which a picker turns to the SAT solver
	flowAfter  int64 // work for each edge after which a block that has a barrier turns to a flow
}

// styles race in this order. The first keeps moves small, which keeps positions and cubes few. The second wins races
// against time, where every round's budget counts. The next run only if there are cores for them. The last gets a small
// share of a long search.
var styles = []style{
	{restart: 40, boundShare: 25, patience: 2000, flowAfter: 8},
	{restart: 100, boundShare: 25, patience: 2000, flowAfter: 8, planned: true, greedy: true, overshoots: true},
	{restart: 20, boundShare: 5, patience: 2000, flowAfter: 8, greedy: true},
	{restart: 1000, boundShare: 50, patience: 2000, flowAfter: 8, planned: true},
	{restart: 40, boundShare: 25, patience: 2000, flowAfter: 8, deepens: true},
}

// minStyles is how many styles take turns on a single core.
const minStyles = 2
