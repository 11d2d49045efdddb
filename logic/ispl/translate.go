package ispl

import (
	"fmt"
	"slices"
	"strings"
)

// A Translation is an ATL formula for a formula of SL[SG].
type Translation struct {
	Formula *Formula
	// Dual is set if a goal with the prefix ∀∃ became !<group> !path. That equals the goal only in a model without
	// fairness, in which every reachable state has a joint action and no joint action has other than one successor:
	// a goal must hold on all the paths that the actions leave open, and the negation of <group> asks for one.
	Dual bool
}

// Translate rewrites every goal of SL[SG] inside f as ATL, or says which has no such form. If m is not nil, a
// coalition is called by the name of its group, where m has one.
//
// With ∃ before ∀, the team commits to its actions first, as in <team>. With ∀ before ∃ it answers the others', which
// is what !<others> ! says, and <team> does not.
func Translate(m *Model, f *Formula) (Translation, error) {
	if f.Logic != "" {
		return Translation{}, fmt.Errorf("it is a formula of %s", f.Logic)
	}
	t := translator{m: m}
	atl, err := t.formula(f)
	return Translation{atl, t.dual}, err
}

type translator struct {
	m    *Model
	dual bool
}

func (t *translator) formula(f *Formula) (*Formula, error) {
	if f.Kind == Unsupported {
		return nil, fmt.Errorf("%s", f.Refusal())
	}
	atl := *f
	atl.Args = make([]*Formula, len(f.Args))
	for i, arg := range f.Args {
		var err error
		atl.Args[i], err = t.formula(arg)
		if err != nil {
			return nil, err
		}
	}
	switch f.Kind {
	case Not:
		return negation(atl.Args[0]), nil
	case Strategic:
		return t.goal(&atl)
	}
	return &atl, nil
}

func (t *translator) goal(f *Formula) (*Formula, error) {
	blocks, err := blocksOf(f.Prefix)
	if err != nil {
		return nil, err
	}
	first := blocks[0]
	team, hidden := t.group(first.Agents)
	switch {
	case len(blocks) > 2:
		return nil, fmt.Errorf("the quantifiers alternate twice, in %s %s %s, and ATL has one alternation",
			first.quantifier(), blocks[1].quantifier(), blocks[2].quantifier())
	case first.Universal && len(blocks) == 1:
		return &Formula{Kind: All, Path: f.Path, Bound: f.Bound, Args: f.Args}, nil
	case hidden != nil:
		return nil, hidden
	case !first.Universal:
		return &Formula{Kind: Coalition, Group: team, Path: f.Path, Bound: f.Bound, Args: f.Args}, nil
	case f.Path == Until:
		return nil, fmt.Errorf("the alternation %s %s before U needs the dual of U, release, which ATL lacks",
			first.quantifier(), blocks[1].quantifier())
	}
	t.dual = true
	path, args := negatedPath(f.Path, f.Args)
	return negation(&Formula{Kind: Coalition, Group: team, Path: path, Bound: f.Bound, Args: args}), nil
}

// blocksOf joins the neighbouring strategies of one quantifier. A block has the name of its first strategy, and the
// agents of all.
func blocksOf(prefix []Strategy) ([]Strategy, error) {
	var blocks []Strategy
	for _, s := range prefix {
		if len(s.Agents) == 0 {
			continue
		}
		if len(s.Agents) > 1 {
			return nil, fmt.Errorf("%s share the strategy %s, and ATL cannot make agents act alike",
				strings.Join(s.Agents, " and "), s.Name)
		}
		last := len(blocks) - 1
		if last >= 0 && blocks[last].Universal == s.Universal {
			blocks[last].Agents = append(blocks[last].Agents, s.Agents[0])
		} else {
			blocks = append(blocks, Strategy{s.Name, s.Universal, slices.Clone(s.Agents)})
		}
	}
	return blocks, nil
}

// negatedPath returns the operator and the arguments of the negation of a path.
func negatedPath(path Path, args []*Formula) (Path, []*Formula) {
	switch path {
	case Until:
		return Release, []*Formula{negation(args[0]), negation(args[1])}
	case Release:
		return Until, []*Formula{negation(args[0]), negation(args[1])}
	case WeakUntil:
		return Until, []*Formula{negation(args[1]), negation(&Formula{Kind: Or, Args: args})}
	}
	dual := [...]Path{Next: Next, Finally: Globally, Globally: Finally}[path]
	return dual, []*Formula{negation(args[0])}
}

// group returns the names that stand for agents in a coalition.
func (t *translator) group(agents []string) ([]string, error) {
	if t.m == nil {
		return agents, nil
	}
	members := make([]int, len(agents))
	for i, name := range agents {
		members[i] = t.m.agents[name]
	}
	slices.Sort(members)
	for _, g := range t.m.Groups {
		if slices.Equal(g.Agents, members) {
			return []string{g.Name}, nil
		}
	}
	if !slices.Equal(t.m.Members(agents), members) {
		return nil, fmt.Errorf("<%s> would mean the group of that name; rename it", strings.Join(agents, ", "))
	}
	return agents, nil
}

func negation(f *Formula) *Formula {
	if f.Kind == Not {
		return f.Args[0]
	}
	return &Formula{Kind: Not, Args: []*Formula{f}}
}
