package ispl

// maxCopied bounds the operators and atoms that the duals of W repeat in one formula. Each that is nested doubles them.
const maxCopied = 1_000_000

// closers has the brackets that may stand around a coalition.
var closers = map[string]string{"<": ">", "[": "]", "<<": ">>", "[[": "]]"}

// isCoalition reports whether ATL's quantifier comes next. The papers double its brackets, as Strategy Logic does for a
// strategy. So these mean a coalition only outside that logic's goals, and if no quantifier or binding follows.
func (p *parser) isCoalition() bool {
	if p.is("<") || p.is("[") {
		return true
	}
	if !p.is("<<") && !p.is("[[") || p.openGoals > 0 {
		return false
	}
	ahead := *p
	ahead.next()
	name := ahead.next().text
	if name == "∅" || name == "{" || name == closers[p.text] || ahead.next().text == "," {
		return true
	}
	return !ahead.isQuantifier() && !ahead.isBinding() && p.mayBeGroup(name)
}

func (p *parser) mayBeGroup(name string) bool {
	if p.m == nil {
		return true
	}
	_, isAgent := p.m.agents[name]
	_, isGroup := p.m.groups[name]
	return isAgent || isGroup
}

// coalition reads <group> path, or its dual [group] path, which it returns as !<group> !path. For the empty
// coalition these are A and E.
func (p *parser) coalition() *Formula {
	p.sawStrategy = p.sawStrategy || p.isQuantifier() // if it fails as ATL, it may still be Strategy Logic
	opener := p.next()
	f := &Formula{Kind: Coalition, Group: p.members(closers[opener.text])}
	if f.Group == nil && opener.text[0] == '<' {
		return p.path(&Formula{Kind: All})
	}
	if f.Group == nil {
		return p.path(&Formula{Kind: Exists})
	}
	p.path(f)
	if opener.text[0] == '<' {
		return f
	}
	if f.Path == WeakUntil {
		isOverLimit := func(*Formula) bool {
			p.copied++
			return p.copied > maxCopied
		}
		if f.Args[1].Has(isOverLimit) {
			p.failAt(opener, "[group] (p W q) repeats q, and here past the limit of %d operators and atoms", maxCopied)
		}
	}
	f.Path, f.Args = negatedPath(f.Path, f.Args)
	return negation(f)
}

// members reads a coalition's groups and agents, which may be in braces or be ∅, and its closing bracket.
func (p *parser) members(closer string) (names []string) {
	isSet := p.accept("{")
	isEmpty := p.accept("∅") || p.is("}") || p.is(closer) && len(closer) == 2
	for more := !isEmpty; more; more = p.accept(",") {
		names = append(names, p.groupName())
	}
	if isSet {
		p.expect("}")
	}
	p.expect(closer)
	return names
}
