package logic

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Cost is a price or a budget in millionths, so that decimals add exactly.
type Cost int64

const (
	// Unit is the cost written "1".
	Unit Cost = 1_000_000
	// MaxCost is the largest cost or budget that can be written: in millionths, a few of them still fit an int64.
	MaxCost Cost = 1_000_000_000_000 * Unit
	// Inf is the cost of a pair that never changes.
	Inf Cost = math.MaxInt64
)

// Plus adds two costs that are not negative. A sum too large to hold is Inf, which no budget reaches.
func (c Cost) Plus(d Cost) Cost {
	if c > Inf-d {
		return Inf
	}
	return c + d
}

// String prints the shortest decimal that reads back as c, or "inf".
func (c Cost) String() string {
	if c == Inf {
		return "inf"
	}
	if c < 0 {
		return "-" + (-c).String()
	}
	if c%Unit == 0 {
		return strconv.FormatInt(int64(c/Unit), 10)
	}
	return strings.TrimRight(fmt.Sprintf("%d.%06d", c/Unit, c%Unit), "0")
}
