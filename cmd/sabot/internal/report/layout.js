// Where the states go. A state is a box with a centre x, y and a width and height. An edge has the indices of its ends.

const longestEdge = 170;
const roomPerState = 5200; // square pixels
const goldenAngle = 2.4; // whose multiples point in all different directions
const leastGap = 10; // between any two boxes

// layouts returns the ways to lay a graph out, the clearest first. Each is a function that fills a frame with the
// states, or a larger one if they need the room, and leaves no two boxes overlapping. It returns true if it has put
// them in columns. States that come with coordinates, and so are placed, keep their places as on a map.
function layouts({states, edges, placed}, frame) {
  if (placed) {
    const places = states.map(({x, y}) => ({x, y}));
    const mostGrowth = Math.max(1.5, 1100 / frame.width); // a phone shows little of a map in any case
    return [mostGrowth, 1.2, 1, 0.85].map(growth => () => placeOnMap(states, edges, places, frame, growth));
  }
  const changing = edges.filter(e => e.changes);
  const crowded = changing.length > Math.max(12, 1.2 * states.length);
  if (crowded) return [40, 10, -15].map(slack => () => placeAroundChanges(states, edges, changing, frame, slack));
  const byStress = () => {
    placeByStress(states, edges);
    turnToFit(states, frame);
    stretchEdges(states, frame);
    separate(states, edges);
  };
  const forward = forwardEdges(states, edges);
  if (!forward) return [byStress];
  return [() => placeInLayers(states, forward), () => placeInRows(states, forward), byStress];
}

// placeOnMap enlarges a map, up to some growth, until no box has to move far from its place.
function placeOnMap(states, edges, places, frame, mostGrowth) {
  const tolerance = 30;
  for (let growth = Math.min(1, mostGrowth); growth <= mostGrowth; growth += 0.125) {
    states.forEach((s, i) => Object.assign(s, places[i]));
    const {across, down} = scalesToFill(states, frame);
    // A map may be stretched a little, and more across, since names are wider than they are high.
    stretch(states, growth * Math.min(across, 1.7 * down), growth * Math.min(down, 1.2 * across));
    const wanted = states.map(({x, y}) => ({x, y}));
    separate(states, edges);
    if (states.every((s, i) => Math.hypot(s.x - wanted[i].x, s.y - wanted[i].y) <= tolerance)) return;
  }
}

function isUpright(frame) {
  return frame.height > frame.width;
}

// turnToFit makes a layout that runs from left to right run downwards, if the frame is upright.
function turnToFit(states, frame) {
  if (!isUpright(frame)) return;
  for (const s of states) [s.x, s.y] = [s.y, s.x];
}

function widest(states) {
  return Math.max(...states.map(s => s.width));
}

// extent returns how far the states spread along "x" or "y". It is never 0, so that one can divide by it.
function extent(states, axis) {
  const values = states.map(s => s[axis]);
  return Math.max(...values) - Math.min(...values) || 1e-9;
}

// scalesToFill returns the factors by which the states would fill the frame, once that has room for them all.
function scalesToFill(states, frame) {
  const need = sum(states.map(s => Math.max(roomPerState, 2.5 * s.width * s.height)));
  const growth = Math.max(1, Math.sqrt(need / (frame.width * frame.height)));
  return {
    across: Math.max(60, growth * frame.width - widest(states) - 30) / extent(states, "x"),
    down: Math.max(60, growth * frame.height - 90) / extent(states, "y"),
  };
}

function stretch(states, across, down) {
  for (const s of states) {
    s.x *= across;
    s.y *= down;
  }
}

// stretchEdges scales a layout whose edges have about length 1. It fills the frame, unless that would make them very
// long, or very short in the direction in which the layout runs.
function stretchEdges(states, frame) {
  let {across, down} = scalesToFill(states, frame);
  across = Math.min(across, longestEdge + widest(states) / 2);
  down = Math.min(down, longestEdge);
  if (isUpright(frame)) {
    down = Math.max(down, 70);
  } else {
    across = Math.max(across, 80);
  }
  stretch(states, across, down);
}

// distances returns the length of a shortest undirected path between any two states, by Floyd and Warshall's method.
// States without a path between them are one further apart than any others.
function distances(count, edges) {
  const d = Array.from({length: count}, () => new Array(count).fill(Infinity));
  for (const {from, to} of edges) {
    d[from][to] = 1;
    d[to][from] = 1;
  }
  for (const i of d.keys()) d[i][i] = 0;
  for (const via of d.keys()) {
    for (const row of d) {
      for (const j of d.keys()) row[j] = Math.min(row[j], row[via] + d[via][j]);
    }
  }
  const longest = d.flat().filter(Number.isFinite).reduce((a, b) => Math.max(a, b));
  return d.map(row => row.map(length => Math.min(length, longest + 1)));
}

// placeByStress makes the distances on the page like those in the graph, by stress majorisation. An edge gets about
// length 1, and the longest way runs across the page, from near the first state.
function placeByStress(states, edges) {
  const d = distances(states.length, edges);
  const farthest = row => row.indexOf(Math.max(...row));
  // The distances from three states that lie far apart give a first layout. A nudge keeps any two states apart.
  const left = farthest(d[farthest(d[0])]);
  const right = farthest(d[left]);
  const top = farthest(d[left].map((length, i) => Math.min(length, d[right][i])));
  states.forEach((s, i) => {
    s.x = (d[left][i] - d[right][i]) / 2 + Math.cos(i * goldenAngle) / 10;
    s.y = d[top][i] + Math.sin(i * goldenAngle) / 10;
  });
  for (let sweep = 0; sweep < 200 && states.length > 1; sweep++) {
    states.forEach((s, i) => relax(s, states, d[i]));
  }
  const angle = Math.atan2(states[right].y - states[left].y, states[right].x - states[left].x);
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  for (const s of states) [s.x, s.y] = [s.x * cos + s.y * sin, s.y * cos - s.x * sin];
  if (d[0][left] > d[0][right]) stretch(states, -1, 1);
}

// relax moves a state to the mean of the places where each other state would have it. The nearer ones count for more.
function relax(s, states, wantedDistances) {
  let x = 0;
  let y = 0;
  let total = 0;
  states.forEach((t, j) => {
    if (t === s) return;
    const wanted = wantedDistances[j];
    const weight = 1 / (wanted * wanted);
    const factor = wanted / (Math.hypot(s.x - t.x, s.y - t.y) || 1);
    x += weight * (t.x + factor * (s.x - t.x));
    y += weight * (t.y + factor * (s.y - t.y));
    total += weight;
  });
  s.x = x / total;
  s.y = y / total;
}

// separate moves overlapping boxes apart. Where it can, it leaves room to see each edge that changes, and for labels.
function separate(states, edges) {
  const usual = states.length > 20 ? 12 : 30;
  const gaps = states.map(() => states.map(() => ({x: usual, y: usual})));
  for (const e of edges.filter(e => e.changes || e.text)) {
    const gap = {x: clamp(e.textWidth + 10, 34, 70), y: e.changes ? 32 : 24};
    gaps[e.from][e.to] = gap;
    gaps[e.to][e.from] = gap;
  }
  for (let sweep = 1; sweep <= 200; sweep++) {
    let moved = false;
    for (let i = 0; i < states.length; i++) {
      for (let j = 0; j < i; j++) {
        if (pushApart(states[i], states[j], gaps[i][j])) moved = true;
      }
    }
    if (!moved) return;
    if (sweep % 50 === 0) stretch(states, 1.05, 1.05); // they are jammed
  }
  stack(states);
}

// pushApart opens a gap between two boxes, along the axis on which that moves them less. It reports whether they moved.
function pushApart(s, t, gap) {
  const overlapX = (s.width + t.width) / 2 + gap.x - Math.abs(s.x - t.x);
  const overlapY = (s.height + t.height) / 2 + gap.y - Math.abs(s.y - t.y);
  const overlap = Math.min(overlapX, overlapY);
  if (overlap <= 0.5) return false;
  const axis = overlapX < overlapY ? "x" : "y";
  const direction = s[axis] < t[axis] ? -1 : 1;
  s[axis] += direction * overlap / 2;
  t[axis] -= direction * overlap / 2;
  return true;
}

// stack ends all overlap in one pass: from the top, each box sinks below those before it that it would touch.
function stack(states) {
  const order = [...states].sort((s, t) => s.y - t.y);
  order.forEach((s, i) => {
    for (const above of order.slice(0, i)) {
      const inLine = Math.abs(s.x - above.x) < (s.width + above.width) / 2 + leastGap;
      if (inLine) s.y = Math.max(s.y, above.y + (s.height + above.height) / 2 + leastGap);
    }
  });
}
