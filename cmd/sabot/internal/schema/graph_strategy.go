package schema

import (
	"encoding/json"

	"sabot/logic"
)

// An Explanation is the winner's plans on a graph, and one line of play.
type Explanation struct {
	Formula string  `json:"formula"`
	State   string  `json:"state"`
	Plans   []Plan  `json:"plans"`
	Line    []Scene `json:"line"`
}

// A Goal is an operator of the formula, with its verdict.
type Goal struct {
	Formula string `json:"formula"`
	Holds   bool   `json:"holds"`
	Winner  string `json:"winner"` // "team" or "opponents"
}

// A Plan is how a goal is won.
type Plan struct {
	Goal
	Rules   []Rule `json:"rules"`
	Pursues bool   `json:"pursues,omitempty"`
}

// A Rule is the winner's move at a state. Each item of a condition is a Switch or, for an edge that its ends identify,
// a list of those two.
type Rule struct {
	State   string                 `json:"state"`
	Present []any                  `json:"if_present,omitempty"`
	Absent  []any                  `json:"if_absent,omitempty"`
	Left    map[string]json.Number `json:"if_left,omitempty"` // of each player's total
	Move
	Undo  bool     `json:"undo,omitempty"`
	Spare []Switch `json:"else_cut_one_of,omitempty"`
	Steps []Step   `json:"steps,omitempty"`
}

// A Scene is the part of the line of play that is about one goal.
type Scene struct {
	Goal
	State  string   `json:"state"`
	Rounds []Round  `json:"rounds"`
	Attack []string `json:"attack,omitempty"`
	Split  []string `json:"split,omitempty"`
	Ending string   `json:"ending"`
}

// A Round has the changes of both sides, and the traveller's step.
type Round struct {
	From string `json:"from"`
	Step
	Label string `json:"label,omitempty"` // of the edge that she takes
}

// A Step is some changes, and where the traveller goes after them.
type Step struct {
	Move
	To string `json:"to"`
}

// A Move is some changes to the model.
type Move struct {
	Cut []Switch `json:"cut,omitempty"`
	Add []Switch `json:"add,omitempty"`
}

// A Switch has From and To, or State, or Switch.
type Switch struct {
	From    *string     `json:"from,omitempty"`
	To      *string     `json:"to,omitempty"`
	Link    bool        `json:"link,omitempty"`
	Tag     string      `json:"tag,omitempty"`
	Derived bool        `json:"derived,omitempty"`
	State   *string     `json:"state,omitempty"`
	Switch  string      `json:"switch,omitempty"`
	Cost    json.Number `json:"cost"`
}

// A PlanRow is one change in the file of --plan. Of source, target, state and switch it has those that fit the change.
// The members that end in "id" have the ids, and the others the names that people know.
type PlanRow struct {
	Plan    int         `json:"plan,omitempty"` // with --plans: which of them, from 1
	Formula string      `json:"formula"`
	When    string      `json:"when"`
	At      string      `json:"at_id"`
	Action  string      `json:"action"`
	Kind    string      `json:"kind"`
	Source  string      `json:"source,omitempty"`
	Target  string      `json:"target,omitempty"`
	State   string      `json:"state,omitempty"`
	Switch  string      `json:"switch,omitempty"`
	Edges   int         `json:"edges,omitempty"` // that need the switch
	Cost    json.Number `json:"cost"`
	Why
	SourceID   string              `json:"source_id,omitempty"`
	TargetID   string              `json:"target_id,omitempty"`
	StateID    string              `json:"state_id,omitempty"`
	Attributes map[string][]string `json:"attributes"`
	Explained  bool                `json:"-"` // the table has the columns of Why, even if they are empty
	Derived    bool                `json:"-"` // the edge follows from other facts
	Lacks      []string            `json:"-"` // the attributes that only the edges parallel to it have
	Mistakable bool                `json:"-"` // a spreadsheet would turn one of its ids into that of another state
	Turns      logic.Switch        `json:"-"`
}

// Why says what a change is needed for. Each member may be empty.
type Why struct {
	Protects  json.Number  `json:"protects,omitempty"`
	Example   string       `json:"example,omitempty"`
	IfRefused NumberOrNone `json:"if_refused,omitempty"`

	Told ToldWhy `json:"-"`
}

// A ToldWhy is a Why as the text and the page have it. Under square brackets a change protects nothing.
type ToldWhy struct {
	Protects string // under angle brackets
	Adds     string // to the atmost, under square brackets
	Reason   string // the example, with the words that lead up to it
}

// A NumberOrNone is a decimal, or None.
type NumberOrNone string

// None says that no number will do.
const None NumberOrNone = "none"

// MarshalJSON writes a number, or the string "none".
func (n NumberOrNone) MarshalJSON() ([]byte, error) {
	if n == None {
		return json.Marshal(string(n))
	}
	return json.Marshal(json.Number(n))
}
