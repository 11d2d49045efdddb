package family

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sabot/logic"
)

// MaxSweep bounds the instances of a sweep: at a hundredth of a second each, they take three hours.
const MaxSweep = 1_000_000

var errTooMany = fmt.Errorf("a sweep has at most %d instances", MaxSweep)

// ParseList reads values and ranges, separated by commas: "3,5", "4..12", "1..6:0.5", or "4..64:x2" to double.
func ParseList(text string) ([]string, error) {
	var values []string
	seen := map[string]bool{}
	for item := range strings.SplitSeq(strings.ToLower(text), ",") {
		more := []string{strings.TrimSpace(item)}
		if c, err := logic.ParseCost(more[0]); err == nil {
			more[0] = c.String()
		} else if more[0] == "" {
			return nil, fmt.Errorf("%q has an empty value", text)
		} else if strings.Contains(item, "..") {
			if more, err = parseRange(more[0]); err != nil {
				return nil, fmt.Errorf("range %q: %w", item, err)
			}
		}
		for _, value := range more {
			if !seen[value] {
				seen[value], values = true, append(values, value)
			}
		}
	}
	return values, nil
}

func parseRange(text string) ([]string, error) {
	first, rest, _ := strings.Cut(text, "..")
	last, stride, given := strings.Cut(rest, ":")
	if !given {
		stride = "1"
	}
	stride, geometric := strings.CutPrefix(stride, "x")
	var numbers [3]logic.Cost
	for i, part := range []string{first, last, stride} {
		var err error
		if numbers[i], err = logic.ParseCost(part); err != nil || numbers[i] == logic.Inf {
			return nil, errors.New("write it like 4..12, 1..6:0.5 or 4..64:x2")
		}
	}
	from, to, step := numbers[0], numbers[1], numbers[2]
	switch factor := step / logic.Unit; {
	case from > to:
		return nil, errors.New("it ends before it starts")
	case step == 0 || geometric && (from == 0 || factor < 2 || step%logic.Unit != 0):
		return nil, errors.New("it needs a step above 0, or a whole factor above 1 and a start above 0")
	case geometric:
		values := []string{from.String()}
		for ; from <= to/factor; from *= factor {
			values = append(values, (from * factor).String())
		}
		return values, nil
	case (to-from)/step >= MaxSweep:
		return nil, errTooMany
	}
	var values []string
	for ; from <= to; from += step {
		values = append(values, from.String())
	}
	return values, nil
}

// Sweep returns, for each family, every combination of the listed values of its parameters, with every seed.
func Sweep(families []Family, lists map[string][]string, seeds []string) ([]Spec, error) {
	for _, p := range Params {
		takes := func(f Family) bool { _, ok := f.Defaults[p.Name]; return ok }
		if lists[p.Name] != nil && !slices.ContainsFunc(families, takes) {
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
		if len(points) > (MaxSweep-len(specs))/len(seeds) {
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
		value, takes := f.Defaults[p.Name]
		list := lists[p.Name]
		if !takes || list == nil && (value == "" || f.setByPrefix(p.Name) && lists["prefix"] != nil) {
			continue
		}
		if list == nil {
			list = []string{value}
		}
		if len(points) > MaxSweep/len(list) {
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

func (f Family) setByPrefix(param string) bool {
	_, takesPrefix := f.Defaults["prefix"]
	return takesPrefix && (param == "size" || param == "blocks")
}
