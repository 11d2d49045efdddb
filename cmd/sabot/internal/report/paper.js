// The picture for print. Paper cannot zoom or step, so it has a layout of its own, which shows the whole line of play
// at once, on as many sheets as its names need to be read.

const sheet = {width: 680, height: 800}; // pixels, which fit on A4 and on Letter with a heading and the legend
const paperScale = 0.77; // names then have 7.5 points
const sheetRoom = {width: sheet.width / paperScale, height: sheet.height / paperScale};

// drawOnPaper appends a figure for each sheet. A frame says how to mark the graph.
function drawOnPaper(parent, data, frame) {
  const graph = measured(data);
  const room = {width: sheetRoom.width - 40, height: sheetRoom.height - 40};
  let whole;
  let last;
  const use = layout => {
    if (layout !== last) whole = layOut(graph, layout);
    last = layout;
    return partsOf(whole, graph);
  };
  const parts = use(leastBy(layouts(graph, room), layout => use(layout).length - 1));
  const scale = Math.min(1, sheet.width / parts[0].width, sheet.height / parts[0].height);
  parts.forEach((part, i) => {
    const figure = addHTML(parent, "figure");
    if (parts.length > 1) addHTML(figure, "figcaption", "", `Part ${i + 1} of ${parts.length}: ${part.where}`);
    const picture = addSVG(figure, "svg", {
      class: "graph",
      width: scale * part.width,
      height: scale * part.height,
      viewBox: [part.x - part.width / 2, part.y - part.height / 2, part.width, part.height].join(" "),
    });
    const drawing = new Drawing(picture, graph);
    drawing.mark(frame);
    trim(drawing, part);
  });
}

// partsOf cuts a picture into boxes that fit on a sheet, and leaves out those that have no text. They overlap so far
// that each text is whole in one of them.
function partsOf(whole, {states, edges}) {
  const texts = [...states, ...edges.flatMap(e => e.labelBox ?? [])];
  const strips = (axis, size) => {
    const overlap = Math.min(Math.max(...texts.map(box => box[size])) + 4, 0.8 * sheetRoom[size]);
    const count = Math.max(1, Math.ceil((whole[size] - overlap) / (sheetRoom[size] - overlap)));
    const step = (whole[size] - overlap) / count;
    const strip = (_, i) => ({[axis]: whole[axis] + step * (i - (count - 1) / 2), [size]: step + overlap});
    return Array.from({length: count}, strip);
  };
  const columns = strips("x", "width");
  const rows = strips("y", "height");
  const where = (i, j) => [rows.length > 1 && `row ${i + 1}`, columns.length > 1 && `column ${j + 1}`];
  const parts = rows.flatMap((row, i) =>
    columns.map((column, j) => ({...row, ...column, where: where(i, j).filter(Boolean).join(", ")})));
  return parts.filter(part => texts.some(box => encloses(part, box)));
}

// trim takes out of a drawing what lies outside a part, and the texts that its border would cut.
function trim({graph, boxes, arrows, labels}, part) {
  graph.states.forEach((s, i) => {
    if (encloses(part, s)) return;
    for (const text of boxes[i].querySelectorAll("text")) text.remove();
  });
  graph.edges.forEach((e, i) => {
    if (!overlaps(part, e.curve.bounds, 100)) arrows[i].remove();
    if (e.labelBox && !encloses(part, e.labelBox)) labels[i].remove();
  });
}
