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
	// Protects is how many states fail the operand's everywhere, or by how much its atmost is worse, if all of the plan
	// is done but this change. It is nil if the operand has neither.
	Protects *logic.Cost
	// Example is what goes wrong then, or nil.
	Example *Example
	// IfRefused is the answer to the "?" if this change is forbidden, or logic.Inf if nothing then works. It is nil
	// without a "?".
	IfRefused *logic.Cost
}

// An Example is a state at which a formula has the value that the player does not want.
type Example struct {
	State  logic.State
	Walk   []logic.Arc // from State, if an open walk is the reason
	CutOff bool        // the reason is that a walk from State is missing
}

// A List is the best plans for a formula, in order.
type List struct {
	Plans    []Plan
	Complete bool  // no other plan exists
	Reason   error // if not nil, why the list was cut short; it is then a beginning of the whole
}
