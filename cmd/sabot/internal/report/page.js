// The page: a list of the verdicts, and a section for each formula.

// showVerdict fills in the verdict and the formula within an element.
function showVerdict(element, {verdict, formula}) {
  addHTML(element, "span", classes({verdict: true, true: verdict === "true", false: verdict === "false"}), verdict);
  element.append(" ");
  addHTML(element, "code", "", formula);
}

// A Section shows one formula: its verdict, its plans, its graph, and its line of play a frame at a time.
class Section {
  constructor(data, id) {
    const template = document.getElementById("section").content.firstElementChild;
    this.element = document.body.appendChild(template.cloneNode(true));
    this.element.id = id;
    this.data = {details: [], tables: [], rules: [], notes: [], edges: [], frames: [], ...data};
    this.hasStory = this.data.frames.length > 0;
    this.frames = this.hasStory ? this.data.frames : [{text: "", at: -1, step: -1}];
    this.slider = this.part("input");

    this.addText();
    this.addPicture();
    this.addControls();
    this.show(0);
  }

  part(selector) {
    return this.element.querySelector(selector);
  }

  addText() {
    const {notes, details, tables, rules} = this.data;
    showVerdict(this.part("h2"), this.data);
    this.part(".notes").textContent = notes.join("; ");
    for (const text of details) addLine(this.part(".details"), "div", text);
    for (const table of tables) addTable(this.part(".tables"), table);
    this.part(".tables").hidden = tables.length === 0;
    for (const text of rules) addLine(this.part(".rule-lines"), "div", text);
    foldList(this.part(".rule-lines"), this.part(".rules"), "lines");
    this.part(".rules").hidden = rules.length === 0;
    this.part(".story").hidden = !this.hasStory;
    this.part(".columns").classList.toggle("with-story", this.hasStory);
  }

  // addPicture opens the view on the traveller, and on as many of the changes as fit with her.
  addPicture() {
    const picture = this.part(".screen .graph");
    this.graph = measured(this.data);
    const [clearest] = layouts(this.graph, {width: picture.clientWidth, height: picture.clientHeight});
    this.view = new View(picture, layOut(this.graph, clearest));
    this.drawing = new Drawing(picture, this.graph);
    const {states, edges} = this.graph;
    const changed = [...this.endsOf(edges.filter(e => e.changes)), ...states.filter(s => s.planned)];
    this.view.open([states[this.frames[0].at] ?? changed[0] ?? states[0], ...changed]);

    const {arrows, boxes} = this.drawing;
    for (const i of this.ever("cut")) arrows[i].classList.add("ever-cut");
    for (const i of this.ever("added")) arrows[i].classList.add("ever-added");
    for (const i of this.ever("step")) arrows[i].classList.add("ever-taken");
    for (const i of this.ever("removed")) boxes[i].classList.add("ever-removed");
    this.fitLegend(this.part(".columns > .legend"), picture);
  }

  // addPaper draws the picture for print, once.
  addPaper() {
    const paper = this.part(".paper");
    if (paper.firstChild) return;
    const [steps, cut, added, removed] = ["step", "cut", "added", "removed"].map(field => this.ever(field));
    drawOnPaper(paper, this.data, {at: this.frames[0].at, steps, cut, added, removed});
    const legend = paper.firstChild.appendChild(this.part(".columns > .legend").cloneNode(true));
    this.fitLegend(legend, paper);
  }

  // ever returns the indices that some frame has in a field, such as "cut". -1 stands for what is not shown.
  ever(field) {
    return [...new Set(this.frames.flatMap(frame => frame[field] ?? []))].filter(i => i >= 0);
  }

  endsOf(edges) {
    return edges.flatMap(e => [this.graph.states[e.from], this.graph.states[e.to]]);
  }

  // fitLegend hides the keys for what a picture never shows. A key's data-if is a selector for what it explains.
  fitLegend(legend, picture) {
    for (const key of legend.querySelectorAll("[data-if]")) key.hidden = !picture.querySelector(key.dataset.if);
    legend.querySelector(".traveller").hidden = this.frames[0].at < 0;
  }

  addControls() {
    this.part(".zoom-in").onclick = () => this.view.zoom(1.4);
    this.part(".zoom-out").onclick = () => this.view.zoom(1 / 1.4);
    this.part(".fit").onclick = () => this.view.fit();
    this.frames.forEach((frame, index) => {
      const line = addLine(this.part(".frames"), "li", frame.text);
      line.onclick = () => this.goTo(index);
    });
    this.slider.max = this.frames.length - 1;
    this.slider.oninput = () => this.goTo(this.slider.valueAsNumber);
    this.part(".back").onclick = () => this.stepBy(-1);
    this.part(".next").onclick = () => this.stepBy(1);
  }

  stepBy(count) {
    this.goTo(this.slider.valueAsNumber + count);
  }

  // goTo shows a frame, or the nearest one that there is. It brings the traveller into sight, and then the changes.
  goTo(wanted) {
    const index = clamp(wanted, 0, this.frames.length - 1);
    this.show(index);
    const {at, fresh = []} = this.frames[index];
    const {states, edges} = this.graph;
    this.view.reveal([states[at], ...this.endsOf(fresh.map(i => edges[i]))].filter(Boolean));
  }

  show(index) {
    const frame = this.frames[index];
    this.drawing.mark({...frame, steps: [frame.step]});
    const list = this.part(".frames");
    const line = list.children[index];
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    line.setAttribute("aria-current", "step");
    list.scrollTop = line.offsetTop - list.clientHeight / 3;
    this.slider.value = index;
    // A button that is really disabled would lose the focus, and the keys with it.
    this.part(".back").setAttribute("aria-disabled", index === 0);
    this.part(".next").setAttribute("aria-disabled", index === this.frames.length - 1);
  }

  // heightInSight is how much of an element is in the window. It is negative if that is further away.
  static heightInSight(element) {
    const {top, bottom} = element.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  }
}

// listVerdicts fills the list at the top of the page. Each line leads to its section, and gives that the focus.
function listVerdicts(sections) {
  const list = document.getElementById("verdicts");
  document.body.classList.toggle("several", sections.length > 1);
  for (const {element, data} of sections) {
    const line = addHTML(list, "li");
    const link = addHTML(line, "a");
    link.href = `#${element.id}`;
    showVerdict(link, data);
    addHTML(line, "span", "summary", data.summary);
  }
}

// stepByKey steps the formula that has the focus or, if none has, the one that fills most of the window.
function stepByKey(event) {
  const count = {ArrowLeft: -1, ArrowRight: 1}[event.key];
  if (!count || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const focused = sections.find(({element}) => element.contains(document.activeElement));
  const section = focused ?? leastBy(sections, ({element}) => innerHeight - Section.heightInSight(element));
  if (!section.hasStory) return;
  event.preventDefault();
  section.stepBy(count);
  const columns = section.part(".columns");
  if (Section.heightInSight(columns) < 100) columns.scrollIntoView();
}

const report = JSON.parse(document.getElementById("data").textContent);
document.title = report.title;
document.querySelector("h1").textContent = report.title;
const sections = report.sections.map((data, i) => new Section(data, `formula-${i + 1}`));
listVerdicts(sections);
addEventListener("keydown", stepByKey);

// Not every browser says that it is about to print, so the pictures for paper are also drawn once the page is up.
for (const section of sections) {
  addEventListener("beforeprint", () => section.addPaper());
  setTimeout(() => section.addPaper(), 500);
}
