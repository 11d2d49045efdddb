package strategy

import (
	"errors"

	"sabot/internal/collect"
	"sabot/internal/game/position"
	"sabot/logic"
	"sabot/logic/cert"
)

var errInvalid = errors.New("the proof is not valid on this model")

// A loader resolves the names and numbers of a cert.Proof. It does not check the proof. If a reference leads nowhere,
// it notes that and goes on with a zero value.
type loader struct {
	*proof
	operators map[*logic.Formula]*operator
	states    []logic.State
	invalid   bool
}

// load fills in the proof's operators, powers, switches and lemmas.
func (p *proof) load(from *cert.Proof) error {
	ld := &loader{proof: p, operators: p.findOperators()}
	ld.states = collect.Map(from.States, ld.findState)
	p.powers = powersOf(p.table.Nodes(), collect.Map(from.Targets, ld.findState))
	for _, name := range from.Switches {
		x, err := name.Find(p.arena)
		if err != nil {
			return err
		}
		p.switches = append(p.switches, x)
	}
	paths := cert.Operators(p.formula)
	p.lemmas = make([]lemma, len(from.Lemmas))
	for i := range from.Lemmas {
		written := &from.Lemmas[i]
		op := ld.operators[item(ld, paths, written.Operator)]
		if ld.invalid || op == nil {
			return errInvalid
		}
		ld.resolve(&p.lemmas[i], op, written)
		if written.Refutation != nil {
			ld.addCounterMoves(written.Refutation)
		}
	}
	if ld.invalid {
		return errInvalid
	}
	return nil
}

// resolve fills in a lemma, and lists it at each state that it covers.
func (ld *loader) resolve(l *lemma, op *operator, from *cert.Lemma) {
	*l = lemma{
		operator: op,
		rule:     from.Rule,
		wins:     from.Wins,
		state:    ld.state(from.State),
		level:    cert.Forever,
		cube:     ld.cube(from.Cube),
		move:     collect.Map(from.Move, ld.literal),
		premises: collect.Map(from.Premises, ld.lemma),
		replies:  collect.Map(from.Replies, ld.reply),
		plans:    collect.Map(from.Region, ld.plan),
	}
	if from.Level != nil {
		l.level = *from.Level
	}
	if from.Counting != nil {
		l.counted = ld.cube(from.Counting.Switches)
		l.slack = ld.amount(from.Counting.Slack)
	}
	var left cert.Totals
	if from.Left != nil {
		left = *from.Left
	}
	l.left.Demon = ld.totalLeft(l, position.Demon, left.Demon)
	l.left.Angel = ld.totalLeft(l, position.Angel, left.Angel)
	if len(l.plans) == 0 {
		l.listAt(l.state)
		return
	}
	l.region = make(map[logic.State]*statePlan, len(l.plans))
	for i, plan := range l.plans {
		l.region[plan.state] = &l.plans[i]
		l.listAt(plan.state)
	}
}

// totalLeft returns what a lemma asks of a player's total. Without a text, the lemma holds whatever is left: with
// nothing for a winner, and with all of it for a loser.
func (ld *loader) totalLeft(l *lemma, player position.Player, text string) logic.Cost {
	total := *l.operator.totals.of(player)
	switch {
	case total == logic.Inf:
		return logic.Inf
	case text != "":
		return ld.amount(text)
	case l.isWinner(player):
		return 0
	}
	return total
}

func (ld *loader) reply(from cert.Reply) reply {
	return reply{move: collect.Map(from.Move, ld.literal), to: ld.state(from.To), premise: ld.lemma(from.Premise)}
}

func (ld *loader) plan(from cert.Plan) statePlan {
	plan := statePlan{state: ld.state(from.State), cuts: collect.Map(from.Cut, ld.literal), rank: from.Rank}
	if from.Way == 0 {
		return plan
	}
	own := ld.literal(from.Way).Switch
	kind := ld.arena.Kind(own)
	if kind != logic.NameSwitch && kind != logic.StateSwitch {
		plan.way = new(ld.board.ArcOf(plan.state, own))
	}
	return plan
}

// addCounterMoves makes lemmas of the rows by which a refutation says how the player of a nested round wins. Each is a
// move that wins wherever the player affords what it changes.
func (ld *loader) addCounterMoves(from *cert.Refutation) {
	subformulas := cert.Subformulas(ld.formula)
	for _, row := range from.Rows {
		if row.Kind != cert.ReplyRow {
			continue
		}
		fact := item(ld, from.Facts, variable(row.Fact)-len(ld.switches)) // the facts follow the switches
		op := ld.operators[item(ld, subformulas, fact.Formula)]
		if op == nil {
			continue
		}
		l := &lemma{
			operator: op,
			rule:     cert.CuttingPlanes,
			wins:     true,
			state:    ld.state(fact.State),
			move:     collect.Map(row.Literals, ld.literal),
			left:     noTotals,
		}
		l.listAt(l.state)
	}
}

// variable returns what a literal speaks of, counting from 0.
func variable(n cert.Literal) int { return int(max(n, -n)) - 1 }

func item[T any](ld *loader, table []T, i int) (found T) {
	if i < 0 || i >= len(table) {
		ld.invalid = true
		return found
	}
	return table[i]
}

func (ld *loader) state(i int) logic.State { return item(ld, ld.states, i) }

func (ld *loader) literal(n cert.Literal) literal {
	return literal{item(ld, ld.switches, variable(n)), n > 0}
}

func (ld *loader) lemma(i int) *lemma {
	if i < 0 || i >= len(ld.lemmas) {
		ld.invalid = true
		return nil
	}
	return &ld.lemmas[i]
}

// findState looks up no more ids once one has failed, since a failure searches the model for a near one.
func (ld *loader) findState(id string) logic.State {
	if ld.invalid {
		return 0
	}
	s, err := cert.FindState(ld.model, id)
	ld.invalid = err != nil
	return s
}

func (ld *loader) cube(c cert.Cube) cert.Cube {
	if !c.Within(len(ld.switches)) {
		ld.invalid = true
	}
	return c
}

func (ld *loader) amount(text string) logic.Cost {
	amount, err := cert.ParseAmount(text)
	if err != nil {
		ld.invalid = true
	}
	return amount
}
