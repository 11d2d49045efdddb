package plot

import (
	"encoding/csv"
	"image/color"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"sabot/logic/modelio"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Formats lists what a chart can be written as.
var Formats = []string{"svg", "png", "pdf", "csv"}

const (
	panelWidth  = 6.2 * vg.Inch
	panelHeight = 4 * vg.Inch
	margin      = 10
	titleHeight = 26
	mostMarks   = 300 // along a line; more would only thicken it
	pngDPI      = 150
)

// Write writes the chart in one of the Formats. CSV holds the points that the others draw.
func (c *Chart) Write(w io.Writer, format string) error {
	if format == "csv" {
		return c.writePoints(w)
	}
	legend, legendSize := c.legend()
	height := panelHeight * vg.Length(1+len(c.panels)) / 2
	if c.panels[0].diagonal {
		height = panelWidth - 2*margin
	}
	width, height := panelWidth+legendSize.X+margin, max(height, legendSize.Y)

	var canvas vg.CanvasWriterTo
	switch format {
	case "png":
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(pngDPI))}
	case "pdf":
		canvas = pdf{vgpdf.New(width, height)}
	default:
		canvas = vgsvg.New(width, height)
	}
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Rectangle.Path())
	page = draw.Crop(page, margin, -margin, margin, -margin)

	if c.title != "" {
		title := text.Style{Color: color.Black, Font: sans(12), XAlign: draw.XCenter, YAlign: draw.YTop, Handler: plot.DefaultTextHandler}
		page.FillText(title, vg.Point{X: page.Center().X, Y: page.Max.Y}, graphic(c.title))
		page = draw.Crop(page, 0, 0, 0, -titleHeight)
	}

	plots := make([][]*plot.Plot, len(c.panels))
	for i, p := range c.panels {
		plots[i] = []*plot.Plot{p.plot()}
	}
	area := draw.Crop(page, 0, -legendSize.X-margin, 0, 0)
	tiles := plot.Align(plots, draw.Tiles{Rows: len(plots), Cols: 1, PadY: margin}, area)
	for i, p := range plots {
		p[0].Draw(tiles[i][0])
	}
	top := plots[0][0].DataCanvas(tiles[0][0]).Max.Y
	legend.Draw(draw.Crop(page, panelWidth-margin, 0, 0, top-page.Max.Y))
	_, err := canvas.WriteTo(w)
	return err
}

// pdf gives a vgpdf.Canvas what it assumes: colours that are not premultiplied, and text in its fonts' encoding.
type pdf struct{ *vgpdf.Canvas }

func (p pdf) SetColor(c color.Color) {
	if tint, ok := c.(color.NRGBA); ok {
		c = color.RGBA(tint)
	}
	p.Canvas.SetColor(c)
}

func (p pdf) FillString(face font.Face, at vg.Point, text string) {
	text, _ = encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder()).String(text)
	p.Canvas.FillString(face, at, text)
}

func (c *Chart) writePoints(w io.Writer) error {
	records := [][]string{{"series", "x_axis", "x", "y_axis", "y", "low", "high", "unfinished"}}
	for _, p := range c.panels {
		for _, s := range p.series {
			for _, pt := range s.points {
				records = append(records, []string{modelio.TextCell(s.name), modelio.TextCell(p.x.label), decimal(pt.x), modelio.TextCell(p.y.label),
					decimal(pt.y), decimal(pt.low), decimal(pt.high), strconv.FormatBool(pt.atLeast)})
			}
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// graphic drops the characters that a font does not draw and XML does not allow.
func graphic(text string) string {
	return strings.Map(func(r rune) rune {
		if !strconv.IsGraphic(r) {
			return -1
		}
		return r
	}, text)
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

const black = 20 // a style

// style returns the line and the mark of the i-th series. The colours are Okabe and Ito's, which colour-blind
// readers tell apart, and the marks differ too, for print.
func style(i int) (draw.LineStyle, draw.GlyphStyle) {
	colours := []color.NRGBA{
		{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
		{230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255},
	}
	shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}}
	line := draw.LineStyle{Color: colours[i%len(colours)], Width: 1.3}
	return line, draw.GlyphStyle{Color: line.Color, Radius: 2.3, Shape: shapes[i%len(shapes)]}
}

func guideStyle() draw.LineStyle {
	return draw.LineStyle{Color: color.Gray{Y: 110}, Width: 0.7, Dashes: []vg.Length{4, 3}}
}

func unfinishedStyle(c color.Color) draw.GlyphStyle {
	return draw.GlyphStyle{Color: c, Radius: 4, Shape: draw.CrossGlyph{}}
}

// legend stands beside the panels, where it hides no data.
func (c *Chart) legend() (plot.Legend, vg.Point) {
	legend := plot.NewLegend()
	legend.TextStyle.Font, legend.Top, legend.Left, legend.Padding = sans(10), true, true, 4
	p, unfinished := c.panels[len(c.panels)-1], false
	for i, s := range p.series {
		line, glyph := style(i)
		if p.diagonal && !slices.ContainsFunc(s.points, func(pt point) bool { return !pt.atLeast }) {
			glyph = unfinishedStyle(glyph.Color)
		}
		thumbs := []plot.Thumbnailer{&plotter.Scatter{GlyphStyle: glyph}}
		if !p.diagonal {
			thumbs = append(thumbs, &plotter.Line{LineStyle: line})
		}
		legend.Add(graphic(s.name), thumbs...)
		unfinished = unfinished || slices.ContainsFunc(s.points, func(pt point) bool { return pt.atLeast })
	}
	if unfinished {
		legend.Add("unfinished", &plotter.Scatter{GlyphStyle: unfinishedStyle(color.Gray{Y: 110})})
	}
	if p.limit > 0 {
		legend.Add("time limit", &plotter.Line{LineStyle: guideStyle()})
	}
	return legend, legend.Rectangle(draw.Canvas{}).Size().Add(vg.Point{Y: 6 * margin})
}

func (p panel) plot() *plot.Plot {
	out := plot.New()
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 230}, color.Gray{Y: 230}
	out.Add(grid)
	xs := map[float64]bool{}
	for i, s := range p.series {
		if len(s.points) > 0 {
			if p.common {
				i = black
			}
			out.Add(s.plotters(i, !p.diagonal)...)
		}
		for _, pt := range s.points {
			xs[pt.x] = true
		}
	}
	if p.limit > 0 {
		out.Y.Min, out.Y.Max = min(out.Y.Min, p.limit), max(out.Y.Max, p.limit)
	}
	if p.diagonal {
		out.X.Min, out.X.Max = min(out.X.Min, out.Y.Min), max(out.X.Max, out.Y.Max)
		out.Y.Min, out.Y.Max = out.X.Min, out.X.Max
	}
	if !p.y.log {
		out.Y.Min, out.Y.Max = 0, 1
	}
	p.x.apply(&out.X)
	p.y.apply(&out.Y)
	if len(xs) > 0 && len(xs) <= 12 && !p.diagonal {
		out.X.Tick.Marker = ticksAt(slices.Sorted(maps.Keys(xs)), p.x.log)
	}
	guide := func(x0, y0, x1, y1 float64) {
		out.Add(&plotter.Line{XYs: plotter.XYs{{X: x0, Y: y0}, {X: x1, Y: y1}}, LineStyle: guideStyle()})
	}
	if p.limit > 0 {
		guide(out.X.Min, p.limit, out.X.Max, p.limit)
	}
	if p.diagonal {
		out.Add(&plotter.Line{
			XYs:       plotter.XYs{{X: out.X.Min, Y: out.Y.Min}, {X: out.X.Max, Y: out.Y.Max}},
			LineStyle: draw.LineStyle{Color: color.Gray{Y: 110}, Width: 0.7},
		})
		if p.limit > 0 {
			guide(p.limit, out.Y.Min, p.limit, out.Y.Max)
		}
	}
	return out
}

// plotters draws the marks of a series and, if joined, its line and the band from low to high.
func (s series) plotters(i int, joined bool) []plot.Plotter {
	line, glyph := style(i)
	n := len(s.points)
	path, band := make(plotter.XYs, n), make(plotter.XYs, 2*n)
	for k, pt := range s.points {
		path[k] = plotter.XY{X: pt.x, Y: pt.y}
		band[k], band[2*n-1-k] = plotter.XY{X: pt.x, Y: pt.low}, plotter.XY{X: pt.x, Y: pt.high}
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
	plotters := []plot.Plotter{&plotter.Polygon{XYs: []plotter.XYs{band}, Color: tint}, &plotter.Line{XYs: path, LineStyle: line}}
	if n > mostMarks && !s.points[n-1].atLeast {
		return plotters
	}
	return append(plotters, marks)
}

func (a axis) apply(out *plot.Axis) {
	out.Label.Text, out.Label.TextStyle.Font, out.Tick.Label.Font = graphic(a.label), sans(11), sans(10)
	if out.Min > out.Max { // nothing was solved
		out.Min, out.Max = 1, 1
	}
	switch {
	case a.log:
		out.Scale, out.Tick.Marker = plot.LogScale{}, plot.TickerFunc(logTicks)
		out.Min = math.Pow10(int(math.Floor(math.Log10(out.Min))))
		out.Max = max(out.Max*1.2, out.Min*10)
	case out.Min == out.Max:
		out.Min, out.Max = out.Min-1, out.Max+1
	}
}

// logTicks leaves out those beyond the axis, for whose labels the plot would keep room.
func logTicks(low, high float64) []plot.Tick {
	return slices.DeleteFunc(plot.LogTicks{Prec: -1}.Ticks(low, high), func(t plot.Tick) bool { return t.Value < low || t.Value > high })
}

// ticksAt marks sorted values, and labels those that leave room.
func ticksAt(values []float64, log bool) plot.ConstantTicks {
	place := func(x float64) float64 {
		if log {
			return math.Log(x)
		}
		return x
	}
	ticks, last := make(plot.ConstantTicks, len(values)), math.Inf(-1)
	room := (place(values[len(values)-1]) - place(values[0])) / 16
	for i, x := range values {
		if ticks[i].Value = x; place(x)-last >= room {
			ticks[i].Label, last = decimal(x), place(x)
		}
	}
	return ticks
}
