package report

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sabot"
	"sabot/cmd/sabot/internal/draw"
	"sabot/cmd/sabot/internal/narrate"
	"sabot/logic/modelio"
)

const hostile = `</script><img src=x>{{script}}`

// sectionOf decides a formula on a model in DOT.
func sectionOf(t *testing.T, model, formula string) Section {
	m, err := modelio.Read(strings.NewReader(model), modelio.DOT, modelio.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := sabot.Check(t.Context(), m, formula, sabot.Options{Certify: true, Jobs: 1})
	if err != nil {
		t.Fatal(err)
	}
	s, err := result.Strategy()
	if err != nil {
		t.Fatal(err)
	}
	e, err := narrate.Explain(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	section := NewSection(draw.New(m, e, 0), e)
	section.Verdict, section.Formula = result.Verdict.String(), formula
	return section
}

func sample(t *testing.T) Section {
	const model = `digraph { initial=a; x [atoms=bad]; a -> "NAME" [cost=inf]; "NAME" -> a [cost=inf]; "NAME" -> x }`
	return sectionOf(t, strings.ReplaceAll(model, "NAME", hostile), "<demon 1> G !bad")
}

func pageOf(t *testing.T, sections ...Section) string {
	var page strings.Builder
	if err := Write(&page, hostile, sections); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// driver presses the page's buttons and keys, and writes down what each leaves on the screen.
const driver = `
const look = () => [".here title", ".edge.cut", ".edge.step", "[aria-current]"].map(selector =>
  [...document.querySelectorAll(selector)].map(e => selector.startsWith(".edge") ? "1" : e.textContent.slice(0, 9)).join()).join("|");
const seen = [look()], next = document.querySelector(".next");
for (const act of [() => next.click(), () => next.click(), () => next.click(), () => next.click(),
  () => dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowLeft"})),
  () => document.querySelector(".back").click()]) { act(); seen.push(look()); }
document.body.dataset.seen = seen.join(" ~ ").replaceAll(/[<>"]/g, "") + " ~ images: " + document.images.length;
`

// browse opens the page in a window of some size, runs a driver after its script, and returns what that has seen.
func browse(t *testing.T, size, driver string, sections ...Section) string {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on the PATH")
	}
	own := script
	script += driver
	defer func() { script = own }()
	path := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(path, []byte(pageOf(t, sections...)), 0o666); err != nil {
		t.Fatal(err)
	}
	profile, err := os.MkdirTemp("", "sabot-chromium") // the browser's helpers may still write to it afterwards
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(profile)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + profile, "--window-size=" + size, "--dump-dom", "file://" + path,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	dom, err := exec.CommandContext(ctx, chromium, args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	_, seen, _ := strings.Cut(string(dom), `data-seen="`)
	seen, _, _ = strings.Cut(seen, `"`)
	return seen
}

func TestThePageStepsThroughThePlayInABrowser(t *testing.T) {
	seen := browse(t, "1280,800", driver, sample(t))
	want := "a|||The trave ~ /script||1|1. at a:  ~ a|1|1|2. at / ~ a|1||at a: the ~ a|1||at a: the ~ a|1|1|2. at / ~ /script||1|1. at a:  ~ images: 0"
	if seen != want {
		t.Errorf("the page showed\n%s\nand not\n%s", seen, want)
	}
}

func TestUsersTextIsNoMarkup(t *testing.T) {
	page := pageOf(t, sample(t))
	if strings.Contains(page, "<img") || strings.Count(page, "</script>") != 2 || strings.Count(page, "function addSection") != 1 {
		t.Errorf("a name has become markup:\n%s", page)
	}
}

// inspector lists what is wrong with the page of TestThePageCanBeRead.
const inspector = `
const faults = [], expect = (right, fault) => right || faults.push(fault);
const [map, chain, hub, plain] = document.querySelectorAll("section");
const all = (section, selector) => [...section.querySelectorAll(selector)], box = element => element.getBoundingClientRect();
const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
const state = (section, name) => all(section, ".state").find(s => s.querySelector("title").textContent.split(" ")[0] === name);
const scale = section => section.querySelector(".graph").getScreenCTM().a;

expect(document.documentElement.scrollWidth <= innerWidth, "the page is wider than the window");
for (const section of [map, chain, hub, plain]) {
  expect(13 * scale(section) >= 11, "names are too small");
  const states = all(section, ".state rect").map(box);
  expect(!states.some((a, i) => states.slice(0, i).some(b => overlap(a, b))), "states overlap");
  for (const button of all(section, "button:not(.more)")) {
    button.scrollIntoView({block: "center"});
    const {left, top, width, height} = box(button);
    expect(document.elementFromPoint(left + width / 2, top + height / 2) === button, button.className + " is covered");
    expect(!overlap(box(section.querySelector(".graph")), box(section.querySelector(".story"))), "the rounds lie over the graph");
  }
}

const corner = name => box(state(map, name));
expect(corner("place0x0").top > corner("place0x6").bottom && corner("place0x0").right < corner("place6x0").left, "coordinates are ignored");
const graph = map.querySelector(".graph"), before = scale(map);
map.querySelector(".zoom-in").click();
expect(scale(map) > 1.3 * before, "the button does not zoom");
const zoomed = scale(map);
graph.dispatchEvent(new WheelEvent("wheel", {deltaY: -100, clientX: box(graph).left + box(graph).width / 2, clientY: box(graph).top}));
expect(scale(map) > zoomed, "the wheel does not zoom");
map.querySelector(".fit").click();
expect(all(map, ".state").every(s => overlap(box(s), box(graph))), "not all states fit");
const left = corner("place0x0").left;
graph.dispatchEvent(new PointerEvent("pointerdown", {clientX: 100, clientY: 100}));
dispatchEvent(new PointerEvent("pointermove", {clientX: 130, clientY: 100}));
dispatchEvent(new PointerEvent("pointerup"));
expect(Math.abs(corner("place0x0").left - left - 30) < 1, "dragging does not pan");

const cut = all(chain, ".edge.planned-cut");
expect(cut.length === 1 && cut[0].parentNode === chain.querySelector(".graph").lastChild, "the planned cut is not on top");
expect(cut.every(edge => overlap(box(edge), box(chain.querySelector(".graph")))), "the planned cut is out of sight");

const move = all(hub, ".frames li")[1];
expect(!move.textContent.includes("(cost 40)"), "a long move is not folded");
move.querySelector(".more").click();
expect(move.textContent.match(/→/g).length === 40, "a long move does not unfold");

expect(plain.querySelector(".plan").textContent.includes("is false on the model as it is"), "a false formula reads as all clear");
const legend = plain.querySelector(".legend").innerText;
expect(legend.includes("dotted") && legend.includes("number") && !legend.includes("removed"), "the legend does not fit the picture");

map.querySelector(".next").focus();
hub.scrollIntoView();
dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
expect([map, chain, hub].map(section => section.querySelector("input").value).join() === "0,0,1", "the keys step a formula that is out of sight");
document.body.dataset.seen = ["inspected", ...new Set(faults)].join("; ");
`

func TestThePageCanBeRead(t *testing.T) {
	var grid, chain, hub strings.Builder
	for i := range 49 {
		x, y := i/7, i%7
		fmt.Fprintf(&grid, "place%dx%d [Longitude=%d, Latitude=%d]; place%[1]dx%[2]d -> {place%[5]dx%[2]d place%[1]dx%[6]d};", x, y, x, 50+y, (x+1)%7, (y+1)%7)
	}
	for i := range 80 {
		fmt.Fprintf(&chain, "s%d -> s%d [cost=inf];", i, i+1)
	}
	for i := range 40 {
		fmt.Fprintf(&hub, "hub -> target%d; target%[1]d [atoms=bad];", i)
	}
	sections := []Section{
		sectionOf(t, "digraph { initial=place0x0;"+grid.String()+"}", "<demon 1> G !@place3x3"),
		sectionOf(t, "digraph { initial=s0;"+chain.String()+"s80 -> x; s80 -> s80 [cost=inf] }", "<demon 1> G !@x"),
		sectionOf(t, "digraph { initial=hub; hub -> hub [cost=inf];"+hub.String()+"}", "<demon 40> X !bad"),
		sectionOf(t, "digraph { initial=a; a -> b [cost=2]; b -> c; c -> a [absent=true] }", "AG !@c"),
	}
	for _, size := range []string{"1280,800", "390,720", "844,390"} {
		if seen := browse(t, size, inspector, sections...); seen != "inspected" {
			t.Errorf("at %s: %s", size, seen)
		}
	}
}
