package draw

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"sabot/logic"
)

// Axes name the attributes that hold a state's coordinates.
type axes struct {
	x, y    string // the same, if one attribute has both
	degrees bool
	yIsDown bool
}

var knownAxes = []axes{
	{x: "longitude", y: "latitude", degrees: true}, {x: "lon", y: "lat", degrees: true}, {x: "lng", y: "lat", degrees: true},
	{x: "pos", y: "pos"}, {x: "x", y: "y"},
	{x: "graphics.x", y: "graphics.y", yIsDown: true}, {x: "position.x", y: "position.y", yIsDown: true},
}

// read returns where a state is, to the right and down.
func (a axes) read(attributes logic.Attributes, s logic.State) (x, y float64, ok bool) {
	var numbers []float64
	for _, name := range slices.Compact([]string{a.x, a.y}) {
		text := strings.Join(attributes.Values(name, int(s)), ",")
		for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(", !", r) }) {
			number, err := strconv.ParseFloat(word, 64)
			if err != nil || !(math.Abs(number) < 1e15) {
				return 0, 0, false
			}
			numbers = append(numbers, number)
		}
	}
	if len(numbers) != 2 {
		return 0, 0, false
	}
	x, y = numbers[0], numbers[1]
	if a.degrees { // Mercator's projection, which keeps shapes
		const degree, limit = math.Pi / 180, 85
		y = math.Asinh(math.Tan(max(-limit, min(y, limit))*degree)) / degree
	}
	if !a.yIsDown {
		y = -y
	}
	return x, y, true
}

// place gives the states the coordinates that the file has, if it has them for most.
func (p *Picture) place() {
	attributes := p.Model.StateAttributes()
	spelling := map[string]string{}
	for _, name := range attributes.Names() {
		spelling[strings.ToLower(name)] = name
	}
	for _, a := range knownAxes {
		if a.x, a.y = spelling[a.x], spelling[a.y]; a.x == "" || a.y == "" {
			continue
		}
		known, points := make([]bool, len(p.States)), map[[2]float64]bool{}
		for i := range p.States {
			s := &p.States[i]
			if s.X, s.Y, known[i] = a.read(attributes, s.ID); known[i] {
				points[[2]float64{s.X, s.Y}] = true
			}
		}
		if p.Placed = len(points) > max(1, len(p.States)/3); p.Placed {
			p.placeOthers(known)
			return
		}
	}
}

// placeOthers puts each state without coordinates among its neighbours, and then none exactly on another.
func (p *Picture) placeOthers(known []bool) {
	neighbours := make([][]int, len(p.States))
	for _, e := range p.Edges {
		from, to := p.Index(e.From), p.Index(e.To)
		neighbours[from], neighbours[to] = append(neighbours[from], to), append(neighbours[to], from)
	}
	some := p.States[slices.Index(known, true)]
	size := 0.0
	for i := range p.States {
		s := &p.States[i]
		if !known[i] {
			s.X, s.Y = some.X, some.Y
		}
		size = max(size, math.Hypot(s.X-some.X, s.Y-some.Y))
	}
	for range 20 {
		for i, around := range neighbours {
			if known[i] || around == nil {
				continue
			}
			var x, y float64
			for _, j := range around {
				x, y = x+p.States[j].X, y+p.States[j].Y
			}
			p.States[i].X, p.States[i].Y = x/float64(len(around)), y/float64(len(around))
		}
	}
	for i := range p.States {
		const goldenAngle = 2.4
		p.States[i].X += size / 1000 * math.Cos(goldenAngle*float64(i))
		p.States[i].Y += size / 1000 * math.Sin(goldenAngle*float64(i))
	}
}
