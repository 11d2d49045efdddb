// Where the states and edges go. A state is a box with a centre x, y and a width and height.

const longestEdge = 170;
const roomPerState = 5200; // square pixels

// distances returns the length of a shortest undirected path between any two states.
function distances(count, edges) {
  const d = Array.from({length: count}, (_, i) => Array.from({length: count}, (_, j) => i === j ? 0 : Infinity));
  for (const {from, to} of edges) if (from !== to) d[from][to] = d[to][from] = 1;
  for (const via of d.keys()) for (const row of d) for (const j of d.keys()) row[j] = Math.min(row[j], row[via] + d[via][j]);
  const apart = 1 + d.flat().filter(Number.isFinite).reduce((a, b) => Math.max(a, b));
  return d.map(row => row.map(length => Math.min(length, apart)));
}

// placeByStress makes the distances on the page like those in the graph, by stress majorisation. An edge gets about
// length 1, and the longest way runs across the page, from near the first state.
function placeByStress(states, edges) {
  const d = distances(states.length, edges);
  const farthest = row => row.indexOf(Math.max(...row));
  const left = farthest(d[farthest(d[0])]), right = farthest(d[left]);
  const top = farthest(d[left].map((length, i) => Math.min(length, d[right][i])));
  states.forEach((s, i) => {
    s.x = (d[left][i] - d[right][i]) / 2 + Math.cos(i * 2.4) / 10;
    s.y = d[top][i] + Math.sin(i * 2.4) / 10;
  });
  for (let sweep = 0; sweep < 200 && states.length > 1; sweep++) {
    states.forEach((s, i) => {
      let x = 0, y = 0, total = 0;
      states.forEach((t, j) => {
        if (i === j) return;
        const weight = 1 / (d[i][j] * d[i][j]), stretch = d[i][j] / (Math.hypot(s.x - t.x, s.y - t.y) || 1);
        x += weight * (t.x + stretch * (s.x - t.x));
        y += weight * (t.y + stretch * (s.y - t.y));
        total += weight;
      });
      [s.x, s.y] = [x / total, y / total];
    });
  }
  const angle = Math.atan2(states[right].y - states[left].y, states[right].x - states[left].x);
  const flip = d[0][left] > d[0][right] ? -1 : 1, cos = Math.cos(angle), sin = Math.sin(angle);
  for (const s of states) [s.x, s.y] = [flip * (s.x * cos + s.y * sin), s.y * cos - s.x * sin];
}

// placeInColumns is for so many changes that their ends would crowd together. It puts the first state on the left, the
// states that the changes only lead to on the right, and the rest between, so that the changes run across open space.
function placeInColumns(states, changing) {
  const isEnd = i => changing.some(e => e.to === i) && !changing.some(e => e.from === i);
  for (const [x, column] of Map.groupBy(states.keys(), i => i === 0 ? 0 : isEnd(i) ? 3 : 1)) {
    column.forEach((i, place) => Object.assign(states[i], {x, y: (place + 0.5) / column.length}));
  }
}

// forwardEdges returns the edges but those that close a cycle, if the graph flows one way. Else it returns nothing.
function forwardEdges(states, edges) {
  const forward = [], entered = new Set(), left = new Set(), proper = edges.filter(e => e.from !== e.to);
  const out = Map.groupBy(proper, e => e.from);
  const visit = i => {
    if (entered.has(i)) return;
    entered.add(i);
    for (const e of out.get(i) ?? []) {
      if (!entered.has(e.to) || left.has(e.to)) forward.push(e);
      visit(e.to);
    }
    left.add(i);
  };
  [...states.keys()].forEach(visit);
  return !edges.some(e => e.link) && forward.length >= 0.9 * proper.length ? forward : undefined;
}

// placeInLayers puts the states in columns, so that the forward edges run from left to right and cross little.
function placeInLayers(states, forward) {
  const out = Map.groupBy(forward, e => e.from), into = Map.groupBy(forward, e => e.to), known = [];
  const height = i => known[i] ??= Math.max(0, ...(out.get(i) ?? []).map(e => 1 + height(e.to)));
  // A state that leads nowhere stands right after those that lead to it.
  const layerOf = i => out.has(i) || !into.has(i) ? height(i) : Math.min(...into.get(i).map(e => height(e.from))) - 1;
  const layers = [...Map.groupBy(states.keys(), layerOf)].sort((a, b) => b[0] - a[0]).map(([, layer]) => layer);
  let x = 0;
  for (const layer of layers) {
    const width = Math.max(...layer.map(i => states[i].width)), labels = layer.flatMap(i => out.get(i) ?? []).map(edgeText);
    layer.forEach((i, place) => Object.assign(states[i], {x: x + width / 2, y: 50 * (place - layer.length / 2)}));
    x += width + 40 + Math.max(0, ...labels.map(text => 6 * text.length));
  }
  const mean = values => values.reduce((a, b) => a + b) / values.length;
  for (let sweep = 0; sweep < 30; sweep++) {
    for (const layer of sweep % 2 ? layers : layers.toReversed()) {
      const neighbours = i => [...(out.get(i) ?? []).map(e => e.to), ...(into.get(i) ?? []).map(e => e.from)];
      const wishes = new Map(layer.map(i => [i, neighbours(i).length > 0 ? mean(neighbours(i).map(j => states[j].y)) : states[i].y]));
      layer.sort((i, j) => wishes.get(i) - wishes.get(j));
      let bottom = -Infinity;
      for (const i of layer) {
        states[i].y = Math.max(wishes.get(i), bottom + 16 + states[i].height / 2);
        bottom = states[i].y + states[i].height / 2;
      }
      const sag = mean(layer.map(i => states[i].y - wishes.get(i)));
      for (const i of layer) states[i].y -= sag;
    }
  }
}

function edgeText(e) {
  return [e.label, e.cost].filter(Boolean).join(" · ");
}

function extent(states, axis) {
  const values = states.map(s => s[axis]);
  return Math.max(...values) - Math.min(...values) || 1e-9;
}

// separate moves overlapping boxes apart, and leaves room to see each edge that changes.
function separate(states, changing) {
  const least = states.length > 20 ? 12 : 30, joined = new Set(changing.flatMap(e => [e.from + " " + e.to, e.to + " " + e.from]));
  for (let sweep = 0, moved = true; moved && sweep < 300; sweep++) {
    moved = false;
    states.forEach((s, i) => states.slice(0, i).forEach((t, j) => {
      const gap = joined.has(i + " " + j) ? 38 : least;
      const wide = (s.width + t.width) / 2 + gap - Math.abs(s.x - t.x), high = (s.height + t.height) / 2 + gap - Math.abs(s.y - t.y);
      if (wide <= 0.5 || high <= 0.5) return;
      const axis = wide < high ? "x" : "y", push = Math.min(wide, high) / 2 * (s[axis] < t[axis] ? -1 : 1);
      s[axis] += push;
      t[axis] -= push;
      moved = true;
    }));
  }
}

// layOut fills a frame with the states, or a larger one of that shape if they need the room. States that come with
// coordinates keep their places as on a map.
function layOut(states, edges, changing, placed, frame) {
  const dense = !placed && new Set(changing).size > Math.max(12, 1.2 * states.length);
  const forward = !placed && !dense && forwardEdges(states, edges);
  if (forward) return placeInLayers(states, forward);
  if (dense) placeInColumns(states, changing);
  else if (!placed) placeByStress(states, edges);
  if (!placed && frame.height > frame.width) for (const s of states) [s.x, s.y] = [s.y, s.x];
  const widest = Math.max(...states.map(s => s.width));
  const need = states.reduce((sum, s) => sum + Math.max(roomPerState, 2.5 * s.width * s.height), 0);
  const grow = Math.max(1, Math.sqrt(need / (frame.width * frame.height)));
  let across = Math.max(60, grow * frame.width - widest - 30) / extent(states, "x");
  let down = Math.max(60, grow * frame.height - 90) / extent(states, "y");
  if (placed) {
    [across, down] = [Math.min(across, 1.7 * down), Math.min(down, 1.2 * across)]; // names are wider than they are high
  } else if (!dense) {
    [across, down] = [Math.min(across, longestEdge + widest / 2), Math.min(down, longestEdge)];
    if (frame.height > frame.width) down = Math.max(down, 70);
    else across = Math.max(across, 80);
  }
  for (const s of states) [s.x, s.y] = [s.x * across, s.y * down];
  separate(states, changing);
}

// border returns where the line from a state's centre to a point leaves its box.
function border(s, x, y) {
  const scale = Math.min((s.width / 2 + 2) / Math.abs(x - s.x), (s.height / 2 + 2) / Math.abs(y - s.y), 1);
  return [s.x + (x - s.x) * scale, s.y + (y - s.y) * scale];
}

// route returns the curve from s to t that crosses the fewest other boxes, and is not among those already taken.
function route(s, t, states, taken) {
  const curve = bend => {
    const control = [(s.x + t.x) / 2 + bend * (t.y - s.y), (s.y + t.y) / 2 - bend * (t.x - s.x)];
    const start = border(s, ...control), end = border(t, ...control);
    const at = part => control.map((c, axis) => (1 - part) ** 2 * start[axis] + 2 * part * (1 - part) * c + part ** 2 * end[axis]);
    const points = Array.from({length: 23}, (_, i) => at((i + 1) / 24));
    const crosses = box => box !== s && box !== t &&
      points.some(([x, y]) => Math.abs(x - box.x) < box.width / 2 + 5 && Math.abs(y - box.y) < box.height / 2 + 5);
    const shared = taken.filter(other => Math.hypot(other[0] - control[0], other[1] - control[1]) < 22).length;
    return {start, control, end, middle: at(0.5), faults: states.filter(crosses).length + 3 * shared};
  };
  let best = curve(0.08);
  for (const bend of [-0.08, 0.2, -0.2, 0.35, -0.35, 0.55, -0.55]) {
    if (best.faults === 0) break;
    const other = curve(bend);
    if (other.faults < best.faults) best = other;
  }
  taken.push(best.control);
  return best;
}
