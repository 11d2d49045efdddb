// The page. Users' text enters it through textContent only.

const nameWidth = 24; // letters on a line of a state's name
const foldedLength = 200; // letters of a line of text, until it is unfolded

function svg(parent, tag, attributes, text) {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text) element.textContent = text;
  return element;
}

function classes(named) {
  return Object.keys(named).filter(name => named[name]).join(" ");
}

function shorten(text, length) {
  const letters = [...text];
  return letters.length > length ? letters.slice(0, length).join("") + "…" : text;
}

// wrap breaks a name into lines, after a space or a sign where it can.
function wrap(name) {
  return name.match(new RegExp(`.{1,${nameWidth + 4}}$|.{${nameWidth / 3},${nameWidth - 1}}[ ,(@:/_]|.{${nameWidth}}`, "gu")) ?? [""];
}

// addLine appends a line of text. A long one is folded, with a button that unfolds it.
function addLine(parent, tag, text) {
  const line = parent.appendChild(document.createElement(tag)), words = line.appendChild(document.createElement("span"));
  const folded = shorten(text, foldedLength);
  words.textContent = folded;
  if (folded !== text) {
    const button = Object.assign(line.appendChild(document.createElement("button")), {className: "more", textContent: "show all"});
    button.onclick = event => {
      event.stopPropagation();
      [words.textContent, button.textContent] = words.textContent === text ? [folded, "show all"] : [text, "show less"];
    };
  }
  return line;
}

// drawState also gives the state its width and height.
function drawState(layer, s) {
  const group = svg(layer, "g", {class: classes({state: true, [s.verdict]: true, faded: s.faded, planned: s.planned, "with-atoms": s.atoms, "with-gate": s.gate})});
  const atoms = s.atoms ? `{${s.atoms.join(", ")}}` : "";
  const remark = [s.gate && `[${s.gate}]`, shorten(atoms, nameWidth), s.hidden && "+" + s.hidden].filter(Boolean).join(" ");
  svg(group, "title", {}, `${s.name} ${atoms}`.trim());
  const box = svg(group, "rect", {rx: 6});
  const lines = wrap(s.name).map(line => svg(group, "text", {}, line));
  if (remark.startsWith("+")) svg(lines.at(-1), "tspan", {class: "small", dx: 4}, remark);
  else if (remark) lines.push(svg(group, "text", {class: "small"}, remark));
  lines.forEach((line, i) => line.setAttribute("y", 14 * (i - (lines.length - 1) / 2)));
  s.width = 12 + Math.max(16, ...lines.map(line => line.getComputedTextLength()));
  s.height = 8 + 14 * lines.length;
  for (const [name, value] of Object.entries({x: -s.width / 2, y: -s.height / 2, width: s.width, height: s.height})) box.setAttribute(name, value);
  return group;
}

function drawEdge(layer, e, states, taken) {
  const s = states[e.from], t = states[e.to];
  const group = svg(layer, "g", {class: classes({
    edge: true, faded: e.faded, skips: e.skips, "planned-cut": e.plannedCut, "planned-add": e.plannedAdd, "ever-absent": e.absent && !e.plannedAdd,
  })});
  svg(group, "title", {}, e.title);
  const top = s.y - s.height / 2;
  const {start, control, end, middle} = s === t ?
    {control: [s.x + 22, top - 34], end: [s.x + 8, top - 1], middle: [s.x, top - 32]} : route(s, t, states, taken);
  svg(group, "path", {class: "line", d: s === t ? `M${s.x - 8},${top} C${s.x - 22},${top - 34} ${control} ${end}` : `M${start} Q${control} ${end}`});
  if (!e.link) {
    const degrees = Math.atan2(end[1] - control[1], end[0] - control[0]) * 180 / Math.PI;
    svg(group, "path", {class: "tip", d: e.faded ? "M1,0 l-7,-2.5 v5 z" : "M1,0 l-10,-4 v8 z", transform: `translate(${end}) rotate(${degrees})`});
  }
  const text = edgeText(e);
  if (text) svg(group, "text", {class: classes({small: true, cost: e.cost}), x: middle[0], y: middle[1]}, text);
  return group;
}

// drawGraph puts the faded edges at the bottom, and the edges that change on top of everything.
function drawGraph(picture, {states, edges, placed}, changing) {
  const [fadedLayer, edgeLayer, stateLayer, changeLayer] = [1, 2, 3, 4].map(() => svg(picture, "g", {}));
  const boxes = states.map(s => drawState(stateLayer, s));
  layOut(states, edges, changing.map(i => edges[i]), placed, {width: picture.clientWidth, height: picture.clientHeight});
  states.forEach((s, i) => boxes[i].setAttribute("transform", `translate(${s.x},${s.y})`));
  const taken = Map.groupBy(edges, e => [e.from, e.to].sort().join());
  for (const pair of taken.keys()) taken.set(pair, []);
  const arrows = edges.map((e, i) =>
    drawEdge(changing.includes(i) ? changeLayer : e.faded ? fadedLayer : edgeLayer, e, states, taken.get([e.from, e.to].sort().join())));
  return {boxes, arrows};
}

// addSection returns the section, and a function that steps it by so many frames.
function addSection(data) {
  const section = document.body.appendChild(document.getElementById("section").content.firstElementChild.cloneNode(true));
  const part = selector => section.querySelector(selector);
  data = {details: [], plan: [], notes: [], edges: [], frames: [], ...data};
  const {states, edges} = data, story = data.frames.length > 0, frames = story ? data.frames : [{text: "", at: -1, step: -1}];
  part(".verdict").textContent = data.verdict;
  part(".verdict").classList.toggle("true", data.verdict === "true");
  part(".verdict").classList.toggle("false", data.verdict === "false");
  part("code").textContent = data.formula;
  part(".notes").textContent = data.notes.join("; ");
  for (const text of data.details) addLine(part(".details"), "div", text);
  for (const text of data.plan) addLine(part(".plan"), "div", text);
  part(".plan-title").hidden = data.plan.length === 0;
  part(".story").hidden = !story;
  part(".columns").classList.toggle("with-story", story);

  const ever = name => [...new Set(frames.flatMap(frame => frame[name] ?? []))];
  const changing = [...edges.keys()].filter(i => edges[i].plannedCut || edges[i].plannedAdd).concat(ever("cut"), ever("added"));
  const {boxes, arrows} = drawGraph(part(".graph"), data, changing);
  for (const [name, mark, elements] of [["cut", "cut", arrows], ["added", "added", arrows], ["step", "taken", arrows], ["removed", "removed", boxes]]) {
    for (const i of ever(name)) elements[i]?.classList.add("ever-" + mark);
  }
  for (const key of section.querySelectorAll("[data-if]")) key.hidden = !part(key.dataset.if);
  part("[data-if-story]").hidden = !story;

  const view = new View(part(".graph")), ends = indices => indices.flatMap(i => [states[edges[i].from], states[edges[i].to]]);
  view.open([...ends(changing), ...states.filter(s => s.planned), states[0]]);
  part(".zoom-in").onclick = () => view.zoom(1.4);
  part(".zoom-out").onclick = () => view.zoom(1 / 1.4);
  part(".fit").onclick = () => view.fit();

  const list = part(".frames"), slider = part("input");
  function show(index, follow = true) {
    slider.value = index;
    index = slider.valueAsNumber;
    const {at, step, cut = [], added = [], fresh = [], removed = []} = frames[index];
    boxes.forEach((box, i) => {
      box.classList.toggle("here", i === at);
      box.classList.toggle("removed", removed.includes(i));
    });
    arrows.forEach((arrow, i) => {
      const marks = {cut: cut.includes(i), added: added.includes(i), fresh: fresh.includes(i), step: i === step};
      marks.absent = Boolean(edges[i].absent) && !marks.cut && !marks.added;
      for (const [name, on] of Object.entries(marks)) arrow.classList.toggle(name, on);
    });
    part(".graph").classList.toggle("moving", fresh.length > 0);
    for (const i of fresh) arrows[i].parentNode.appendChild(arrows[i]);
    if (follow) view.reveal([...ends(fresh), states[at]].filter(Boolean));
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    list.children[index].setAttribute("aria-current", "step");
    list.scrollTop = list.children[index].offsetTop - list.clientHeight / 3;
    part(".back").disabled = index === 0;
    part(".next").disabled = index === frames.length - 1;
  }
  frames.forEach((frame, index) => addLine(list, "li", frame.text).onclick = () => show(index));
  const stepBy = count => show(slider.valueAsNumber + count);
  slider.max = frames.length - 1;
  slider.oninput = () => stepBy(0);
  part(".back").onclick = () => stepBy(-1);
  part(".next").onclick = () => stepBy(1);
  show(0, false);
  return {section, stepBy};
}

const report = JSON.parse(document.getElementById("data").textContent);
document.title = document.querySelector("h1").textContent = report.title;
const sections = report.sections.map(addSection);

// The arrow keys step the formula that fills most of the window, whatever has the focus.
addEventListener("keydown", event => {
  const count = {ArrowLeft: -1, ArrowRight: 1}[event.key];
  if (!count || event.altKey || event.ctrlKey || event.metaKey) return;
  const inSight = ({section}) => {
    const {top, bottom} = section.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  };
  event.preventDefault();
  sections.reduce((best, other) => inSight(other) > inSight(best) ? other : best).stepBy(count);
});
