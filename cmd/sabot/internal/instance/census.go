package instance

import (
	"fmt"

	"sabot/qbf"
)

// A Census counts the instances of a set that add nothing to it. The zero value has seen none.
type Census struct {
	all, constant, repeated int
	seen                    map[string]bool
}

// Add counts an instance as it is written in a format, or says why it cannot be.
func (c *Census) Add(in Instance, format string) error {
	in.Comments = nil
	digest, err := in.digestIn(format)
	if err != nil {
		return err
	}
	if c.seen == nil {
		c.seen = map[string]bool{}
	}
	c.all++
	switch {
	case in.Circuit != nil && in.Circuit.Output.Var() == qbf.True.Var():
		c.constant++
	case c.seen[digest]:
		c.repeated++
	}
	c.seen[digest] = true
	return nil
}

// Notes returns a sentence if some instances are constant or equal.
func (c *Census) Notes() []string {
	if c.constant+c.repeated == 0 {
		return nil
	}
	return []string{fmt.Sprintf("of the %d: %d constant, %d equal to an earlier one; other parameters may vary more",
		c.all, c.constant, c.repeated)}
}
