// The graph in SVG.

const nameWidth = 24; // letters on a line of a state's name
const lineHeight = 14;
const nameSize = 13; // pixels, as in the style sheet
const smallSize = 11;

// namePart is a line of a state's name: the rest if that is not much too long, or else up to a space or a sign.
const namePart = new RegExp(
  `.{1,${nameWidth + 4}}$|.{${nameWidth / 3},${nameWidth - 1}}[ ,(@:/_]|.{${nameWidth}}`, "gu");

const ruler = document.createElement("canvas").getContext("2d");

// widthOf measures a text without the page, which may be hidden or slow to lay out.
function widthOf(text, size) {
  ruler.font = `${size}px system-ui, sans-serif`;
  return ruler.measureText(text).width;
}

// measured returns a copy of a section's graph, whose states and edges have their texts and sizes.
function measured({states, edges, placed, frames}) {
  const changed = new Set(frames.flatMap(({cut = [], added = []}) => [...cut, ...added]));
  const visits = groupBy(frames.filter(frame => frame.place), frame => frame.at);
  const measuredEdge = (e, i) => {
    const text = [shorten(e.label ?? "", 2 * nameWidth), e.cost].filter(Boolean).join(" · ");
    const changes = Boolean(e.plannedCut || e.plannedAdd || changed.has(i));
    return {...e, text, textWidth: widthOf(text, smallSize), changes};
  };
  return {
    states: states.map((s, i) => measuredState(s, (visits.get(i) ?? []).map(placeText))),
    edges: edges.map(measuredEdge),
    placed,
  };
}

// placeText is what a box that stands for several states says while the traveller is at one of them.
function placeText(frame) {
  return `at ${shorten(frame.place, nameWidth + 4)}`;
}

// measuredState gives a state its lines, each with a name and a remark in smaller type. Its box has room for any of
// some more texts on a last line.
function measuredState(s, placeTexts) {
  const lines = (s.name.match(namePart) ?? [""]).map(name => ({name, remark: ""}));
  const atoms = s.atoms ? `{${s.atoms.join(", ")}}` : "";
  const remarks = [s.gate && `[${s.gate}]`, shorten(atoms, nameWidth), s.hidden && `+${s.hidden}`];
  if (s.gate || atoms || placeTexts.length > 0) lines.push({name: ""});
  const last = lines[lines.length - 1];
  const remark = remarks.filter(Boolean).join(" ");
  last.remark = last.name && remark ? ` ${remark}` : remark;
  const widths = lines.map(line => widthOf(line.name, nameSize) + widthOf(line.remark, smallSize));
  return {
    ...s,
    title: `${s.name} ${atoms}`.trim(),
    lines,
    width: 12 + Math.max(16, ...widths, ...placeTexts.map(text => widthOf(text, nameSize))),
    height: 8 + lineHeight * lines.length,
  };
}

// layOut gives a graph's states, edges and labels their places by one of its layouts. It returns a box around them.
function layOut({states, edges}, layout) {
  routeEdges(states, edges, layout());
  placeLabels(states, edges);
  return boxAround([...states, ...edges.map(e => e.curve.bounds), ...edges.flatMap(e => e.labelBox ?? [])], 6);
}

// A Drawing is the elements of a graph that has been laid out. From the bottom, it has the faded edges, the plain ones,
// those that change, the labels and the states, so that no line crosses a text.
class Drawing {
  constructor(picture, graph) {
    const [faded, plain, changing, labels, states] = Array.from({length: 5}, () => addSVG(picture, "g", {}));
    this.picture = picture;
    this.graph = graph;
    this.boxes = graph.states.map(s => drawState(states, s));
    this.labels = graph.edges.map(e => e.labelBox && drawLabel(labels, e));
    this.arrows = graph.edges.map(e => {
      if (e.changes) return drawEdge(changing, e);
      return drawEdge(e.faded ? faded : plain, e);
    });
  }

  // mark gives the states and edges the classes of a frame. It has a list of steps.
  mark(frame) {
    const {at, steps = [], cut = [], added = [], fresh = [], removed = []} = frame;
    this.boxes.forEach((box, i) => {
      box.classList.toggle("here", i === at);
      box.classList.toggle("removed", removed.includes(i));
      const place = box.querySelector(".place");
      if (place) place.textContent = i === at && frame.place ? placeText(frame) : "";
    });
    this.arrows.forEach((arrow, i) => {
      const changed = cut.includes(i) || added.includes(i);
      arrow.classList.toggle("cut", cut.includes(i));
      arrow.classList.toggle("added", added.includes(i));
      arrow.classList.toggle("fresh", fresh.includes(i));
      arrow.classList.toggle("step", steps.includes(i));
      arrow.classList.toggle("absent", Boolean(this.graph.edges[i].absent) && !changed);
    });
    this.picture.classList.toggle("moving", fresh.length > 0);
    for (const i of fresh) this.arrows[i].parentNode.appendChild(this.arrows[i]); // on top of its layer
  }
}

function drawState(layer, s) {
  const group = addSVG(layer, "g", {transform: `translate(${s.x},${s.y})`, class: classes({
    "state": true,
    [s.verdict]: true,
    "faded": s.faded,
    "planned": s.planned,
    "stand-in": s.standIn,
    "with-atoms": s.atoms,
    "with-gate": s.gate,
  })});
  addSVG(group, "title", {}, s.title);
  addSVG(group, "rect", {x: -s.width / 2, y: -s.height / 2, width: s.width, height: s.height, rx: 6});
  s.lines.forEach(({name, remark}, i) => {
    const y = lineHeight * (i - (s.lines.length - 1) / 2);
    const line = addSVG(group, "text", {y, class: classes({place: s.standIn && !name})}, name);
    if (remark) addSVG(line, "tspan", {class: "small"}, remark);
  });
  return group;
}

function drawEdge(layer, e) {
  const {path, end, heading} = e.curve;
  const group = addSVG(layer, "g", {class: classes({
    "edge": true,
    "faded": e.faded,
    "skips": e.skips,
    "planned-cut": e.plannedCut,
    "planned-add": e.plannedAdd,
    "ever-absent": e.absent && !e.plannedAdd,
    "unlabelled": e.text && !e.labelBox,
  })});
  addSVG(group, "title", {}, e.title);
  addSVG(group, "path", {class: "line", d: path});
  if (!e.link) {
    const tip = e.faded ? "M1,0 l-7,-2.5 v5 z" : "M1,0 l-10,-4 v8 z";
    addSVG(group, "path", {class: "tip", d: tip, transform: `translate(${end}) rotate(${heading * 180 / Math.PI})`});
  }
  return group;
}

function drawLabel(layer, e) {
  const group = addSVG(layer, "g", {class: classes({
    "label": true,
    "cost": e.cost,
    "faded": e.faded,
    "planned-cut": e.plannedCut,
    "planned-add": e.plannedAdd,
  })});
  addSVG(group, "title", {}, e.title);
  const {x, y, width, height} = e.labelBox;
  addSVG(group, "rect", {x: x - width / 2, y: y - height / 2 + 1, width, height: height - 2, rx: 3});
  addSVG(group, "text", {class: "small", x, y}, e.text);
  return group;
}
