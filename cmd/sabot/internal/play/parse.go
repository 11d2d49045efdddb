package play

import (
	"cmp"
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
	tag    bool // it stood in square brackets, and tells an edge from those parallel to it
}

const (
	arrow = "→"
	comma = ","
)

func (w word) keyword() string {
	if w.quoted || w.tag {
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
		case line[0] == '[' && strings.Contains(line, "]"):
			tag, rest, _ := strings.Cut(line[1:], "]")
			words, line = append(words, word{text: strings.TrimSpace(tag), tag: true}), rest
		case line[0] == '"':
			quoted, err := strconv.QuotedPrefix(line)
			if err != nil {
				return nil, errors.New("a quote is not closed, or has an unknown escape")
			}
			text, _ := strconv.Unquote(quoted)
			words, line = append(words, word{text: text, quoted: true}), line[len(quoted):]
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
	for _, s := range [...][2]string{{"->", arrow}, {arrow, arrow}, {"<->", arrow}, {"↔", arrow}, {",", comma}, {";", comma}} {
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
	return slices.Contains([]string{"cut", "block", "remove", "add", "restore", "go", "pass"}, w.keyword())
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
		case verb == "add", verb == "restore":
			move.Add, err = g.appendSwitches(move.Add, items, verb)
		default:
			move.Cut, err = g.appendSwitches(move.Cut, items, verb)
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

// appendSwitches reads items such as "A->B", "switch duct7" and "state A". After remove or restore, "A" is a state.
func (g *game) appendSwitches(picked []logic.Switch, items [][]word, verb string) (_ []logic.Switch, err error) {
	for _, item := range items {
		var x logic.Switch
		isEdge := slices.ContainsFunc(item, isArrow)
		switch kind := item[0].keyword(); {
		case !isEdge && len(item) > 1 && kind == "switch":
			x, err = g.namedSwitch(joined(item[1:]))
		case !isEdge && len(item) > 1 && kind == "state" && g.model.Arena().HasShared():
			x, err = g.stateSwitch(item[1:])
		case !isEdge && (verb == "remove" || verb == "restore"):
			x, err = g.stateSwitch(item)
		default:
			if picked, err = g.appendEdges(picked, item, verb == "add" || verb == "restore"); err == nil {
				continue
			}
		}
		if err != nil {
			return nil, err
		}
		picked = append(picked, x)
	}
	return picked, nil
}

func isArrow(w word) bool { return w.keyword() == arrow }

func (g *game) namedSwitch(name string) (logic.Switch, error) {
	x, found := g.model.Arena().Named(name)
	if !found {
		return 0, fmt.Errorf("no switch is called %.100q", name)
	}
	return x, nil
}

func (g *game) stateSwitch(name []word) (logic.Switch, error) {
	s, err := g.state(name)
	if err != nil {
		return 0, err
	}
	x, removable := g.model.Arena().Removal(s)
	if !removable {
		return 0, fmt.Errorf("%s has no removal_cost, so it cannot be removed", g.State(s))
	}
	return x, nil
}

// appendEdges reads an item such as "A->B", "A->B [2]", "A B" or "A->B C->D".
func (g *game) appendEdges(picked []logic.Switch, item []word, add bool) ([]logic.Switch, error) {
	for len(item) > 0 {
		end, tag := slices.IndexFunc(item, func(w word) bool { return w.tag }), ""
		if end < 0 {
			end = len(item)
		}
		var from, to []word
		switch i := slices.IndexFunc(item[:end], isArrow); {
		case i < 0 && end == 2:
			from, to = item[:1], item[1:2]
		case i == 1 && end > 4 && isArrow(item[4]):
			from, to, end = item[:1], item[2:3], 3
		case i < 0:
			return nil, fmt.Errorf("%q is no edge; write one like A->B", joined(item))
		default:
			from, to = item[:i], item[i+1:end]
		}
		if item = item[end:]; len(item) > 0 && item[0].tag {
			tag, item = item[0].text, item[1:]
		}
		source, err := g.state(from)
		if err != nil {
			return nil, err
		}
		target, err := g.state(to)
		if err != nil {
			return nil, err
		}
		x, err := g.edgeSwitch(logic.Pair{From: source, To: target}, tag, add, picked)
		if err != nil {
			return nil, err
		}
		picked = append(picked, x)
	}
	return picked, nil
}

// edgeSwitch returns the switch of the edge with a tag. Without one, of parallel edges it takes the cheapest that can
// still be cut, or added.
func (g *game) edgeSwitch(p logic.Pair, tag string, add bool, picked []logic.Switch) (logic.Switch, error) {
	parallels := g.Parallels(p)
	if len(parallels) == 0 {
		parallels = append(parallels, g.model.Arena().PairArc(p).Own)
	}
	if tag != "" {
		i := slices.IndexFunc(parallels, func(x logic.Switch) bool { return g.Tag(x) == tag })
		if i < 0 {
			return 0, fmt.Errorf("no edge from %s to %s is marked [%.100s]; edges %[1]s lists them", g.State(p.From), g.State(p.To), tag)
		}
		return parallels[i], nil
	}
	open := slices.DeleteFunc(slices.Clone(parallels), func(x logic.Switch) bool { return g.On(x) == add || slices.Contains(picked, x) })
	if len(open) == 0 {
		return parallels[0], nil // for the strategy to say what is wrong with it
	}
	return slices.MinFunc(open, func(x, y logic.Switch) int { return cmp.Compare(g.Cost(x, add), g.Cost(y, add)) }), nil
}
