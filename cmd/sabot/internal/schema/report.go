package schema

import "encoding/json"

// An Answer begins the report on a question about any kind of model.
type Answer struct {
	Formula string  `json:"formula"`
	State   *string `json:"state"` // null for all the states that count
	Verdict string  `json:"verdict"`
	Engine  string  `json:"engine"`
	Depth   int     `json:"depth"`
	Seconds float64 `json:"seconds"`
	Work    float64 `json:"work,omitempty"`   // counted, in nominal seconds
	Method  string  `json:"method,omitempty"` // that gave the verdict, if there is one
	Reason  string  `json:"reason,omitempty"` // why something is unknown
	Shown   string  `json:"shown,omitempty"`  // what is known of an unknown verdict

	Stats []DepthStats `json:"stats,omitzero"` // with --stats
}

// DepthStats are the size of one QBF that was solved, and what that took.
type DepthStats struct {
	Tried     string  `json:"tried,omitempty"` // the formula with a number in place of its "?"
	Depth     int     `json:"depth"`
	Instance  int     `json:"instance"` // counts from 1, for each formula tried, depth and method
	Method    string  `json:"method"`
	Blocks    int     `json:"blocks"`
	Variables int     `json:"variables"`
	Gates     int     `json:"gates"`
	Kept      int     `json:"kept"`
	Learnt    int     `json:"learnt"`
	Work      float64 `json:"work"`
	Seconds   float64 `json:"seconds"`
}

// A GraphReport is what check says of a formula on a graph.
type GraphReport struct {
	Answer
	BoundedVerdict string `json:"bounded_verdict,omitempty"`
	*Threshold
	HoldsIn     []string      `json:"holds_in,omitzero"`
	UnknownIn   []string      `json:"unknown_in,omitempty"`
	Budgets     []StateBudget `json:"budgets,omitempty"`
	Explanation *Explanation  `json:"explanation,omitempty"`
	Obstacle    string        `json:"obstacle,omitempty"` // what blocks every plan

	Plans         []ListedPlan `json:"plans,omitzero"`
	PlansComplete *bool        `json:"plans_complete,omitempty"` // with --plans
	PlansReason   string       `json:"plans_reason,omitempty"`   // why the plans were cut short
}

// A ListedPlan is one of the plans of --plans or --why.
type ListedPlan struct {
	Value   json.Number `json:"value"`
	Cost    json.Number `json:"cost"`
	Changes []PlanRow   `json:"changes"`
}

// A Threshold answers a formula with a "?". The bounds are those of a search that was cut short.
type Threshold struct {
	Budget        *json.Number `json:"budget"` // null if it is unknown, or if the verdict never turns
	VerdictAtZero string       `json:"verdict_at_zero"`
	AtLeast       json.Number  `json:"budget_at_least,omitempty"`
	AtMost        json.Number  `json:"budget_at_most,omitempty"`
}

// A StateBudget is the threshold at one state.
type StateBudget struct {
	State   string       `json:"state"`
	Budget  *json.Number `json:"budget"`
	Verdict string       `json:"verdict"`
}

// An AgentReport is what check says of a formula on a multi-agent model.
type AgentReport struct {
	Answer
	BoundedVerdict string            `json:"bounded_verdict,omitempty"`
	Explanation    *AgentExplanation `json:"explanation,omitempty"`
	HoldsIn        []string          `json:"holds_in,omitzero"`
}

// A ChartReport is what a command of "sabot charts" says.
type ChartReport struct {
	Answer
	Unmet       *string        `json:"unmet,omitempty"` // the existential chart that no run shows
	Finding     *Finding       `json:"finding,omitempty"`
	Roles       map[string]int `json:"roles,omitempty"`
	Conflict    []string       `json:"conflict,omitzero"`
	Traces      []Trace        `json:"traces,omitempty"`
	Controllers []string       `json:"controllers,omitzero"`  // in DOT
	Environment string         `json:"environment,omitempty"` // its strategy, in DOT
	Play        *Play          `json:"play,omitempty"`
	Unasked     []string       `json:"unasked,omitempty"`   // the events that only the paper's controllers send
	Unshown     []string       `json:"unshown,omitempty"`   // the existential charts that the controllers never show
	Unstarted   []string       `json:"unstarted,omitempty"` // the assumptions that no run can start and satisfy
}

// A Play is a run on which the environment wins.
type Play struct {
	Trace
	Dilemmas []Dilemma `json:"dilemmas,omitempty"`
}

// A Dilemma is an event that one chart waits for, and another forbids.
type Dilemma struct {
	Event       string `json:"event"`
	ForbiddenBy string `json:"forbidden_by"`
}

// A Finding is what the monitor found in a trace.
type Finding struct {
	Events    int            `json:"events"`
	Forbidden string         `json:"forbidden,omitempty"`
	Instances []OpenInstance `json:"instances"`
	Line      int            `json:"line,omitempty"` // of the forbidden event
	Sessions  []Session      `json:"sessions,omitempty"`
}

// A Session is a part of a log that fails, or is still open.
type Session struct {
	Session   string         `json:"session"`
	Verdict   string         `json:"verdict"`
	Forbidden string         `json:"forbidden,omitempty"`
	Instances []OpenInstance `json:"instances"`
	Line      int            `json:"line,omitempty"`
}

// An OpenInstance is a chart that waits for an event.
type OpenInstance struct {
	Allowed   []string `json:"allowed"`
	Chart     string   `json:"chart"`
	SinceLine int      `json:"since_line"`
}

// A Trace is an example, a counterexample or a super-step.
type Trace struct {
	Finding *Finding `json:"finding,omitempty"`
	Goal    *string  `json:"goal,omitempty"`
	Loop    []string `json:"loop"`
	Stem    []string `json:"stem"`
}

// A ChartTranslation is what translate says of charts.
type ChartTranslation struct {
	Charts []string `json:"charts"`
	LTL    string   `json:"ltl"`
}

// A Translation is what translate says of a formula.
type Translation struct {
	Formula string `json:"formula"`
	ATL     string `json:"atl,omitempty"`
	Reason  string `json:"reason,omitempty"` // why there is none
}

// A Ruling is what verify found.
type Ruling struct {
	Valid    bool     `json:"valid"`
	Verdict  string   `json:"verdict,omitempty"` // of a QBF
	Flags    []string `json:"flags,omitempty"`
	Recorded []string `json:"recorded_flags,omitempty"` // if they may be why the model does not fit
	Proved   []Claim  `json:"proved,omitempty"`
	Formula  string   `json:"formula,omitempty"` // whose proof fails
	Lemma    *int     `json:"lemma,omitempty"`
	Reason   string   `json:"reason,omitempty"`
}

// A Claim is a verdict that a certificate proves at some states.
type Claim struct {
	Formula string   `json:"formula"`
	Verdict string   `json:"verdict"`
	States  []string `json:"states"`
	Names   []string `json:"-"` // of the same states, for people
}
