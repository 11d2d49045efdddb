// Lines and tables. What is long is folded on the screen, by the style sheet alone, so that a print has all of it.

const foldedLength = 200; // letters of a line
const foldedCount = 12; // rows of a table, or lines of a list

// addUnfolder appends a button that unfolds an element, and folds it again.
function addUnfolder(parent, folded, invitation) {
  const button = addHTML(parent, "button", "more", invitation);
  folded.classList.add("folded");
  button.onclick = event => {
    event.stopPropagation();
    const isFolded = folded.classList.toggle("folded");
    button.textContent = isFolded ? invitation : "show less";
    if (isFolded) button.scrollIntoView({block: "nearest"});
  };
}

// addLine appends a line of text.
function addLine(parent, tag, text) {
  const letters = [...text];
  const line = addHTML(parent, tag);
  addBreakable(line, letters.slice(0, foldedLength).join(""));
  if (letters.length <= foldedLength) return line;
  addHTML(line, "span", "ellipsis", "…");
  addBreakable(addHTML(line, "span", "rest"), letters.slice(foldedLength).join(""));
  addUnfolder(line, line, "show all");
  return line;
}

// foldList folds a list's children beyond the first few, if that hides several. The button goes into a parent.
function foldList(list, parent, things) {
  const items = [...list.children];
  if (items.length <= foldedCount + 3) return;
  for (const item of items.slice(foldedCount)) item.classList.add("rest");
  addUnfolder(parent, list, `show all ${items.length} ${things}`);
}

// The columns of a table of changes. It has those that some row fills.
const changeColumns = [
  {key: "plan", title: "Plan", isNumber: true},
  {key: "value", title: "? =", isNumber: true},
  {key: "when", title: "When"},
  {key: "change", title: "Change"},
  {key: "cost", title: "Cost", isNumber: true},
  {key: "total", title: "Plan's cost", isNumber: true},
  {key: "protects", title: "Protects", isNumber: true},
  {key: "adds", title: "Adds", isNumber: true},
  {key: "reason", title: "Reason"},
  {key: "ifRefused", title: "If refused", isNumber: true},
];

// A piece of text ends with an arrow between two names, or within a long word: after a sign, or else anywhere.
const piece = /.*?(?:[→↔](?=\S)|[^\s→↔]{12}[_@/:,]+(?=\S{5})|[^\s→↔_@/:,]{24}|$)/gsu;

// addBreakable appends a text that may wrap between its pieces, so that a column can be narrow and split no short name.
function addBreakable(parent, text) {
  text.match(piece).filter(Boolean).forEach((part, i) => {
    if (i > 0) addHTML(parent, "wbr");
    parent.append(part);
  });
}

// alignPoints pads a column's numbers on the right, out of sight, so that their decimal points are in line.
function alignPoints(cells) {
  const fractionOf = cell => cell.textContent.match(/\.\d+$/)?.[0] ?? "";
  const longest = cells.map(fractionOf).reduce((a, b) => (b.length > a.length ? b : a), "");
  for (const cell of cells) cell.dataset.pad = longest.slice(fractionOf(cell).length);
}

// addTable appends the changes of a plan, or of a list of plans, and their totals.
function addTable(parent, {title, note, rows, totals = []}) {
  const block = addHTML(parent, "div", "table");
  addHTML(block, "h3", "", title);
  const table = addHTML(block, "table");
  const columns = changeColumns.filter(({key}) => rows.some(row => row[key]));
  const classOf = ({key, isNumber}) => classes({[key]: true, number: isNumber});
  const head = addHTML(addHTML(table, "thead"), "tr");
  for (const column of columns) addHTML(head, "th", classOf(column), column.title);

  const body = addHTML(table, "tbody");
  for (const row of rows) {
    const line = addHTML(body, "tr", classes({"opens-plan": row.plan}));
    for (const column of columns) {
      const cell = addHTML(line, "td", classOf(column));
      cell.dataset.title = column.title;
      addBreakable(cell, row[column.key] ?? "");
    }
  }

  // A tfoot would be printed on every page, as if it added up that page.
  const foot = addHTML(table, "tbody", "totals");
  const fold = addHTML(addHTML(foot, "tr", "unfolder"), "td");
  fold.colSpan = columns.length;
  foldList(body, fold, "rows");
  const before = columns.findIndex(({key}) => key === "cost");
  for (const {text, cost} of totals) {
    const line = addHTML(foot, "tr");
    addHTML(line, "td", "", text).colSpan = before;
    addHTML(line, "td", "cost number", cost);
    if (before + 1 < columns.length) addHTML(line, "td").colSpan = columns.length - before - 1;
  }
  for (const {key} of columns) alignPoints([...table.querySelectorAll(`td.number.${key}`)]);
  if (note) addHTML(block, "p", "note", note);
}
