// Where the edges and their labels go, once the states have their places.

const labelHeight = 13;

// routeEdges gives each edge its curve, those that change first. A curve crosses as few other boxes as it can, and
// keeps off the others between the same two states.
function routeEdges(states, edges, inColumns) {
  const between = groupBy(byWeight(edges), e => `${Math.min(e.from, e.to)} ${Math.max(e.from, e.to)}`);
  for (const parallels of between.values()) {
    const s = states[parallels[0].from];
    const t = states[parallels[0].to];
    const others = states.filter(box => box !== s && box !== t);
    const taken = []; // the middles of the curves so far
    const faults = curve => {
      const near = others.filter(box => overlaps(box, curve.bounds, 4));
      const crossed = near.filter(box => curve.points.some(point => touches(box, point, 4)));
      const [x, y] = middleOf(curve);
      return crossed.length + 3 * taken.filter(middle => Math.hypot(middle[0] - x, middle[1] - y) < 7).length;
    };
    for (const e of parallels) {
      e.curve = leastBy(curvesBetween(states[e.from], states[e.to], inColumns, parallels.length), faults);
      taken.push(middleOf(e.curve));
    }
  }
}

function middleOf(curve) {
  return curve.lane ?? curve.at(0.5);
}

// byWeight sorts edges: those that change, then the plain ones, then the faded.
function byWeight(edges) {
  const rank = e => e.changes ? 0 : 1 + Number(Boolean(e.faded));
  return [...edges].sort((a, b) => rank(a) - rank(b));
}

// curvesBetween yields the curves that one of some parallel edges may take, the best first.
function* curvesBetween(s, t, inColumns, parallels) {
  if (s === t) {
    for (const height of [30, 42, 54]) yield loopOn(s, height);
    return;
  }
  if (inColumns && s.x === t.x) {
    const isNext = Math.abs(s.y - t.y) < (s.height + t.height) / 2 + 20;
    const least = isNext ? 16 : Math.min(30 + Math.abs(s.y - t.y) / 20, 70);
    for (const more of [0, 14, 28, 42]) yield sideLoop(s, t, least + more);
    return;
  }
  if (inColumns) {
    const shifts = parallels === 1 ? [0] : [-8, 8, 0, -16, 16];
    for (const shift of shifts) yield sideCurve(s, t, shift);
  }
  const length = clamp(Math.hypot(s.x - t.x, s.y - t.y), 60, 400);
  for (const bend of [0.08, -0.08, 0.2, -0.2, 0.35, -0.35, 0.55, -0.55]) yield bentCurve(s, t, bend * length);
}

// bezier returns a cubic curve, with some points along it and a box around those.
function bezier(start, first, second, end) {
  const at = part => [0, 1].map(axis => {
    const rest = 1 - part;
    const controls = 3 * rest * part * (rest * first[axis] + part * second[axis]);
    return rest ** 3 * start[axis] + controls + part ** 3 * end[axis];
  });
  const count = clamp(Math.round(Math.hypot(end[0] - start[0], end[1] - start[1]) / 12), 12, 60);
  const points = Array.from({length: count - 1}, (_, i) => at((i + 1) / count));
  const bounds = boxAround(points.map(([x, y]) => ({x, y, width: 0, height: 0})), 0);
  const heading = Math.atan2(end[1] - second[1], end[0] - second[0]);
  return {path: `M${start} C${first} ${second} ${end}`, at, points, bounds, end, heading};
}

// loopOn returns the curve of a loop, which stands on its state's box.
function loopOn(s, height) {
  const top = s.y - s.height / 2;
  const reach = 0.7 * height;
  return bezier([s.x - 8, top], [s.x - reach, top - height], [s.x + reach, top - height], [s.x + 8, top - 1]);
}

// sideLoop returns a curve between two boxes of one column, which bulges out on their left.
function sideLoop(s, t, bulge) {
  const shift = s.y < t.y ? 4 : -4;
  const start = [s.x - s.width / 2, s.y + shift];
  const end = [t.x - t.width / 2 - 1, t.y - shift];
  const x = Math.min(start[0], end[0]) - bulge;
  return bezier(start, [x, start[1]], [x, end[1]], end);
}

// sideCurve returns a curve between the facing sides of two boxes in different columns, shifted up or down.
function sideCurve(s, t, shift) {
  const direction = Math.sign(t.x - s.x);
  const onSide = (box, offset) => box.y + clamp(offset, 3 - box.height / 2, box.height / 2 - 3);
  const start = [s.x + direction * s.width / 2, onSide(s, shift)];
  const end = [t.x - direction * (t.width / 2 + 1), onSide(t, shift + (s.y - t.y) / 30)];
  const hasLane = direction > 0 && s.laneEnd !== undefined;
  const from = hasLane ? [s.laneEnd, start[1]] : start;
  const span = end[0] - from[0];
  const curve = bezier(from, [from[0] + 0.75 * span + shift, from[1]], [end[0] - 0.3 * span + shift, end[1]], end);
  if (!hasLane) return curve;
  return {...curve, path: `M${start} L${curve.path.slice(1)}`, lane: [(start[0] + from[0]) / 2, start[1]]};
}

// bentCurve returns a curve between two boxes that heads for a point to one side of the straight line's middle.
function bentCurve(s, t, aside) {
  const bend = aside / Math.hypot(s.x - t.x, s.y - t.y);
  const control = [(s.x + t.x) / 2 + bend * (t.y - s.y), (s.y + t.y) / 2 - bend * (t.x - s.x)];
  const start = border(s, control);
  const end = border(t, control);
  const towards = point => [0, 1].map(axis => (point[axis] + 2 * control[axis]) / 3);
  return bezier(start, towards(start), towards(end), end);
}

// border returns where the line from a state's centre to a point leaves its box.
function border(s, [x, y]) {
  const scale = Math.min((s.width / 2 + 2) / Math.abs(x - s.x), (s.height / 2 + 2) / Math.abs(y - s.y), 1);
  return [s.x + (x - s.x) * scale, s.y + (y - s.y) * scale];
}

// placeLabels gives each edge with a text a box for it, where it covers no state and no other label, and as few other
// edges as it can. An edge that has no such place gets none. Those that change choose first.
function placeLabels(states, edges) {
  const taken = [...states];
  const strong = edges.filter(e => !e.faded);
  for (const e of byWeight(edges).filter(e => e.text)) {
    const crosses = (other, box) =>
      other !== e && overlaps(other.curve.bounds, box, 0) && other.curve.points.some(point => touches(box, point, 1));
    const free = placesAlong(e).filter(box => !taken.some(other => overlaps(box, other, 1.5)));
    e.labelBox = leastBy(free, box => strong.filter(other => crosses(other, box)).length);
    if (e.labelBox) taken.push(e.labelBox);
  }
}

// placesAlong returns the boxes that an edge's label may take, the best first: in its lane, on the curve, and
// beside it. On a short curve, a label would hide the line, so there beside comes first.
function placesAlong({curve, textWidth}) {
  const parts = [0.5, 0.4, 0.6, 0.3, 0.7, 0.22, 0.78, 0.15, 0.85, 0.1, 0.06];
  const points = curve.lane ? [curve.lane] : parts.map(curve.at);
  const right = textWidth / 2 + 2;
  const down = labelHeight / 2 + 1;
  const isFlat = curve.bounds.width > curve.bounds.height;
  const isShort = curve.bounds.width < textWidth + 30 && curve.bounds.height < labelHeight + 24;
  const sides = [[0, -down], [0, down], [right, 0], [-right, 0]];
  const beside = isFlat ? sides : reversed(sides);
  const shifts = isShort ? [...beside, [0, 0]] : [[0, 0], ...beside];
  return shifts.flatMap(([dx, dy]) =>
    points.map(([x, y]) => ({x: x + dx, y: y + dy, width: textWidth, height: labelHeight})));
}
