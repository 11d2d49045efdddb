package main

import (
	"errors"
	"strconv"
	"strings"
)

// setSize reads a size such as 500MB or 4G.
func setSize(size *int64) func(string) error {
	return func(text string) error {
		text = strings.TrimRight(strings.ToUpper(text), "IB")
		number := strings.TrimRight(text, "KMGT")
		n, err := strconv.ParseFloat(number, 64)
		if err != nil || len(text) != len(number)+1 || !(n > 0 && n < 1e6) {
			return errors.New("a size is written like 500MB or 4GB")
		}
		*size = int64(n * float64(int64(1024)<<(10*strings.Index("KMGT", text[len(number):]))))
		return nil
	}
}
