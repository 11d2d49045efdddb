package rounds

// heuristics tune a search. They never change a verdict.
type heuristics struct {
	// A search that deepens decides the outermost operator under one bound after another. That seldom ends sooner,
	// but it has something to show if time runs out: conjectures may be revised for ever without one round being sure.
	deepens bool
	// So many times, a search first looks only for the team's win in the outermost operator, by playing prepared cuts.
	rehearsals int
	annealing  int64 // work for each state in one annealing of a rehearsal's schedule, or 0 for no schedules
	// A search that blockades has the team's demon spend what the clauses leave of its budget on a minimum cut.
	blockades bool

	restart       int   // refuted conjectures before the first restart
	shortcutShare int64 // percent of the work that may go to labellings which decide nothing, or noShortcuts
	patience      int   // failures after which an abstraction turns to the SAT solver
	flowAfter     int64 // work for each arc after which a round that has a barrier turns to a minimum cut
}

// noShortcuts leaves every position to the main loop, so that tests reach it with tiny games.
const noShortcuts = -1

// tuning has the heuristics of each style.
var tuning = [numStyles]heuristics{
	Induction: {restart: 40, shortcutShare: 25, patience: 2000, flowAfter: 8},
	Narrowing: {restart: 40, shortcutShare: 25, patience: 2000, flowAfter: 8},
	Rehearsal: {restart: 40, shortcutShare: 10, patience: 2000, flowAfter: 8, rehearsals: 100, annealing: 4000},
	Blockade:  {restart: 100, shortcutShare: 25, patience: 2000, flowAfter: 8, blockades: true},
	Deepening: {restart: 40, shortcutShare: 5, patience: 2000, flowAfter: 8, deepens: true},
}
