package plan

import "sabot/logic"

// A Plan is one player's pick under "now".
type Plan struct {
	Changes []Change
	Cost    logic.Cost // of all the changes
	// Value is the cost. If the "?" is that of an atmost, it is the count or the sum after the plan.
	Value logic.Cost
}

// A Change turns one switch on, or off. The model's Arena says what the switch belongs to.
type Change struct {
	Switch logic.Switch
	On     bool
	Cost   logic.Cost
	Why    // is empty unless it was asked for
}

// Why says what a change is needed for.
type Why struct {
	// Protects is how many states fail the operand's everywhere, or by how much its atmost is worse for the player, if
	// all of the plan is done but this change. It is nil if the operand has neither.
	Protects *logic.Cost
	// Example is what goes wrong then, or nil if nothing does.
	Example *Example
	// IfRefused is the answer to the "?" if this change is forbidden, or logic.Inf if nothing then works. It is nil
	// without a "?".
	IfRefused *logic.Cost
}

// An Example is a state at which a part of the operand has the value that the player does not want.
type Example struct {
	State   logic.State
	Formula *logic.Formula // that part
	Holds   bool           // its value
	Walk    []Step         // from State, if an open walk is the reason
	CutOff  bool           // the reason is that a walk from State is missing
	From    logic.State    // if that part is a "connected": where the missing walk would end
	Reply   []Change       // the pick in a second "now" after which this is so
}

// A Step follows an edge, which is named by its own switch.
type Step struct {
	Edge logic.Switch
	To   logic.State
}

// A List is the best plans for a formula, in order.
type List struct {
	Plans    []Plan
	Complete bool // it was shown that no other plan exists
	// Reason, if not nil, is why the work was cut short. The plans are then a beginning of the whole list, and some
	// changes may lack their Why.
	Reason error
}

// An Obstacle is why no plan works.
type Obstacle struct {
	// Example goes wrong after every plan. It is nil if no single thing does.
	Example *Example
	// Conflict, if there is no Example, has conjuncts of the operand that no plan satisfies together. None of them can
	// be left out. Under square brackets it has the operand, which no plan makes false.
	Conflict []*logic.Formula
}
