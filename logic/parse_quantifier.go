package logic

import "strings"

// quantifier reads <team vs opponents> or its dual. It reports whether U, R or W may follow without brackets: they may
// after VITAMIN's <Jn>, and after a quantifier that is spelt as in the paper.
func (p *parser) quantifier() (q Quantifier, bareUntil bool) {
	opener := p.advance()
	closer := ">"
	q.Dual = opener.value[0] == '['
	if q.Dual {
		closer = "]"
	}
	if len(opener.value) == 2 || p.accept(opener.value) {
		p.coalition(&q, closer)
		p.findTemporal()
		return q, true
	}
	vitamin := p.playerWord() == "J"
	switch {
	case vitamin:
		q.Obstruct = true
		q.Demon = p.budget(Team, p.token.start+len("J"))
	case p.atWord("obstruct"), p.token.is("†"):
		q.Obstruct = true
		q.Demon = p.budget(Team, p.token.end)
	default:
		if !p.atWord("vs") {
			p.players(&q, Team)
		}
		if p.atWord("vs") {
			p.advance()
			p.players(&q, Opponent)
		}
	}
	if q.Obstruct && q.Demon.HasTotal {
		panic(p.errorAt(opener.start, "obstruct has no total: its cuts are undone after each step"))
	}
	if p.accept(closer) {
		if vitamin {
			return q, true
		}
		p.findTemporal()
		isPaperSign := func(r rune) bool { return r == '†' || r == '^' || isSuperscript(r) }
		return q, strings.ContainsFunc(p.text[opener.start:p.previous.end], isPaperSign)
	}
	if q.Obstruct && (p.token.is(",") || p.atWord("vs")) {
		panic(p.errorAt(p.token.start, obstructIsAlone))
	}
	if p.atWord("demon") || p.atWord("angel") {
		panic(p.errorAt(p.token.start, "put a comma between allies, or vs between opponents"))
	}
	panic(p.errorAt(p.token.start, "expected %s to close the quantifier, found %s", closer, p.describe(p.token)))
}

const obstructIsAlone = "obstruct has neither allies nor opponents"

func (p *parser) atWord(word string) bool {
	return p.token.kind == tokenWord && strings.EqualFold(p.token.value, word)
}

// playerWord returns the current word without the digits at its end, which are a budget that has no space before it.
func (p *parser) playerWord() string {
	if p.token.kind != tokenWord {
		return ""
	}
	return strings.TrimRight(p.token.value, "0123456789")
}

// players reads the list of one side's players.
func (p *parser) players(q *Quantifier, side Side) {
	for more := true; more; more = p.accept(",") {
		var player *Player
		name := p.playerWord()
		isNumber := p.token.kind == tokenWord && name == ""
		switch {
		case strings.EqualFold(name, "demon"):
			player = &q.Demon
		case strings.EqualFold(name, "angel"):
			player = &q.Angel
		case p.atWord("obstruct"), p.token.is("†"):
			panic(p.errorAt(p.token.start, obstructIsAlone))
		case p.previous.is(",") && isNumber:
			panic(p.errorAt(p.previous.start, "a budget takes a decimal point and no commas, as in 1000.5"))
		case isNumber, p.token.is("^"):
			panic(p.errorAt(p.token.start,
				"expected a player; if its symbol was lost in pasting, write demon or angel in its place"))
		default:
			const wanted = "a player with a budget, as in <demon 2>, <angel 1 vs demon 1> or <obstruct 2>"
			panic(p.errorAt(p.token.start, "expected %s, found %s", wanted, p.describe(p.token)))
		}
		if player.Side != Unnamed {
			panic(p.errorAt(p.token.start, "the %s is named twice", name))
		}
		p.isPasted = p.isPasted || name != p.token.value
		*player = p.budget(side, p.token.start+len(name))
	}
}

// budget reads a player's budget, which begins at an offset, and the total that may follow or replace it.
func (p *parser) budget(side Side, offset int) Player {
	player := Player{Side: side}
	if p.isRaised(offset) {
		player.Budget, player.Asked = p.amount("budget", p.raisedBudgets(offset, 1)[0])
		return player
	}
	first := p.number(offset)
	if strings.EqualFold(first.value, "total") {
		player.Total, player.TotalAsked = p.amount("total", p.number(first.end))
		player.HasTotal = true
		player.Budget = player.Total
		player.Asked = player.TotalAsked
		return player
	}
	player.Budget, player.Asked = p.amount("budget", first)
	if p.atWord("total") {
		player.HasTotal = true
		player.Total, player.TotalAsked = p.amount("total", p.number(p.token.end))
	}
	return player
}

// amount gives the value of a budget or a total, or reports that it is the "?".
func (p *parser) amount(what string, number token) (value Cost, asked bool) {
	switch number.value {
	case "", "vs":
		panic(p.errorAt(number.start, "the %s is missing: write a number, or ? to ask for the least one", what))
	case "?":
		p.ask(number)
		return 0, true
	}
	value, err := ParseCost(number.value)
	if err != nil {
		panic(p.errorAt(number.start, "%s %v", what, err))
	}
	if value == Inf {
		panic(p.errorAt(number.start, "a %s is a number, at most %v", what, MaxCost))
	}
	return value, false
}

func (p *parser) ask(mark token) {
	if p.question != 0 {
		panic(p.errorAt(mark.start, "a formula can have only one ?"))
	}
	p.question = mark.start
}
