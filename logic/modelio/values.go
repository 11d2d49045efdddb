package modelio

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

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

func isListSeparator(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }

// splitList appends the items of a list such as `a b`, `a, "b c"`, JSON's `["a"]` or Python's `{'a'}`.
func splitList(items []string, text string) ([]string, error) {
	rest := strings.TrimSpace(text)
	if n := len(rest); n >= 2 {
		switch rest[:1] + rest[n-1:] {
		case "[]", "{}", "()":
			rest = rest[1 : n-1]
		}
	}
	for {
		if rest = strings.TrimLeftFunc(rest, isListSeparator); rest == "" {
			return items, nil
		}
		item, end := "", strings.IndexFunc(rest, isListSeparator)
		switch {
		case rest[0] == '"' || rest[0] == '\'':
			if end = closingQuote(rest) + 1; end == 0 {
				return nil, fmt.Errorf("a quote is not closed in %.60s", text)
			}
			item = unquote(rest[:end])
		case end < 0:
			item, end = rest, len(rest)
		default:
			item = rest[:end]
		}
		if strings.ContainsAny(rest[:1], ":[{") {
			return nil, fmt.Errorf("%.60s is not a list of names", text)
		}
		if rest = rest[end:]; item != "" {
			items = append(items, item)
		}
	}
}

// joinList is the inverse of splitList.
func joinList(items []string) string {
	var text []byte
	for i, item := range items {
		if i > 0 {
			text = append(text, ' ')
		}
		if strings.ContainsFunc(item, isListSeparator) || strings.ContainsAny(item, `"':[{(`) {
			text, _ = jsontext.AppendQuote(text, item)
		} else {
			text = append(text, item...)
		}
	}
	return string(text)
}

// closingQuote returns the index of the quote that closes text's first byte, or -1. A backslash escapes.
func closingQuote(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case text[0]:
			return i
		case '\\':
			i++
		}
	}
	return -1
}

// unquote strips the quotes of a string, and resolves its escapes if they are JSON's.
func unquote(quoted string) string {
	if strings.IndexByte(quoted, '\\') >= 0 {
		if text, err := jsontext.AppendUnquote(nil, quoted); err == nil {
			return string(text)
		}
	}
	return quoted[1 : len(quoted)-1]
}
