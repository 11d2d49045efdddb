package logic

import (
	"errors"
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

// places is the number of decimal places that a Cost keeps.
const places = 6

// infDigits is the number of digits before the point of 10^15, the least number that stands for Inf.
const infDigits = 16

// ErrAboveLimit refuses a number that is too large to hold, and too small to stand for Inf.
var ErrAboveLimit = errors.New("is above the limit of 10^12")

// ParseCost reads a decimal from 0 to MaxCost, such as "3", "0.25" or "1e-3", or "inf" in any letter case. A number of
// 10^15 or more is Inf too, since programs write their largest number for it.
// It rounds to six places, halves up, and never passes through a float.
func ParseCost(text string) (Cost, error) {
	if len(text) <= 9 && text != "" && isDigits(text) { // most costs, and there may be millions
		whole, _ := strconv.Atoi(text)
		return Cost(whole) * Unit, nil
	}
	s, negative := cutSign(text)
	if isInfinity(s) {
		if negative {
			return 0, fmt.Errorf("%s is negative", text)
		}
		return Inf, nil
	}
	digits, point, ok := splitDecimal(s)
	if !ok {
		return 0, fmt.Errorf("%.40q is not a number", text)
	}
	if digits == "" {
		return 0, nil
	}
	if negative {
		return 0, fmt.Errorf("%.40s is negative", text)
	}
	if point >= infDigits {
		return Inf, nil
	}
	c := millionths(digits, point)
	if c > uint64(MaxCost) {
		return 0, fmt.Errorf("%.40s %w", text, ErrAboveLimit)
	}
	return Cost(c), nil
}

func isInfinity(unsigned string) bool {
	return strings.EqualFold(unsigned, "inf") || strings.EqualFold(unsigned, "infinity")
}

// millionths returns 0.digits × 10^point in millionths, with halves rounded up, or else some number above MaxCost.
func millionths(digits string, point int) uint64 {
	kept := point + places // the digits before the first that is rounded off
	var c uint64
	for i := 0; i < kept && c <= uint64(MaxCost); i++ {
		c *= 10
		if i < len(digits) {
			c += uint64(digits[i] - '0')
		}
	}
	if 0 <= kept && kept < len(digits) && digits[kept] >= '5' {
		c++
	}
	return c
}

// splitDecimal writes an unsigned decimal as 0.digits × 10^point, where digits does not begin with 0.
func splitDecimal(s string) (digits string, point int, ok bool) {
	i := strings.IndexAny(s, "eE")
	if i >= 0 {
		exponent, err := strconv.ParseInt(s[i+1:], 10, 16)
		if err != nil {
			return "", 0, false
		}
		s = s[:i]
		point = int(exponent)
	}
	whole, fraction, _ := strings.Cut(s, ".")
	all := whole + fraction
	if all == "" || !isDigits(all) {
		return "", 0, false
	}
	digits = strings.TrimLeft(all, "0")
	return digits, point + len(digits) - len(fraction), true
}

// NormalDecimal returns one spelling for all those of a decimal's value, such as 1000, 1e3 and 1.00E+03.
func NormalDecimal(text string) (normal string, isDecimal bool) {
	unsigned, isNegative := cutSign(text)
	digits, point, isDecimal := splitDecimal(unsigned)
	if digits == "" {
		return "0", isDecimal
	}
	normal = "0." + strings.TrimRight(digits, "0") + "e" + strconv.Itoa(point)
	if isNegative {
		return "-" + normal, true
	}
	return normal, true
}

func cutSign(s string) (unsigned string, negative bool) {
	unsigned, negative = strings.CutPrefix(s, "-")
	if negative {
		return unsigned, true
	}
	return strings.TrimPrefix(s, "+"), false
}

func isDigits(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}
