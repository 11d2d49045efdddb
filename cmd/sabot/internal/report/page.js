"use strict";

// Users' text enters the page through textContent only.

const edgeLength = 120;
const maxName = 18;

function svg(parent, tag, attributes, text) {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text) element.textContent = text;
  return element;
}

function shorten(text) {
  const letters = [...text];
  return letters.length > maxName ? letters.slice(0, maxName).join("") + "…" : text;
}

// distances returns the length of a shortest undirected path between any two states.
function distances(count, edges) {
  const d = Array.from({length: count}, (_, i) => Array.from({length: count}, (_, j) => i === j ? 0 : Infinity));
  for (const {from, to} of edges) if (from !== to) d[from][to] = d[to][from] = 1;
  for (const via of d.keys()) for (const row of d) for (const j of d.keys()) row[j] = Math.min(row[j], row[via] + d[via][j]);
  const apart = 1 + Math.max(...d.flat().filter(Number.isFinite));
  return d.map(row => row.map(length => Math.min(length, apart)));
}

// layOut places the states by stress majorisation, with the first on the left, and then moves overlapping boxes apart.
function layOut(states, edges) {
  const d = distances(states.length, edges);
  const farthest = row => row.indexOf(Math.max(...row));
  const left = farthest(d[farthest(d[0])]), right = farthest(d[left]);
  const top = farthest(d[left].map((length, i) => Math.min(length, d[right][i])));
  const unit = edgeLength * Math.max(1, Math.sqrt(states.length / 3) / Math.max(1, d[left][right]));
  states.forEach((s, i) => {
    s.x = unit * (d[left][i] - d[right][i]) / 2 + 10 * Math.cos(i * 2.4);
    s.y = unit * d[top][i] + 10 * Math.sin(i * 2.4);
  });
  for (let sweep = 0; sweep < 200 && states.length > 1; sweep++) {
    states.forEach((s, i) => {
      let x = 0, y = 0, total = 0;
      states.forEach((t, j) => {
        if (i === j) return;
        const weight = d[i][j] ** -2, stretch = unit * d[i][j] / (Math.hypot(s.x - t.x, s.y - t.y) || 1);
        x += weight * (t.x + stretch * (s.x - t.x));
        y += weight * (t.y + stretch * (s.y - t.y));
        total += weight;
      });
      [s.x, s.y] = [x / total, y / total];
    });
  }
  const angle = Math.atan2(states[right].y - states[left].y, states[right].x - states[left].x);
  const flip = d[0][left] > d[0][right] ? -1 : 1, cos = Math.cos(angle), sin = Math.sin(angle);
  for (const s of states) [s.x, s.y] = [1.25 * flip * (s.x * cos + s.y * sin), 0.9 * (s.y * cos - s.x * sin)];
  for (let sweep = 0; sweep < 100; sweep++) {
    states.forEach((s, i) => states.slice(0, i).forEach(t => {
      const wide = (s.width + t.width) / 2 + 30 - Math.abs(s.x - t.x), high = (s.height + t.height) / 2 + 24 - Math.abs(s.y - t.y);
      if (wide <= 0 || high <= 0) return;
      const axis = wide < high ? "x" : "y", push = Math.min(wide, high) / 2 * (s[axis] < t[axis] ? -1 : 1);
      s[axis] += push;
      t[axis] -= push;
    }));
  }
}

// border returns where the line from a state's centre to a point leaves its box.
function border(s, x, y) {
  const scale = Math.min((s.width / 2 + 2) / Math.abs(x - s.x), (s.height / 2 + 2) / Math.abs(y - s.y), 1);
  return [s.x + (x - s.x) * scale, s.y + (y - s.y) * scale];
}

function drawEdge(layer, s, t, cost) {
  const group = svg(layer, "g", {});
  let path, control, end, middle;
  if (s === t) {
    const y = s.y - s.height / 2;
    [control, end, middle] = [[s.x + 22, y - 34], [s.x + 8, y - 1], [s.x, y - 32]];
    path = `M${s.x - 8},${y} C${s.x - 22},${y - 34} ${control} ${end}`;
  } else {
    const bend = 0.1; // so that an edge and its reverse lie apart
    control = [(s.x + t.x) / 2 + bend * (t.y - s.y), (s.y + t.y) / 2 - bend * (t.x - s.x)];
    const start = border(s, ...control);
    end = border(t, ...control);
    middle = control.map((c, axis) => (start[axis] + end[axis]) / 4 + c / 2);
    path = `M${start} Q${control} ${end}`;
  }
  const degrees = Math.atan2(end[1] - control[1], end[0] - control[0]) * 180 / Math.PI;
  svg(group, "path", {class: "line", d: path});
  svg(group, "path", {class: "tip", d: "M1,0 l-11,-4.5 v9 z", transform: `translate(${end}) rotate(${degrees})`});
  if (cost) svg(group, "text", {class: "small", x: middle[0], y: middle[1]}, cost === "inf" ? "∞" : cost);
  return group;
}

function drawGraph(picture, {states, edges = []}) {
  const edgeLayer = svg(picture, "g", {});
  const boxes = states.map(s => {
    const group = svg(picture, "g", {class: "state " + s.verdict});
    const atoms = s.atoms ? `{${s.atoms.join(", ")}}` : "";
    const second = (shorten(atoms) + (s.hidden ? " +" + s.hidden : "")).trim();
    svg(group, "title", {}, `${s.name} ${atoms}`.trim());
    const box = svg(group, "rect", {rx: 8});
    const lines = [svg(group, "text", {y: second ? -6 : 0}, shorten(s.name)), svg(group, "text", {class: "small", y: 9}, second)];
    s.width = 18 + Math.max(16, ...lines.map(line => line.getComputedTextLength()));
    s.height = second ? 38 : 28;
    for (const [name, value] of Object.entries({x: -s.width / 2, y: -s.height / 2, width: s.width, height: s.height})) box.setAttribute(name, value);
    return group;
  });
  layOut(states, edges);
  states.forEach((s, i) => boxes[i].setAttribute("transform", `translate(${s.x},${s.y})`));
  const arrows = edges.map(e => drawEdge(edgeLayer, states[e.from], states[e.to], e.cost));
  const {x, y, width, height} = picture.getBBox(), side = Math.max(12, (680 - width) / 2);
  picture.setAttribute("viewBox", [x - side, y - 16, width + 2 * side, height + 32].join(" "));
  return {boxes, arrows};
}

function addSection(data) {
  const section = document.body.appendChild(document.getElementById("section").content.firstElementChild.cloneNode(true));
  const part = selector => section.querySelector(selector);
  part(".verdict").textContent = data.verdict;
  part(".verdict").classList.toggle("true", data.verdict === "true");
  part(".verdict").classList.toggle("false", data.verdict === "false");
  part("code").textContent = data.formula;
  part(".details").textContent = (data.details ?? []).join("\n");
  part(".notes").textContent = (data.notes ?? []).join("; ");
  part(".plan").textContent = (data.plan ?? ["No edge has to change."]).join("\n");
  part(".story").hidden = !data.frames;

  const {boxes, arrows} = drawGraph(part("svg"), data);
  const frames = data.frames ?? [{text: "", at: -1, step: -1}], list = part(".frames"), slider = part("input");
  function show(index) {
    slider.value = index;
    index = slider.valueAsNumber;
    const {at, step, changed = [], fresh = []} = frames[index];
    boxes.forEach((box, i) => box.classList.toggle("here", i === at));
    arrows.forEach((arrow, i) => {
      const absent = Boolean(data.edges[i].absent) !== changed.includes(i), touched = changed.includes(i) || fresh.includes(i);
      const status = touched ? (absent ? "cut" : "added") : (absent ? "absent" : "");
      arrow.setAttribute("class", ["edge", status, fresh.includes(i) && "fresh", i === step && "step"].filter(Boolean).join(" "));
    });
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    list.children[index].setAttribute("aria-current", "step");
    list.scrollTop = list.children[index].offsetTop - list.clientHeight / 2;
    part(".back").disabled = index === 0;
    part(".next").disabled = index === frames.length - 1;
    if (document.activeElement.disabled) section.focus({preventScroll: true});
  }
  frames.forEach((frame, index) => {
    const item = list.appendChild(document.createElement("li"));
    item.textContent = frame.text;
    item.onclick = () => show(index);
  });
  slider.max = frames.length - 1;
  slider.oninput = () => show(slider.valueAsNumber);
  part(".back").onclick = () => show(slider.valueAsNumber - 1);
  part(".next").onclick = () => show(slider.valueAsNumber + 1);
  section.onkeydown = event => {
    const by = {ArrowLeft: -1, ArrowRight: 1}[event.key];
    if (by && event.target !== slider && !event.altKey) show(slider.valueAsNumber + by);
  };
  show(0);
}

const report = JSON.parse(document.getElementById("data").textContent);
document.title = document.querySelector("h1").textContent = report.title;
report.sections.forEach(addSection);
document.querySelector("section")?.focus({preventScroll: true});
