package plot

import (
	"encoding/csv"
	"image/color"
	"io"
	"slices"
	"strconv"
	"strings"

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

	"sabot/logic/modelio"
)

// Formats lists what a chart can be written as.
var Formats = []string{"svg", "png", "pdf", "csv"}

const (
	panelWidth  = 6.2 * vg.Inch
	panelHeight = 4 * vg.Inch
	margin      = 10
	titleHeight = 26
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
	canvas := newCanvas(format, panelWidth+legendSize.X+margin, max(height, legendSize.Y))
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Rectangle.Path())
	page = draw.Crop(page, margin, -margin, margin, -margin)

	if c.title != "" {
		title := text.Style{
			Color: color.Black, Font: sans(12), Handler: plot.DefaultTextHandler,
			XAlign: draw.XCenter, YAlign: draw.YTop,
		}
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
		c.panels[i].drawLabels(p[0], tiles[i][0])
	}
	top := plots[0][0].DataCanvas(tiles[0][0]).Max.Y
	legend.Draw(draw.Crop(page, panelWidth-margin, 0, 0, top-page.Max.Y))
	_, err := canvas.WriteTo(w)
	return err
}

func newCanvas(format string, width, height vg.Length) vg.CanvasWriterTo {
	switch format {
	case "png":
		return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(pngDPI))}
	case "pdf":
		return pdf{vgpdf.New(width, height)}
	default:
		return vgsvg.New(width, height)
	}
}

// pdf gives a vgpdf.Canvas what it assumes: colours that are not premultiplied, and text in its fonts' encoding.
type pdf struct{ *vgpdf.Canvas }

func (p pdf) SetColor(c color.Color) {
	tint, isStraight := c.(color.NRGBA)
	if isStraight {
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
				records = append(records, []string{
					modelio.TextCell(s.name),
					modelio.TextCell(p.x.label), decimal(pt.x),
					modelio.TextCell(p.y.label), decimal(pt.y),
					decimal(pt.low), decimal(pt.high), strconv.FormatBool(pt.atLeast),
				})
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

// blackDots is a number for which style gives black and a circle.
const blackDots = 20

var guideColour = color.Gray{Y: 110}

// style returns the line and the mark of the i-th series. The colours are Okabe and Ito's, which colour-blind
// readers tell apart, and the marks differ too, for print.
func style(i int) (draw.LineStyle, draw.GlyphStyle) {
	colours := []color.NRGBA{
		{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
		{230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255},
	}
	shapes := []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{},
	}
	line := draw.LineStyle{Color: colours[i%len(colours)], Width: 1.3}
	return line, draw.GlyphStyle{Color: line.Color, Radius: 2.3, Shape: shapes[i%len(shapes)]}
}

func guideStyle() draw.LineStyle {
	return draw.LineStyle{Color: guideColour, Width: 0.7, Dashes: []vg.Length{4, 3}}
}

func unfinishedStyle(c color.Color) draw.GlyphStyle {
	return draw.GlyphStyle{Color: c, Radius: 4, Shape: draw.CrossGlyph{}}
}

// legend stands beside the panels, where it hides no data.
func (c *Chart) legend() (plot.Legend, vg.Point) {
	legend := plot.NewLegend()
	legend.TextStyle.Font = sans(10)
	legend.Top = true
	legend.Left = true
	legend.Padding = 4
	p := c.panels[len(c.panels)-1]
	unfinished := false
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
		legend.Add("unfinished", &plotter.Scatter{GlyphStyle: unfinishedStyle(guideColour)})
	}
	if p.ceiling.isLimit {
		legend.Add("time limit", &plotter.Line{LineStyle: guideStyle()})
	}
	return legend, legend.Rectangle(draw.Canvas{}).Size().Add(vg.Point{Y: 6 * margin})
}
