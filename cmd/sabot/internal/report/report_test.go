package report

import (
	"context"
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

func samplePage(t *testing.T) string {
	const model = `digraph { initial=a; x [atoms=bad]; a -> "NAME" [cost=inf]; "NAME" -> a [cost=inf]; "NAME" -> x }`
	m, err := modelio.Read(strings.NewReader(strings.ReplaceAll(model, "NAME", hostile)), modelio.DOT, modelio.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := sabot.Check(t.Context(), m, "<demon 1> G !bad", sabot.Options{Certify: true, Jobs: 1})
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
	var page strings.Builder
	if err := Write(&page, hostile, []Section{NewSection(draw.New(m, e, draw.DefaultStates), e)}); err != nil {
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
  () => document.querySelector("section").dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowLeft"})),
  () => document.querySelector(".back").click()]) { act(); seen.push(look()); }
document.body.dataset.seen = seen.join(" ~ ").replaceAll(/[<>"]/g, "") + " ~ images: " + document.images.length;
`

func TestThePageStepsThroughThePlayInABrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on the PATH")
	}
	own := script
	script += driver
	defer func() { script = own }()
	path := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(path, []byte(samplePage(t)), 0o666); err != nil {
		t.Fatal(err)
	}
	profile, err := os.MkdirTemp("", "sabot-chromium") // the browser's helpers may still write to it afterwards
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(profile)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + profile, "--dump-dom", "file://" + path,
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
	want := "a|||The trave ~ /script||1|1. at a:  ~ a|1|1|2. at / ~ a|1||at a: the ~ a|1||at a: the ~ a|1|1|2. at / ~ /script||1|1. at a:  ~ images: 0"
	if seen != want {
		t.Errorf("the page showed\n%s\nand not\n%s", seen, want)
	}
}

func TestUsersTextIsNoMarkup(t *testing.T) {
	page := samplePage(t)
	if strings.Contains(page, "<img") || strings.Count(page, "</script>") != 2 || strings.Count(page, "function addSection") != 1 {
		t.Errorf("a name has become markup:\n%s", page)
	}
}
