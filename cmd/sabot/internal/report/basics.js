// What the other scripts share. A point is an array [x, y]. A box has a centre x, y and a width and height.
// The page must open in browsers that are some years old, so the scripts keep to the JavaScript of 2020.

function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

function sum(values) {
  return values.reduce((a, b) => a + b, 0);
}

function mean(values) {
  return sum(values) / values.length;
}

function reversed(items) {
  return [...items].reverse();
}

// groupBy returns a map from each key to the items that have it.
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// leastBy returns the first of the items with the least score. It looks no further than one that scores 0.
function leastBy(items, scoreOf) {
  let best;
  let least = Infinity;
  for (const item of items) {
    const score = scoreOf(item);
    if (score < least) {
      best = item;
      least = score;
    }
    if (score === 0) break;
  }
  return best;
}

function shorten(text, length) {
  const letters = [...text];
  return letters.length > length ? letters.slice(0, length).join("") + "…" : text;
}

function touches(box, [x, y], margin) {
  return Math.abs(x - box.x) < box.width / 2 + margin && Math.abs(y - box.y) < box.height / 2 + margin;
}

function overlaps(a, b, margin) {
  const across = Math.abs(a.x - b.x) < (a.width + b.width) / 2 + margin;
  return across && Math.abs(a.y - b.y) < (a.height + b.height) / 2 + margin;
}

function encloses(outer, inner) {
  const across = Math.abs(outer.x - inner.x) <= (outer.width - inner.width) / 2;
  return across && Math.abs(outer.y - inner.y) <= (outer.height - inner.height) / 2;
}

// boxAround returns the least box that has some boxes in it, with a margin.
function boxAround(boxes, margin) {
  const left = Math.min(...boxes.map(box => box.x - box.width / 2)) - margin;
  const right = Math.max(...boxes.map(box => box.x + box.width / 2)) + margin;
  const top = Math.min(...boxes.map(box => box.y - box.height / 2)) - margin;
  const bottom = Math.max(...boxes.map(box => box.y + box.height / 2)) + margin;
  return {x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top};
}

// addHTML appends an element, and returns it. Users' text enters the page here and in addSVG, as text.
function addHTML(parent, tag, className, text) {
  const element = parent.appendChild(document.createElement(tag));
  if (className) element.className = className;
  if (text) element.textContent = text;
  return element;
}

function addSVG(parent, tag, attributes, text) {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text) element.textContent = text;
  return element;
}

// classes lists the names that have a true value.
function classes(named) {
  return Object.keys(named).filter(name => named[name]).join(" ");
}
