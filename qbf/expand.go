package qbf

import "errors"

// ErrTooLarge says that an expansion outgrew its limit.
var ErrTooLarge = errors.New("the expansion is too large")

// Expand returns a formula with the truth value of f and no universal variable. Innermost first, ∀x φ becomes
// φ[x=0] ∧ φ[x=1], where the second has its own copy of each variable bound inside x. The outermost existential block
// keeps its names. Expand gives up with ErrTooLarge once the circuit has more than maxNodes nodes, or once it has copied
// expandPasses times as many.
func (f *Formula) Expand(maxNodes int) (*Formula, error) {
	type binding struct {
		quantifier Quantifier
		lit        Lit // in c; False once nothing depends on it
		name       string
	}
	var bindings []binding
	for i, b := range f.Prefix {
		for _, v := range b.Vars {
			bindings = append(bindings, binding{quantifier: b.Quantifier, lit: v.Lit()})
			if i == 0 && int(v) < len(f.Names) {
				bindings[len(bindings)-1].name = f.Names[v]
			}
		}
	}
	c, output, work := f.Circuit, f.Output, 0
	cone := c.Polarities(output)
	for i := len(bindings) - 1; i >= 0; i-- {
		x := bindings[i].lit.Var()
		if bindings[i].quantifier == Exists || x == 0 || cone[x] == 0 {
			continue
		}
		next, outer := new(Circuit), make([]Lit, c.Len())
		for j := range bindings[:i] {
			if v := bindings[j].lit.Var(); v != 0 && cone[v] != 0 {
				outer[v] = next.Input()
			}
			bindings[j].lit = bindings[j].lit.Map(outer)
		}
		var halves []Lit
		for _, value := range [...]Lit{False, True} {
			if cone[x] == Positive.Through(value) || cone[x] == Positive|Negative { // else the other half implies this one
				halves = append(halves, output.Map(next.Copy(c, cone, func(v Var) Lit {
					if v == x {
						return value
					} else if outer[v] != False {
						return outer[v]
					}
					return next.Input()
				})))
			}
		}
		c, output = next, next.And(halves...)
		if work += c.Len(); c.Len() > maxNodes || work/expandPasses > maxNodes {
			return nil, ErrTooLarge
		}
		cone = c.Polarities(output)
	}

	expanded := &Formula{Circuit: c, Output: output}
	for v := Var(1); int(v) < c.Len(); v++ {
		if cone[v] != 0 && !c.IsGate(v) {
			expanded.Prefix.Bind(Exists, v)
		}
	}
	if len(f.Prefix) > 0 && f.Prefix[0].Quantifier == Exists {
		expanded.Names = make(Names, c.Len())
		for _, b := range bindings[:len(f.Prefix[0].Vars)] {
			expanded.Names[b.lit.Var()] = b.name
		}
	}
	return expanded, nil
}

// expandPasses bounds the time that Expand takes on a circuit that grows slowly.
const expandPasses = 16
