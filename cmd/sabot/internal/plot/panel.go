package plot

import (
	"image/color"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	mostMarks = 300 // along a line; more would only thicken it
	mostTicks = 12  // values of x that get a tick each
)

// plot lays out the panel.
func (p panel) plot() *plot.Plot {
	out := plot.New()
	grid := plotter.NewGrid()
	grid.Vertical.Color = color.Gray{Y: 230}
	grid.Horizontal.Color = grid.Vertical.Color
	out.Add(grid)
	for i, s := range p.series {
		if p.common {
			i = blackDots
		}
		if len(s.points) > 0 {
			out.Add(s.plotters(i, !p.diagonal)...)
		}
	}
	p.setAxes(out)
	p.addGuides(out)
	return out
}

// setAxes widens the ranges that the series have given to the axes, and sets their labels and ticks.
func (p panel) setAxes(out *plot.Plot) {
	if p.ceiling.at > 0 {
		include(&out.Y, p.ceiling.at, p.ceiling.at)
	}
	if p.diagonal {
		include(&out.X, out.Y.Min, out.Y.Max)
		include(&out.Y, out.X.Min, out.X.Max)
	}
	if p.y.share {
		include(&out.Y, 0, 1)
	}
	p.x.apply(&out.X)
	p.y.apply(&out.Y)
	xs := p.xValues()
	if len(xs) > 0 && len(xs) <= mostTicks && !p.diagonal {
		out.X.Tick.Marker = ticksAt(xs, p.x.log)
	}
}

func include(a *plot.Axis, low, high float64) {
	a.Min = min(a.Min, low)
	a.Max = max(a.Max, high)
}

// xValues returns where the series have points, in order.
func (p panel) xValues() []float64 {
	xs := map[float64]bool{}
	for _, s := range p.series {
		for _, pt := range s.points {
			xs[pt.x] = true
		}
	}
	return slices.Sorted(maps.Keys(xs))
}

// addGuides draws the time limit and the diagonal.
func (p panel) addGuides(out *plot.Plot) {
	line := func(x0, y0, x1, y1 float64, style draw.LineStyle) {
		out.Add(&plotter.Line{XYs: plotter.XYs{{X: x0, Y: y0}, {X: x1, Y: y1}}, LineStyle: style})
	}
	limit := p.ceiling.at
	if p.ceiling.isLimit {
		line(out.X.Min, limit, out.X.Max, limit, guideStyle())
	}
	if p.diagonal {
		solid := guideStyle()
		solid.Dashes = nil
		line(out.X.Min, out.Y.Min, out.X.Max, out.Y.Max, solid)
	}
	if p.diagonal && p.ceiling.isLimit {
		line(limit, out.Y.Min, limit, out.Y.Max, guideStyle())
	}
}

// plotters draws the marks of a series and, if joined, its line and the band from low to high.
func (s series) plotters(i int, joined bool) []plot.Plotter {
	line, glyph := style(i)
	n := len(s.points)
	path := make(plotter.XYs, n)
	band := make(plotter.XYs, 2*n) // along the lows, and back along the highs
	for k, pt := range s.points {
		path[k] = plotter.XY{X: pt.x, Y: pt.y}
		band[k] = plotter.XY{X: pt.x, Y: pt.low}
		band[2*n-1-k] = plotter.XY{X: pt.x, Y: pt.high}
	}
	marks := &plotter.Scatter{XYs: path, GlyphStyleFunc: func(k int) draw.GlyphStyle {
		if s.points[k].atLeast {
			return unfinishedStyle(glyph.Color)
		}
		return glyph
	}}
	if !joined {
		return []plot.Plotter{marks}
	}
	tint := line.Color.(color.NRGBA)
	tint.A = 36
	plotters := []plot.Plotter{
		&plotter.Polygon{XYs: []plotter.XYs{band}, Color: tint},
		&plotter.Line{XYs: path, LineStyle: line},
	}
	if n > mostMarks && !s.points[n-1].atLeast {
		return plotters
	}
	return append(plotters, marks)
}

// drawLabels names the axes. The library would keep room for a label as if it stood halfway between the least and the
// greatest value, which on a logarithmic axis is near the end, and so squeeze the panel.
func (p panel) drawLabels(out *plot.Plot, tile draw.Canvas) {
	data := out.DataCanvas(tile)
	style := out.X.Label.TextStyle
	style.YAlign = draw.YBottom
	tile.FillText(style, vg.Point{X: data.Center().X, Y: tile.Min.Y}, graphic(p.x.label))
	style.Rotation = math.Pi / 2
	style.YAlign = draw.YTop
	tile.FillText(style, vg.Point{X: tile.Min.X - margin/2, Y: data.Center().Y}, graphic(p.y.label))
}

// apply gives an axis its scale and a range that is not empty.
func (a axis) apply(out *plot.Axis) {
	out.Label.Text = " " // keeps room for drawLabels
	out.Label.TextStyle.Font = sans(11)
	out.Tick.Label.Font = sans(10)
	if out.Min > out.Max { // nothing was solved
		out.Min = 1
		out.Max = 1
	}
	switch {
	case a.log:
		out.Scale = plot.LogScale{}
		out.Tick.Marker = plot.TickerFunc(logTicks)
		out.Min = math.Pow10(int(math.Floor(math.Log10(out.Min))))
		out.Max = max(out.Max*1.2, out.Min*10)
	case out.Min == out.Max:
		out.Min--
		out.Max++
	}
	if a.whole && !a.log {
		out.Tick.Marker = plot.TickerFunc(wholeTicks)
		out.Min = math.Floor(out.Min)
		out.Max = math.Ceil(out.Max)
	}
}
