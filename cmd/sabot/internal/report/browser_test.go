package report

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// A browser is a tab of a headless Chromium without a network. It is driven by the DevTools protocol over two pipes,
// so that keys, wheels and fingers are as real as a user's.
type browser struct {
	t        *testing.T
	commands *os.File
	pipe     *os.File // of the replies
	replies  *bufio.Reader
	session  string
	lastID   int
	loaded   bool
}

type object = map[string]any

func newBrowser(t *testing.T) *browser {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on the PATH")
	}
	profile, err := os.MkdirTemp("", "sabot-chromium") // the browser's helpers may still write to it afterwards
	must(t, err)
	cmd := exec.Command(chromium, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--disable-smooth-scrolling",
		"--remote-debugging-pipe", "--user-data-dir="+profile, "about:blank")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	itsInput, commands, err := os.Pipe()
	must(t, err)
	replies, itsOutput, err := os.Pipe()
	must(t, err)
	cmd.ExtraFiles = []*os.File{itsInput, itsOutput}
	must(t, cmd.Start())
	itsInput.Close()
	itsOutput.Close()
	t.Cleanup(func() {
		commands.Close() // which ends the browser
		timer := time.AfterFunc(10*time.Second, func() { cmd.Process.Kill() })
		cmd.Wait()
		timer.Stop()
		replies.Close()
		os.RemoveAll(profile)
	})

	b := &browser{t: t, commands: commands, pipe: replies, replies: bufio.NewReader(replies)}
	target := b.call("Target.createTarget", object{"url": "about:blank"})["targetId"]
	b.session = b.call("Target.attachToTarget", object{"targetId": target, "flatten": true})["sessionId"].(string)
	b.call("Page.enable", nil)
	b.call("Runtime.enable", nil)
	b.call("Page.addScriptToEvaluateOnNewDocument", object{"source": withoutNovelties})
	return b
}

// withoutNovelties takes from the browser some of what JavaScript has gained since 2020.
const withoutNovelties = `
const remove = (owner, names) => names.split(" ").forEach(name => delete owner[name]);
remove(Map, "groupBy");
remove(Object, "groupBy hasOwn");
remove(Array.prototype, "at findLast findLastIndex toReversed toSorted toSpliced with");
remove(String.prototype, "at replaceAll");
remove(Set.prototype, "union intersection difference");
remove(Iterator.prototype, "map filter flatMap forEach some every find reduce toArray");
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type message struct {
	ID     int
	Method string
	Result object
	Params json.RawMessage
	Error  json.RawMessage
}

// receive reads a reply or an event. An exception in the page fails the test.
func (b *browser) receive() (m message) {
	b.t.Helper()
	must(b.t, b.pipe.SetReadDeadline(time.Now().Add(3*time.Minute)))
	text, err := b.replies.ReadBytes(0)
	must(b.t, err)
	must(b.t, json.Unmarshal(text[:len(text)-1], &m))
	if m.Error != nil || m.Method == "Runtime.exceptionThrown" {
		b.t.Fatalf("%s%s", m.Error, m.Params)
	}
	b.loaded = b.loaded || m.Method == "Page.loadEventFired"
	return m
}

func (b *browser) call(method string, params object) object {
	b.t.Helper()
	b.lastID++
	text, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Method  string `json:"method"`
		Params  object `json:"params,omitempty"`
		Session string `json:"sessionId,omitempty"`
	}{b.lastID, method, params, b.session})
	must(b.t, err)
	_, err = b.commands.Write(append(text, 0))
	must(b.t, err)
	for {
		m := b.receive()
		if m.ID == b.lastID {
			return m.Result
		}
	}
}

// A window is a size in pixels.
type window struct {
	width, height int
	touch         bool
}

var (
	desktop  = window{1280, 800, false}
	phone    = window{390, 720, true}
	turned   = window{844, 390, true}
	withinA4 = window{688, 1016, false}
)

func (b *browser) resize(w window) {
	metrics := object{"width": w.width, "height": w.height, "deviceScaleFactor": 1, "mobile": w.touch}
	b.call("Emulation.setDeviceMetricsOverride", metrics)
	b.call("Emulation.setTouchEmulationEnabled", object{"enabled": w.touch})
}

// open shows a report, and gives its page the functions of testdata/inspect.js.
func (b *browser) open(w window, sections ...Section) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "page.html")
	must(b.t, os.WriteFile(path, []byte(pageOf(b.t, sections...)), 0o666))
	b.resize(w)
	b.loaded = false
	b.call("Page.navigate", object{"url": "file://" + path})
	for !b.loaded {
		b.receive()
	}
	inspect, err := os.ReadFile("testdata/inspect.js")
	must(b.t, err)
	b.eval(string(inspect))
}

// eval returns the value of a script, or what it promises.
func (b *browser) eval(script string) any {
	b.t.Helper()
	reply := b.call("Runtime.evaluate", object{"expression": script, "returnByValue": true, "awaitPromise": true})
	result := reply["result"].(object)
	if reply["exceptionDetails"] != nil {
		b.t.Fatalf("%.200s: %v", script, result["description"])
	}
	return result["value"]
}

// expect waits a while for a condition on the page, as scrolling takes its time.
func (b *browser) expect(condition string) {
	b.t.Helper()
	if b.eval("soon(() => "+condition+")") != true {
		b.t.Errorf("it is not so that %s", condition)
	}
}

// middleOf scrolls an element into sight, and returns its middle.
func (b *browser) middleOf(element string) (x, y float64) {
	b.t.Helper()
	point := b.eval("middleInSight(" + element + ")").([]any)
	return point[0].(float64), point[1].(float64)
}

func (b *browser) mouse(event string, x, y float64) {
	b.call("Input.dispatchMouseEvent", object{"type": event, "x": x, "y": y, "button": "left", "clickCount": 1})
}

func (b *browser) click(element string) {
	b.t.Helper()
	x, y := b.middleOf(element)
	b.mouse("mousePressed", x, y)
	b.mouse("mouseReleased", x, y)
}

func (b *browser) press(key string) {
	b.call("Input.dispatchKeyEvent", object{"type": "keyDown", "key": key})
	b.call("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key})
}

// A stroke is where a finger starts, and how far it moves.
type stroke struct{ x, y, dx, dy float64 }

func (b *browser) touch(fingers ...stroke) {
	const steps = 8
	event := "touchStart"
	for step := range steps + 1 {
		part := float64(step) / steps
		var points []object
		for id, f := range fingers {
			points = append(points, object{"id": id, "x": f.x + part*f.dx, "y": f.y + part*f.dy})
		}
		b.call("Input.dispatchTouchEvent", object{"type": event, "touchPoints": points})
		event = "touchMove"
	}
	b.call("Input.dispatchTouchEvent", object{"type": "touchEnd", "touchPoints": []object{}})
}
