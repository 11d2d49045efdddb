package rounds

// heuristics are a way of searching. They never change a verdict.
type heuristics struct {
	// How the team spends what the clauses leave of its budget, once it has aimed at known lemmas.
	planned bool // on a minimum cut
	greedy  bool // on the most active picks

	// A search that deepens decides the outermost operator under one bound after another. That seldom ends sooner,
	// but it has something to show if time runs out: conjectures may be revised for ever without one round being sure.
	deepens bool
	// A search that overshoots answers a series of growing bounds by doubling them, so that one proof serves many.
	overshoots bool
	// So many times, a search first looks only for the team's win in the outermost operator, by playing prepared cuts.
	rehearsals int

	restart       int   // refuted conjectures before the first restart
	shortcutShare int64 // percent of the work that may go to labellings which decide nothing; negative for no shortcuts
	patience      int   // failures after which an abstraction turns to the SAT solver
	flowAfter     int64 // work for each arc after which a round that has a barrier turns to a minimum cut
}

// portfolio races in this order. The first keeps moves small, which keeps positions and cubes few. The second wins races
// against time, where every round's budget counts. The next run only if there are cores for them. The last two join
// a long search.
var portfolio = []heuristics{
	{restart: 40, shortcutShare: 25, patience: 2000, flowAfter: 8},
	{restart: 100, shortcutShare: 25, patience: 2000, flowAfter: 8, planned: true, greedy: true, overshoots: true},
	{restart: 20, shortcutShare: 5, patience: 2000, flowAfter: 8, greedy: true},
	{restart: 1000, shortcutShare: 50, patience: 2000, flowAfter: 8, planned: true},
	{restart: 40, shortcutShare: 25, patience: 2000, flowAfter: 8, deepens: true},
	{restart: 40, shortcutShare: 10, patience: 2000, flowAfter: 8, rehearsals: 100},
}

// minEntrants is how many of them take turns on a single core.
const minEntrants = 2
