package family

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sabot/logic"
)

// A Selection is the lists of parameters and seeds on a command line. The zero value selects the defaults.
type Selection struct {
	lists map[string][]string // by parameter
	seeds []string
}

// AddValues adds to the values of a parameter a list that ParseList reads.
func (s *Selection) AddValues(param, list string) error {
	values, err := extend(s.lists[param], list)
	s.setValues(param, values)
	if err == nil && param == "depth" {
		return checkDepths(values)
	}
	return err
}

func checkDepths(values []string) error {
	for _, text := range values {
		depth, err := strconv.Atoi(text)
		if err != nil || depth < 0 || depth > logic.MaxBound {
			return fmt.Errorf("a depth is a whole number of rounds, from 0 to %d; not %q", logic.MaxBound, text)
		}
	}
	return nil
}

// Depths returns the depths that are listed.
func (s *Selection) Depths() []string { return s.lists["depth"] }

func (s *Selection) setValues(param string, values []string) {
	if s.lists == nil {
		s.lists = map[string][]string{}
	}
	s.lists[param] = values
}

// AddSeeds adds to the seeds a list that ParseList reads.
func (s *Selection) AddSeeds(list string) (err error) {
	s.seeds, err = extend(s.seeds, list)
	return err
}

// extend parses the old values again with the new, so that the rules for one list hold of them all.
func extend(values []string, list string) ([]string, error) {
	return ParseList(strings.Join(append(values, list), ","))
}

// Specs returns the instances of the named families. A number after a name is a size: "memory 4" is
// "memory --size 4".
func (s *Selection) Specs(names []string) ([]Spec, error) {
	var families []Family
	for _, name := range names {
		_, err := strconv.ParseUint(name, 10, 0)
		isNumber := err == nil
		if isNumber && families != nil {
			s.setValues("size", append(s.lists["size"], name))
			continue
		}
		f, err := Find(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(families, func(other Family) bool { return other.Name == f.Name }) {
			families = append(families, f)
		}
	}
	if s.seeds == nil {
		return sweep(families, s.lists, []string{"1"})
	}
	return sweep(families, s.lists, s.seeds)
}
