// Layouts in layers, for graphs that flow one way. A layer is an array of indices of states.

// placeAroundChanges is for so many changes that their ends would crowd together. It puts the first state on the left,
// the states that the changes only lead to on the right, and the rest between, so that the changes cross open space.
// The slack widens the gaps between the columns.
function placeAroundChanges(states, edges, changing, frame, slack) {
  const columnOf = i => {
    if (i === 0) return 0;
    const onlyEntered = changing.some(e => e.to === i) && !changing.some(e => e.from === i);
    return onlyEntered ? 2 : 1;
  };
  const columns = layersBy(states, columnOf);
  const across = edges.filter(e => columnOf(e.from) !== columnOf(e.to));
  const spare = frame.width - sum(columns.map(column => widest(column.map(i => states[i])))) - 60;
  const gapAfter = column => Math.max(labelGap(across, column) + slack, Math.min(spare / 2, 260));
  arrange(states, columns, across, inColumns, gapAfter);
  // Edges that run together could not be told apart by labels among them. So a state with few has a lane for those.
  for (const column of columns) {
    const laneEnd = states[column[0]].x + widest(column.map(i => states[i])) / 2 + labelGap(across, column) - 40;
    for (const i of column) {
      if (across.filter(e => e.from === i).length <= 3) states[i].laneEnd = laneEnd;
    }
  }
  return true;
}

// placeInLayers puts the states in columns, so that the forward edges run from left to right and cross little.
function placeInLayers(states, forward) {
  arrange(states, layersOf(states, forward), forward, inColumns, layer => labelGap(forward, layer));
  return true;
}

// placeInRows does the same from top to bottom.
function placeInRows(states, forward) {
  const gap = forward.some(e => e.text) ? 44 : 26;
  arrange(states, layersOf(states, forward), forward, inRows, () => gap);
}

// labelGap returns the room that a column needs on its right for the edges that leave it.
function labelGap(edges, column) {
  return 50 + Math.max(0, ...edges.filter(e => column.includes(e.from)).map(e => e.textWidth));
}

// The names of a box's coordinate and size from layer to layer, and within a layer.
const inColumns = {flow: "x", depth: "width", rank: "y", breadth: "height"};
const inRows = {flow: "y", depth: "height", rank: "x", breadth: "width"};

// arrange puts the layers one after another, and orders each so that the edges between them are short.
function arrange(states, layers, edges, axes, gapAfter) {
  let start = 0;
  for (const layer of layers) {
    const depth = Math.max(...layer.map(i => states[i][axes.depth]));
    layer.forEach((i, place) => {
      states[i][axes.flow] = start + depth / 2;
      states[i][axes.rank] = 50 * (place - layer.length / 2);
    });
    start += depth + gapAfter(layer);
  }
  const out = edgesBy(edges, "from");
  const into = edgesBy(edges, "to");
  const neighbours = i => [...out(i).map(e => e.to), ...into(i).map(e => e.from)];
  for (let sweep = 0; sweep < 30; sweep++) {
    const order = sweep % 2 === 1 ? layers : reversed(layers);
    for (const layer of order) alignLayer(states, layer, neighbours, axes);
  }
}

// alignLayer moves each state of a layer as near to the mean place of its neighbours as the others let it.
function alignLayer(states, layer, neighbours, {rank, breadth}) {
  const targets = new Map();
  for (const i of layer) {
    const places = neighbours(i).map(j => states[j][rank]);
    targets.set(i, places.length > 0 ? mean(places) : states[i][rank]);
  }
  layer.sort((i, j) => targets.get(i) - targets.get(j));
  const gap = layer.length > 15 ? leastGap : 16;
  let end = -Infinity;
  for (const i of layer) {
    const s = states[i];
    s[rank] = Math.max(targets.get(i), end + gap + s[breadth] / 2);
    end = s[rank] + s[breadth] / 2;
  }
  // Making room has pushed them only one way.
  const sag = mean(layer.map(i => states[i][rank] - targets.get(i)));
  for (const i of layer) states[i][rank] -= sag;
}

// edgesBy returns a function that gives the edges whose "from", or whose "to", is some state.
function edgesBy(edges, end) {
  const groups = groupBy(edges, e => e[end]);
  return i => groups.get(i) ?? [];
}

// layersBy groups the states by a number, the least first.
function layersBy(states, numberOf) {
  const layers = groupBy(states.keys(), numberOf);
  return [...layers.keys()].sort((a, b) => a - b).map(key => layers.get(key));
}

// forwardEdges returns the edges but those that close a cycle, if the graph flows one way. Else it returns nothing.
function forwardEdges(states, edges) {
  if (edges.some(e => e.link)) return undefined;
  const withoutLoops = edges.filter(e => e.from !== e.to);
  const out = edgesBy(withoutLoops, "from");
  const forward = [];
  const visited = new Set();
  const onPath = new Set(); // of a depth-first search
  const visit = i => {
    if (visited.has(i)) return;
    visited.add(i);
    onPath.add(i);
    for (const e of out(i)) {
      if (!onPath.has(e.to)) forward.push(e);
      visit(e.to);
    }
    onPath.delete(i);
  };
  for (const i of states.keys()) visit(i);
  return forward.length >= 0.9 * withoutLoops.length ? forward : undefined;
}

// layersOf groups the states by the longest path that starts at each, the longest first.
function layersOf(states, forward) {
  const out = edgesBy(forward, "from");
  const into = edgesBy(forward, "to");
  const heights = [];
  const height = i => {
    heights[i] = heights[i] ?? Math.max(0, ...out(i).map(e => 1 + height(e.to)));
    return heights[i];
  };
  return layersBy(states, i => {
    // A state that leads nowhere stands right after those that lead to it.
    const isEnd = out(i).length === 0 && into(i).length > 0;
    return isEnd ? 1 - Math.min(...into(i).map(e => height(e.from))) : -height(i);
  });
}
