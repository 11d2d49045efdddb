package modelio

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sabot/logic"
)

// parseBool reads a truth value as programs and spreadsheets write it. The empty text is false.
func parseBool(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "1", "1.0":
		return true, nil
	case "false", "no", "0", "0.0", "":
		return false, nil
	}
	return false, fmt.Errorf("%.40q is neither true nor false", text)
}

// isMissing reports whether a value is blank, or what R, pandas, Python or a database write for a blank.
func isMissing(text string) bool {
	text = strings.TrimSpace(text)
	return text == "" || containsFold([]string{"NA", "N/A", "#N/A", "<NA>", "NaN", "null", "None"}, text)
}

var errZero = errors.New("is not positive")

// parsePrice reads a cost, which must be positive. For a true 0 the error is errZero.
func parsePrice(text string, decimalComma bool) (logic.Cost, error) {
	number := strings.TrimSpace(text)
	if decimalComma {
		number = strings.Replace(number, ",", ".", 1)
	}
	cost, err := logic.ParseCost(number)
	switch {
	case err != nil && strings.Contains(text, ","):
		return 0, fmt.Errorf("%.40q is ambiguous or not a number; write it with a decimal point and no thousands separator", text)
	case err != nil || cost > 0:
		return cost, err
	}
	if mantissa, _, _ := strings.Cut(strings.ToLower(number), "e"); strings.ContainsAny(mantissa, "123456789") {
		return 0, fmt.Errorf("%.40s is 0 to six places, and so not positive; scale the costs up", number)
	}
	return 0, fmt.Errorf("%.40s %w", number, errZero)
}

// hasDecimalCommas reports whether the commas in a column of numbers can only be decimal marks:
// no number has a point, and some comma cannot be a thousands separator.
func hasDecimalCommas(numbers []string) bool {
	found := false
	for _, number := range numbers {
		if strings.Contains(number, ".") {
			return false
		}
		if whole, fraction, ok := strings.Cut(number, ","); ok {
			whole, fraction = strings.TrimSpace(whole), strings.TrimSpace(fraction)
			found = found || !strings.Contains(fraction, ",") && (len(fraction) != 3 || len(whole) > 3 || whole == "0")
		}
	}
	return found
}

var groupedThousands = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`) })

// thousandsPoint returns the first row whose point may separate thousands, as in a column with 950 and 1.200: one that
// has whole numbers below 1000, and no number that can only be a decimal. Otherwise it returns -1.
func thousandsPoint(numbers []string) int {
	first := -1
	for row, number := range numbers {
		switch {
		case len(number) > 3 && isDigits(number):
			return -1
		case !strings.Contains(number, "."):
		case !groupedThousands().MatchString(number):
			return -1
		case first < 0:
			first = row
		}
	}
	if !slices.ContainsFunc(numbers, isDigits) {
		return -1
	}
	return first
}
