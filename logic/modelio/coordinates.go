package modelio

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"sabot/logic"
)

// Axes are the attributes that hold the states' coordinates.
type Axes struct {
	Degrees bool // they are a longitude and a latitude
	YIsDown bool

	x, y         string // the same, if one attribute has both
	attributes   logic.Attributes
	decimalComma bool
}

var knownAxes = []Axes{
	{x: "longitude", y: "latitude", Degrees: true},
	{x: "lon", y: "lat", Degrees: true},
	{x: "long", y: "lat", Degrees: true},
	{x: "lng", y: "lat", Degrees: true},
	{x: "pos", y: "pos"},
	{x: "x", y: "y"},
	{x: "graphics.x", y: "graphics.y", YIsDown: true},
	{x: "position.x", y: "position.y", YIsDown: true},
}

// AxesOf returns the axes among the attributes of n states, the most telling first.
func AxesOf(attributes logic.Attributes, n int) (found []Axes) {
	spelling := map[string]string{}
	for _, name := range attributes.Names() {
		spelling[strings.ToLower(name)] = name
	}
	for _, a := range knownAxes {
		a.x = spelling[a.x]
		a.y = spelling[a.y]
		if a.x == "" || a.y == "" {
			continue
		}
		a.attributes = attributes
		a.decimalComma = a.x != a.y && (a.Degrees || a.hasDecimalCommas(n)) // degrees have no thousands
		found = append(found, a)
	}
	return found
}

func (a Axes) hasDecimalCommas(n int) bool {
	var numbers []string
	for s := range n {
		numbers = append(numbers, a.attributes.Values(a.x, s)...)
		numbers = append(numbers, a.attributes.Values(a.y, s)...)
	}
	return hasDecimalCommas(numbers)
}

func (a Axes) names() []string { return slices.Compact([]string{a.x, a.y}) }

// maxCoordinate keeps sums and products of coordinates finite.
const maxCoordinate = 1e15

// Read returns a state's coordinates, if it has them.
func (a Axes) Read(s logic.State) (x, y float64, ok bool) {
	var numbers []float64
	names := a.names()
	for _, name := range names {
		text := strings.Join(a.attributes.Values(name, int(s)), " ")
		if a.decimalComma {
			text = withPoint(text)
		}
		words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(", !()", r) })
		if len(words)*len(names) != 2 {
			return 0, 0, false
		}
		for _, word := range words {
			number, err := strconv.ParseFloat(word, 64)
			if err != nil || math.IsNaN(number) || math.Abs(number) >= maxCoordinate {
				return 0, 0, false
			}
			numbers = append(numbers, number)
		}
	}
	return numbers[0], numbers[1], true
}
