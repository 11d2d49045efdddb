package report

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"sabot/internal/reference"
	"sabot/logic/modelio"
)

func gridMap(t *testing.T) Section {
	var dot strings.Builder
	for i := range 49 {
		x := i / 7
		y := i % 7
		fmt.Fprintf(&dot, "place%dx%d [Longitude=%d, Latitude=%d];", x, y, x, 50+y)
		fmt.Fprintf(&dot, "place%dx%d -> {place%dx%[2]d place%[1]dx%[4]d};", x, y, (x+1)%7, (y+1)%7)
	}
	return sectionOf(t, "digraph { initial=place0x0;"+dot.String()+"}", "<demon 1> G !@place3x3")
}

// chain has a walk that is too long to be drawn, and a cut at its end.
func chain(t *testing.T, formula string) Section {
	var dot strings.Builder
	for i := range 80 {
		fmt.Fprintf(&dot, "s%d -> s%d [cost=inf];", i, i+1)
	}
	return sectionOf(t, "digraph { initial=s0;"+dot.String()+"s80 -> x; s80 -> s80 [cost=inf] }", formula)
}

// fan is a model in which many states with long names each have two labelled edges to a bad one.
func fan(count int) string {
	var dot strings.Builder
	for i := range count {
		name := fmt.Sprintf("client_%s%d", strings.Repeat("ConnectionClosed_", i%4), i)
		fmt.Fprintf(&dot, "hub -> %s [cost=inf]; %[1]s -> hub [cost=inf];", name)
		fmt.Fprintf(&dot, "%s -> crash [label=Subscribe, cost=%d.25]; %[1]s -> crash [label=Publish];", name, i%7)
	}
	return "digraph { initial=hub; crash [atoms=bad];" + dot.String() + "}"
}

// town has links with costs between places, most of which are crowded into a corner of the map if it is placed.
func town(t *testing.T, seed uint64, placed bool) Section {
	random := rand.New(rand.NewPCG(seed, 0))
	name := func(i int) string { return fmt.Sprintf("%s%d", strings.Repeat("Upper_", i%5), i) }
	var dot strings.Builder
	const count = 55
	for i := range count {
		if placed {
			spread := 1 + 20*float64(i%5/4)
			fmt.Fprintf(&dot, `"%s" [x=%f, y=%f];`, name(i), spread*random.Float64(), spread*random.Float64())
		}
		for _, j := range []int{(i + 1) % count, random.IntN(count)} {
			fmt.Fprintf(&dot, `"%s" -- "%s" [cost=%.2f];`, name(i), name(j), 1+200*random.Float64())
		}
	}
	return sectionOf(t, `graph { initial="0";`+dot.String()+"}", `<demon 900> now AG !(@"20" | @"35" | @"45")`)
}

// assorted has a section for each kind of layout.
func assorted(t *testing.T) []Section {
	return []Section{
		gridMap(t),
		chain(t, "<demon 1> G !@x"),
		chain(t, "AG !@x"),
		sectionOf(t, fan(58), "<demon 8> G !bad"),
		sectionOf(t, fan(58), "<demon 1> G !bad"),
		town(t, 1, true),
		town(t, 2, true),
		town(t, 3, false),
		sample(t),
		withPlans(t),
		sectionOf(t, "digraph { initial=a; a -> a }", "true"),
	}
}

func (b *browser) checkScreens(sections []Section) {
	for _, w := range []window{desktop, phone, turned} {
		b.open(w, sections...)
		faults := b.eval("faultsOnScreen()")
		if faults != "" {
			b.t.Errorf("in a window of %v:\n%s", w, faults)
		}
	}
}

// checkPrint prints a report on A4 from a phone, and looks in the PDF for every row of the plans and all the story.
func (b *browser) checkPrint(sections []Section) {
	t := b.t
	b.open(phone, sections...)
	encoded := b.call("Page.printToPDF", object{"paperWidth": 8.27, "paperHeight": 11.69})["data"].(string)
	b.resize(withinA4)
	b.call("Emulation.setEmulatedMedia", object{"media": "print"})
	faults := b.eval("faultsOnPaper()")
	if faults != "" {
		t.Errorf("on paper:\n%s", faults)
	}
	b.call("Emulation.setEmulatedMedia", object{"media": ""})

	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("pdftotext is not on the PATH")
	}
	pdf, err := base64.StdEncoding.DecodeString(encoded)
	must(t, err)
	cmd := exec.Command("pdftotext", "-raw", "-", "-")
	cmd.Stdin = bytes.NewReader(pdf)
	text, err := cmd.Output()
	must(t, err)
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	rest := squeezed(string(text))
	for _, s := range sections {
		for _, line := range linesOf(s) {
			_, after, found := strings.Cut(rest, squeezed(line))
			if !found {
				t.Fatalf("the print of %s lacks %q", s.Formula, line)
			}
			rest = after
		}
	}
}

// linesOf returns what a print of a section must say, in order.
func linesOf(s Section) (lines []string) {
	for _, table := range s.Tables {
		for _, r := range table.Rows {
			lines = append(lines, r.Plan+r.Value+r.When+r.Change+r.Cost+r.Total+r.Protects+r.Reason+r.IfRefused)
		}
		for _, total := range table.Totals {
			lines = append(lines, total.Text+total.Cost)
		}
	}
	for _, f := range s.Frames {
		lines = append(lines, f.Text)
	}
	return append(lines, s.Rules...)
}

func TestEveryNameCanBeReadAndTheTravellerSeen(t *testing.T) { newBrowser(t).checkScreens(assorted(t)) }

func TestJammedBoxesComeApart(t *testing.T) {
	b := newBrowser(t)
	b.open(desktop, sample(t))
	for seed := range 10 {
		b.expect(fmt.Sprintf("overlapsAfterJam(%d) === 0", seed+1))
	}
}

// That the tables have every row of --plan is checked by sectionOn.
func TestAPrintHasEverything(t *testing.T) {
	newBrowser(t).checkPrint(append(assorted(t), sectionOf(t, fan(150), "<demon 9999> now AG !bad")))
}

func TestRealNetworks(t *testing.T) {
	var sections []Section
	add := func(file string, o modelio.Options, atom string, formulas ...string) {
		if atom != "" {
			rule, err := modelio.ParseAtomRule(atom)
			must(t, err)
			o.Atoms = append(o.Atoms, rule)
		}
		m, err := modelio.Load(reference.Path(t, "real", file), o)
		must(t, err)
		for _, formula := range formulas {
			sections = append(sections, sectionOn(t, m, formula))
		}
	}
	add("germany50.json", modelio.Options{Initial: "Kassel", Cost: "dist"}, "",
		"<demon 85.05> G !@Frankfurt", "<demon 85.06> G !@Frankfurt", "<demon ?> now AG !@Frankfurt")
	add("germany50.json", modelio.Options{Initial: "Hamburg", Loops: true}, "",
		"[demon 3] X EF @Muenchen", "[demon 4] X EF @Muenchen", "[demon 4] now EF @Muenchen")
	add("flights-airport.csv", modelio.Options{Initial: "JFK"}, "hawaii=id:^(HNL|OGG|KOA|LIH|ITO)$",
		"<demon 3> G !hawaii", "<demon 4> G !hawaii", "<demon ?> now AG !hawaii", "AG EF @JFK")
	add("flights-airport.csv", modelio.Options{Initial: "JFK", Cost: "count"}, "",
		"<demon 3978> G !@ASE", "<demon 3979> G !@ASE", "<demon ?> now AG !@ASE")
	add("mqtt.dot", modelio.Options{}, "crash=label:.*crash.*",
		"<demon 1> G !crash", "<demon 2> G !crash", "<demon ?> now AG !crash")
	add("Kdl.gml", modelio.Options{Initial: "408"}, "", `<demon 1> G !@"512"`, `AG !@"700"`)
	b := newBrowser(t)
	b.checkScreens(sections)
	b.checkPrint(sections)
}

func TestThePageStepsThroughThePlay(t *testing.T) {
	b := newBrowser(t)
	b.open(desktop, sample(t))
	const look = `[".screen .here title", ".screen .cut.edge", ".screen .step.edge", "[aria-current]"].map(selector =>
		all(document, selector).map(e => e.matches(".edge") ? "1" : e.textContent.slice(0, 9)).join()).join("|")`
	next := func() { b.click(`part(0, ".next")`) }
	for i, step := range []struct {
		act  func()
		want string
	}{
		{func() {}, "a|||The trave"},
		{next, "</script>||1|1. at a: "},
		{next, `a|1|1|2. at "</`},
		{next, "a|1||at a: the"},
		{next, "a|1||at a: the"},
		{func() { b.press("ArrowLeft") }, `a|1|1|2. at "</`},
		{func() { b.click(`part(0, ".back")`) }, "</script>||1|1. at a: "},
	} {
		step.act()
		seen := b.eval(look)
		if seen != step.want {
			t.Errorf("step %d shows %q, not %q", i, seen, step.want)
		}
	}
	b.expect(`document.images.length === 0 && part(0, "td.change").textContent.includes("<img src=x>")`)
	b.expect(`!isShown(document.getElementById("verdicts"))`)
}

func TestCostsAreAlignedAtThePoint(t *testing.T) {
	const model = "digraph { initial=a; a -> x [cost=10.25]; a -> b [cost=3]; b -> x [cost=9] }"
	b := newBrowser(t)
	b.open(desktop, sectionOf(t, model, "<demon 13.25> now AG !@x"))
	b.expect(`all(document, "td.cost").map(cell => cell.textContent + getComputedStyle(cell, "::after").content)
		.sort().join() === '10.25"",13.25"",3".25"'`)
}

func TestKeysStepTheFormulaThatHasTheFocus(t *testing.T) {
	b := newBrowser(t)
	b.open(desktop, gridMap(t), sample(t), chain(t, "AG !@x"))
	b.expect(`all(document, "#verdicts li").filter(line => box(line).bottom < 200).length === 3`)
	b.expect(`all(document, "#verdicts .verdict").map(word => word.textContent).join() === "true,true,false"`)

	b.eval("section(2).scrollIntoView()")
	b.press("ArrowRight")
	b.expect(`rounds() === "0,0,1"`)

	b.click(`all(document, "#verdicts a")[1]`)
	b.expect("Math.abs(box(section(1)).top) < 2")
	b.eval("section(2).scrollIntoView()")
	b.press("ArrowRight")
	b.expect(`rounds() === "0,1,1" && box(graph(1)).top >= 0`)

	b.click("graph(0)")
	b.press("ArrowRight")
	b.expect(`rounds() === "1,1,1"`)

	b.click(`part(1, ".back")`) // which can go no further now, and keeps the focus
	b.eval("section(2).scrollIntoView()")
	b.press("ArrowRight")
	b.expect(`rounds() === "1,1,1"`)
}

func TestThePageScrollsPastAPicture(t *testing.T) {
	const remember = `var before = {scrollY, scale: scale(graph(0)), left: box(named(0, "place0x0")).left}`
	const (
		scrolled = "scrollY > before.scrollY + 50 && scale(graph(0)) === before.scale"
		zoomed   = "scrollY === before.scrollY && scale(graph(0)) > 1.1 * before.scale"
	)
	b := newBrowser(t)
	var x, y float64
	aim := func() {
		x, y = b.middleOf("graph(0)")
		b.eval(remember)
	}
	wheel := func(delta, modifiers int) {
		event := object{"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": delta, "modifiers": modifiers}
		b.call("Input.dispatchMouseEvent", event)
	}
	const ctrl = 2

	b.open(desktop, gridMap(t), sample(t))
	aim()
	wheel(-100, ctrl)
	b.expect(zoomed)
	aim()
	b.mouse("mousePressed", x, y)
	b.mouse("mouseMoved", x+30, y)
	b.mouse("mouseReleased", x+30, y)
	b.expect(`Math.abs(box(named(0, "place0x0")).left - before.left - 30) < 1`)
	aim()
	wheel(100, 0)
	b.expect(scrolled)
	b.click(`part(0, ".zoom-in")`)
	b.expect("scale(graph(0)) > 1.3 * before.scale")
	b.click(`part(0, ".fit")`)
	b.expect(`all(graph(0), ".state").every(s => within(box(s), box(graph(0))))`)

	b.open(phone, gridMap(t), sample(t))
	aim()
	b.touch(stroke{x, y - 20, 0, -60}, stroke{x, y + 20, 0, 20})
	b.expect(zoomed + " && visualViewport.scale === 1")
	aim()
	b.touch(stroke{x, y, 0, -150})
	b.expect(scrolled)
}

func TestWhatThePageShows(t *testing.T) {
	b := newBrowser(t)
	b.open(desktop,
		gridMap(t),
		chain(t, "AG !@x"),
		sectionOf(t, fan(20), "<demon 999> now <demon 1> X AG !bad"),
		sectionOf(t, "digraph { initial=a; a -> b [cost=2]; b -> c; c -> a [absent=true] }", "AG !@c"))
	b.expect(`box(named(0, "place0x0")).top > box(named(0, "place0x6")).bottom`)
	b.expect(`box(named(0, "place0x0")).right < box(named(0, "place6x0")).left`)

	b.click(`all(section(1), ".frames li")[40]`)
	b.expect(`graph(1).querySelector(".here .place").textContent === "at s40"`)

	const rowsShown = `all(section(2), "td.change").filter(isShown).length`
	b.expect(rowsShown + " === 12")
	b.click(`part(2, "table .more")`)
	b.expect(rowsShown + " >= 39")
	const move = `all(section(2), ".frames li").find(line => line.querySelector(".more"))`
	b.expect(move + ".innerText.match(/→/g).length < 12")
	b.click(move + `.querySelector(".more")`)
	b.expect(move + ".innerText.match(/→/g).length >= 39")

	b.expect(`part(3, ".rules").innerText.includes("is false on the model as it is")`)
	b.expect(`/dotted[^]*number/.test(part(3, ".columns > .legend").innerText)`)
	b.expect(`!part(3, ".columns > .legend").innerText.includes("removed")`)
}
