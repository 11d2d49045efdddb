package family

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sabot/cmd/sabot/internal/instance"
)

// A Spec names one instance. Results files store it.
type Spec struct {
	Family string `json:"family,omitempty"`
	Params Values `json:"params,omitempty"`
	Seed   uint64 `json:"seed,omitempty"`
}

// Make generates the instance.
func (s Spec) Make() (instance.Instance, error) {
	f, err := Find(s.Family)
	if err != nil {
		return instance.Instance{}, err
	}
	in, err := f.draw(s.Params, s.Seed)
	if err != nil {
		return in, err
	}
	if s.Depth() != nil && in.Formula != nil && !instance.TakesDepth(in.Formula) {
		return in, fmt.Errorf("--depth has no effect on %s: its formula %.100s has no F, G, U, R or W without a bound",
			s.Family, in.Formula)
	}
	in.Name = s.Name()
	return s.Bound(in), nil
}

// Depth returns the parameter of that name, or nil if there is none.
func (s Spec) Depth() *int {
	depth, err := strconv.Atoi(s.Params["depth"])
	if err != nil {
		return nil
	}
	return &depth
}

// Bound returns a game within the Depth, if there is one.
func (s Spec) Bound(in instance.Instance) instance.Instance {
	depth := s.Depth()
	if depth == nil || in.Kind() != instance.Game {
		return in
	}
	return in.Within(*depth)
}

// Name returns FAMILY-SIZE-SEED, with any other parameter that is not at its default before the seed.
// It is fit for a file.
func (s Spec) Name() string {
	f, _ := Find(s.Family)
	parts := []string{s.Family}
	size, hasSize := s.Params["size"]
	if hasSize {
		parts = append(parts, size)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Params)) {
		value := s.Params[name]
		if name != "size" && value != f.Defaults[name] {
			parts = append(parts, name+strings.NewReplacer(":", "x", " ", "").Replace(value))
		}
	}
	if f.Seeded {
		parts = append(parts, strconv.FormatUint(s.Seed, 10))
	}
	return strings.Join(parts, "-")
}
