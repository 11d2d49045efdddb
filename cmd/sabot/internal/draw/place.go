package draw

import (
	"math"
	"slices"

	"sabot/logic"
	"sabot/logic/modelio"
)

// onPage returns where a state is, to the right and down.
func onPage(axes modelio.Axes, s logic.State) (x, y float64, ok bool) {
	x, y, ok = axes.Read(s)
	if axes.Degrees {
		y = mercator(y)
	}
	if !axes.YIsDown {
		y = -y
	}
	return x, y, ok
}

// mercator returns how far up a latitude lies in Mercator's projection, which keeps shapes.
func mercator(latitude float64) float64 {
	const (
		degree = math.Pi / 180
		limit  = 85 // the poles lie at infinity
	)
	latitude = max(-limit, min(latitude, limit))
	return math.Asinh(math.Tan(latitude*degree)) / degree
}

// place gives the states the coordinates that the file has, if it has them for most.
func (p *Picture) place() {
	for _, axes := range modelio.AxesOf(p.Model.StateAttributes(), p.Model.NumStates()) {
		known := make([]bool, len(p.States))
		points := map[[2]float64]bool{}
		for i := range p.States {
			s := &p.States[i]
			s.X, s.Y, known[i] = onPage(axes, s.ID)
			if known[i] {
				points[[2]float64{s.X, s.Y}] = true
			}
		}
		if len(points) > max(1, len(p.States)/3) {
			p.Placed = true
			p.placeOthers(known)
			return
		}
	}
}

// placeOthers puts each state without coordinates among its neighbours, and then none exactly on another.
func (p *Picture) placeOthers(known []bool) {
	anchor := p.States[slices.Index(known, true)]
	radius := 0.0 // of the picture, around the anchor
	for i := range p.States {
		s := &p.States[i]
		if !known[i] {
			s.X = anchor.X
			s.Y = anchor.Y
		}
		radius = max(radius, math.Hypot(s.X-anchor.X, s.Y-anchor.Y))
	}
	p.centreAmongNeighbours(known)
	const goldenAngle = 2.4 // whose multiples point in all different directions
	for i := range p.States {
		p.States[i].X += radius / 1000 * math.Cos(goldenAngle*float64(i))
		p.States[i].Y += radius / 1000 * math.Sin(goldenAngle*float64(i))
	}
}

// centreAmongNeighbours moves each state that is not fixed to the mean of its neighbours, until they about settle.
func (p *Picture) centreAmongNeighbours(fixed []bool) {
	const sweeps = 20
	neighbours := make([][]int, len(p.States))
	for _, e := range p.Edges {
		from := p.Index(e.From)
		to := p.Index(e.To)
		neighbours[from] = append(neighbours[from], to)
		neighbours[to] = append(neighbours[to], from)
	}
	for range sweeps {
		for i, around := range neighbours {
			if fixed[i] || around == nil {
				continue
			}
			var x, y float64
			for _, j := range around {
				x += p.States[j].X
				y += p.States[j].Y
			}
			p.States[i].X = x / float64(len(around))
			p.States[i].Y = y / float64(len(around))
		}
	}
}
