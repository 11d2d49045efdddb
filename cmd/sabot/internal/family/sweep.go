package family

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// maxSweep bounds the instances of a sweep: at a hundredth of a second each, they take three hours.
const maxSweep = 1_000_000

var errTooMany = fmt.Errorf("a sweep has at most %d instances", maxSweep)

// sweep returns, for each family, every combination of the listed values of its parameters, with every seed.
func sweep(families []Family, lists map[string][]string, seeds []string) ([]Spec, error) {
	for _, p := range Params {
		takes := func(f Family) bool { return f.takes(p.Name) }
		isForFilesToo := p.Name == "depth" // so the command has to see that it has a game
		if lists[p.Name] != nil && !isForFilesToo && !slices.ContainsFunc(families, takes) {
			return nil, fmt.Errorf("--%s is not a parameter of any family named", p.Name)
		}
	}
	if lists["prefix"] != nil && (lists["size"] != nil || lists["blocks"] != nil) {
		return nil, errors.New("--prefix gives the size and the blocks, so leave out --size and --blocks")
	}
	var specs []Spec
	for _, f := range families {
		points, err := f.points(lists)
		if err != nil {
			return nil, err
		}
		if !f.Seeded {
			for _, point := range points {
				specs = append(specs, Spec{Family: f.Name, Params: point})
			}
			continue
		}
		if len(points) > (maxSweep-len(specs))/len(seeds) {
			return nil, errTooMany
		}
		for _, point := range points {
			for _, text := range seeds {
				seed, err := strconv.ParseUint(text, 10, 64)
				if err != nil {
					return nil, fmt.Errorf("a seed is a whole number, not %q", text)
				}
				specs = append(specs, Spec{f.Name, point, seed})
			}
		}
	}
	return specs, nil
}

// points returns the combinations of the family's parameters.
func (f Family) points(lists map[string][]string) ([]Values, error) {
	points := []Values{{}}
	for _, p := range Params {
		list := f.valuesOf(p.Name, lists)
		if list == nil {
			continue
		}
		if len(points) > maxSweep/len(list) {
			return nil, errTooMany
		}
		var extended []Values
		for _, point := range points {
			for _, value := range list {
				point := maps.Clone(point)
				point[p.Name] = value
				extended = append(extended, point)
			}
		}
		points = extended
	}
	return points, nil
}

// valuesOf returns the values that a parameter runs through: those listed, or else its default. It is nil for one that
// the family's instances go without.
func (f Family) valuesOf(param string, lists map[string][]string) []string {
	if !f.takes(param) {
		return nil
	}
	if lists[param] != nil {
		return lists[param]
	}
	hasPrefix := f.takes("prefix") && lists["prefix"] != nil
	setByPrefix := hasPrefix && (param == "size" || param == "blocks")
	if setByPrefix || f.Defaults[param] == "" {
		return nil
	}
	return []string{f.Defaults[param]}
}
