package play

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"sabot/logic"
	"sabot/logic/strategy"
)

// A word is a name, a keyword, an arrow or a separator.
type word struct {
	text   string
	quoted bool
}

const (
	arrow = "→"
	comma = ","
)

func (w word) keyword() string {
	if w.quoted {
		return ""
	}
	return strings.ToLower(w.text)
}

func joined(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	return strings.Join(texts, " ")
}

// split cuts a line into words. A # that begins a word begins a comment.
func split(line string) (words []word, err error) {
	isSpace := func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }
	for {
		line = strings.TrimLeftFunc(line, isSpace)
		switch sign, size := leadingSign(line); {
		case line == "" || line[0] == '#':
			return words, nil
		case size > 0:
			words, line = append(words, word{text: sign}), line[size:]
		case line[0] == '"':
			quoted, err := strconv.QuotedPrefix(line)
			if err != nil {
				return nil, errors.New("a quote is not closed, or has an unknown escape")
			}
			text, _ := strconv.Unquote(quoted)
			words, line = append(words, word{text, true}), line[len(quoted):]
		default:
			end := len(line)
			for i, r := range line {
				if _, size := leadingSign(line[i:]); size > 0 || isSpace(r) {
					end = i
					break
				}
			}
			words, line = append(words, word{text: line[:end]}), line[end:]
		}
	}
}

func leadingSign(text string) (sign string, size int) {
	for _, s := range [...][2]string{{"->", arrow}, {arrow, arrow}, {",", comma}, {";", comma}} {
		if strings.HasPrefix(text, s[0]) {
			return s[1], len(s[0])
		}
	}
	return "", 0
}

func (g *game) state(words []word) (logic.State, error) {
	if len(words) == 0 {
		return logic.NoState, errors.New("a state's name is missing")
	}
	return g.Find(joined(words))
}

func isVerb(w word) bool {
	return slices.Contains([]string{"cut", "block", "add", "go", "pass"}, w.keyword())
}

// parse reads a line of a round. The move includes what is pending, and the step is NoState if there is none.
func (g *game) parse(words []word) (move strategy.Move, to logic.State, err error) {
	move, to = strategy.Move{Cut: slices.Clip(g.pending.Cut), Add: slices.Clip(g.pending.Add)}, logic.NoState
	if !isVerb(words[0]) {
		if to, err = g.state(words); err != nil {
			err = fmt.Errorf("%w; type help for the moves", err)
		}
		return move, to, err
	}
	for len(words) > 0 && err == nil {
		end := 1 + slices.IndexFunc(words[1:], isVerb)
		if end == 0 || words[0].keyword() == "go" {
			end = len(words)
		}
		verb, items := words[0].keyword(), separate(words[1:end])
		switch words = words[end:]; {
		case verb == "pass" && len(items) == 0:
		case verb == "go" && len(items) == 1 && to == logic.NoState:
			name := items[0]
			if len(name) > 1 && name[0].keyword() == "to" {
				name = name[1:]
			}
			to, err = g.state(name)
		case verb == "go", verb == "pass", len(items) == 0:
			err = errors.New("a round is written like: cut A->B, C->D add E->F go G")
		case verb == "add":
			move.Add, err = g.appendPairs(move.Add, items, false)
		default:
			move.Cut, err = g.appendPairs(move.Cut, items, true)
		}
	}
	return move, to, err
}

// separate cuts words at each comma and "and".
func separate(words []word) (items [][]word) {
	start := 0
	for i := 0; i <= len(words); i++ {
		if i == len(words) || words[i].keyword() == comma || words[i].keyword() == "and" {
			if i > start {
				items = append(items, words[start:i])
			}
			start = i + 1
		}
	}
	return items
}

// appendPairs reads items such as "A->B", "A B" and "A->B C->D".
func (g *game) appendPairs(pairs []logic.Switch, items [][]word, cut bool) ([]logic.Switch, error) {
	isArrow := func(w word) bool { return w.keyword() == arrow }
	for _, item := range items {
		for len(item) > 0 {
			var from, to []word
			switch i := slices.IndexFunc(item, isArrow); {
			case i < 0 && len(item) == 2:
				from, to, item = item[:1], item[1:], nil
			case i == 1 && len(item) > 4 && isArrow(item[4]):
				from, to, item = item[:1], item[2:3], item[3:]
			case i < 0:
				return nil, fmt.Errorf("%q is no edge; write one like A->B", joined(item))
			default:
				from, to, item = item[:i], item[i+1:], nil
			}
			source, err := g.state(from)
			if err != nil {
				return nil, err
			}
			target, err := g.state(to)
			if err != nil {
				return nil, err
			}
			pairs = append(pairs, g.ownSwitch(logic.Pair{From: source, To: target}, cut, pairs))
		}
	}
	return pairs, nil
}

// ownSwitch returns the switch of an edge. Of parallel ones it prefers the first that is on, or off, and not yet picked.
func (g *game) ownSwitch(p logic.Pair, on bool, picked []logic.Switch) logic.Switch {
	arena := g.model.Arena()
	own := arena.PairArc(p).Own
	for a := range arena.Listed(p.From) {
		if a.To != p.To {
			continue
		}
		own = a.Own
		if g.On(own) == on && !slices.Contains(picked, own) {
			break
		}
	}
	return own
}
