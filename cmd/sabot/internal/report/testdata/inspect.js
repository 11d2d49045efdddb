// What the tests ask of a page. They judge by what the browser has laid out, not by the page's own numbers.

var all = (parent, selector) => [...parent.querySelectorAll(selector)];
var section = i => all(document, "section")[i];
var part = (i, selector) => section(i).querySelector(selector);
var graph = i => part(i, ".screen .graph");
var box = element => element.getBoundingClientRect();
var isShown = element => element.getClientRects().length > 0;
var scale = picture => picture.getScreenCTM().a;
var rounds = () => all(document, "section input").map(slider => slider.value).join();
var named = (i, name) => all(graph(i), ".state").find(s => s.firstChild.textContent.split(" ")[0] === name);

var collide = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
var within = (inner, outer) => inner.left > outer.left - 1 && inner.right < outer.right + 1 &&
  inner.top > outer.top - 1 && inner.bottom < outer.bottom + 1;

var nextFrame = () => new Promise(resolve => requestAnimationFrame(resolve));

async function soon(condition) {
  for (let frame = 0; frame < 200 && !condition(); frame++) await nextFrame();
  return Boolean(condition());
}

async function middleInSight(element) {
  element.scrollIntoView({block: "center"});
  await nextFrame();
  await nextFrame();
  const {left, top, width, height} = element.getClientRects()[0];
  return [left + width / 2, top + height / 2];
}

// illegible lists what keeps the names and labels of a picture from being read at some least size in pixels.
function illegible(picture, leastSize) {
  const faults = [];
  if (13 * scale(picture) < leastSize) faults.push(`names have ${13 * scale(picture)} pixels`);
  const texts = all(picture, ".state rect, .label text").map(element => ({
    name: element.parentNode.firstChild.textContent,
    place: box(element),
  }));
  texts.forEach((a, i) => {
    for (const b of texts.slice(0, i)) {
      if (collide(a.place, b.place)) faults.push(`${a.name} overlaps ${b.name}`);
    }
  });
  for (const line of all(picture, ".state text").filter(line => line.textContent)) {
    if (!within(box(line), box(line.parentNode.querySelector("rect")))) faults.push(`${line.textContent} sticks out`);
  }
  const layers = all(picture, ".edge, .label, .state").map(element => element.matches(".edge"));
  if (layers.lastIndexOf(true) > layers.indexOf(false)) faults.push("an edge is drawn over a text");
  return faults;
}

// overlapsAfterJam lets the page separate 200 boxes that lie in a heap, and counts the pairs that still overlap.
function overlapsAfterJam(seed) {
  const random = () => (seed = seed * 48271 % 2147483647) / 2147483647;
  const heaped = () => ({x: 50 * random(), y: 50 * random(), width: 30 + 200 * random(), height: 22 + 50 * random()});
  const states = Array.from({length: 200}, heaped);
  separate(states, []);
  const places = states.map(s => new DOMRect(s.x - s.width / 2, s.y - s.height / 2, s.width, s.height));
  return places.flatMap((a, i) => places.slice(0, i).filter(b => collide(a, b))).length;
}

// faultsOnScreen steps through every formula.
function faultsOnScreen() {
  const faults = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push("the page is wider than the window");
  for (const i of all(document, "section").keys()) {
    faults.push(...illegible(graph(i), 11));
    for (const line of all(section(i), ".frames li")) {
      const here = all(graph(i), ".here rect");
      const isAsWanted = part(i, ".traveller").hidden
        ? here.length === 0 : here.length === 1 && within(box(here[0]), box(graph(i)));
      if (!isAsWanted) faults.push(`no traveller: ${line.textContent}`);
      part(i, ".next").click();
    }
    for (const button of all(section(i), "button:not(.more)")) {
      button.scrollIntoView({block: "center"});
      const {left, top, width, height} = box(button);
      const onTop = document.elementFromPoint(left + width / 2, top + height / 2);
      if (onTop !== button) faults.push(`${button.className} is covered`);
    }
    if (collide(box(graph(i)), box(part(i, ".story")))) faults.push("the rounds lie over the graph");
  }
  return faults.slice(0, 10).join("\n");
}

// faultsOnPaper is for a page that is laid out for print.
function faultsOnPaper() {
  const faults = all(document, "button, input").filter(isShown).map(control => `${control.outerHTML} is printed`);
  all(document, "section").forEach((own, i) => {
    const pictures = all(own, ".graph").filter(isShown);
    const whole = new Set(); // the states that can be read on some sheet
    for (const picture of pictures) {
      faults.push(...illegible(picture, 9.9));
      all(picture, ".state").forEach((s, j) => {
        if (s.querySelector("text") && within(box(s.querySelector("rect")), box(picture))) whole.add(j);
      });
    }
    if (whole.size !== all(graph(i), ".state").length) faults.push(`formula ${i} has only ${whole.size} states`);
    const key = all(own, ".key.true, .key.false").find(isShown);
    if (key && getComputedStyle(key).printColorAdjust !== "exact") faults.push("the legend loses its colours");
  });
  return faults.slice(0, 10).join("\n");
}
