// Zoom and pan.

const readableScale = 0.9; // names are then nearly 12 pixels high
const largestScale = 4;

// A View shows a part of a picture: the point x, y is in the middle, and lengths are times scale.
class View {
  constructor(picture) {
    this.picture = picture;
    this.whole = picture.getBBox();
    this.fit();
    this.listen();
    new ResizeObserver(() => this.moveTo(this.x, this.y, this.scale)).observe(picture);
  }

  get fitScale() {
    const margin = 16, {clientWidth, clientHeight} = this.picture;
    return Math.min(1.2, clientWidth / (this.whole.width + margin), clientHeight / (this.whole.height + margin));
  }

  // moveTo never zooms out beyond the whole, and keeps some of the picture in sight.
  moveTo(x, y, scale) {
    const clamp = (value, low, high) => Math.max(low, Math.min(value, high)), whole = this.whole;
    this.scale = clamp(scale, this.fitScale, largestScale);
    this.x = clamp(x, whole.x, whole.x + whole.width);
    this.y = clamp(y, whole.y, whole.y + whole.height);
    this.width = this.picture.clientWidth / this.scale;
    this.height = this.picture.clientHeight / this.scale;
    this.picture.setAttribute("viewBox", [this.x - this.width / 2, this.y - this.height / 2, this.width, this.height].join(" "));
  }

  fit() {
    this.moveTo(this.whole.x + this.whole.width / 2, this.whole.y + this.whole.height / 2, 0);
  }

  // open shows the whole if its names can be read that way, and else as much as it can around the boxes.
  open(boxes) {
    this.moveTo(this.x, this.y, readableScale);
    this.reveal(boxes);
  }

  // reveal moves as little as will bring the boxes into sight. If they do not all fit, the first ones count.
  reveal(boxes) {
    let {x, y} = this;
    const toward = (middle, size, centre, half) => Math.max(centre + half - size / 2, Math.min(middle, centre - half + size / 2));
    for (const box of boxes.toReversed()) {
      x = toward(x, this.width, box.x, box.width / 2 + 8);
      y = toward(y, this.height, box.y, box.height / 2 + 8);
    }
    this.moveTo(x, y, this.scale);
  }

  // zoom leaves the point under the pointer, or the middle, where it is.
  zoom(factor, pointer) {
    const frame = this.picture.getBoundingClientRect(), before = this.scale;
    const dx = pointer ? pointer.clientX - frame.left - frame.width / 2 : 0, dy = pointer ? pointer.clientY - frame.top - frame.height / 2 : 0;
    this.moveTo(this.x, this.y, before * factor);
    const shift = 1 / before - 1 / this.scale;
    this.moveTo(this.x + dx * shift, this.y + dy * shift, this.scale);
    return this.scale !== before;
  }

  listen() {
    const pointers = new Map(), picture = this.picture;
    // At either end of the zoom, the wheel scrolls the page.
    picture.addEventListener("wheel", event => {
      if (this.zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15, event)) event.preventDefault();
    }, {passive: false});
    picture.addEventListener("pointerdown", event => pointers.set(event.pointerId, event));
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, event => pointers.delete(event.pointerId));
    addEventListener("pointermove", event => {
      const last = pointers.get(event.pointerId), other = [...pointers.values()].find(pointer => pointer !== last);
      if (!last) return;
      pointers.set(event.pointerId, event);
      if (other) {
        const span = pointer => Math.hypot(pointer.clientX - other.clientX, pointer.clientY - other.clientY) || 1;
        this.zoom(span(event) / span(last), other);
      } else {
        this.moveTo(this.x - (event.clientX - last.clientX) / this.scale, this.y - (event.clientY - last.clientY) / this.scale, this.scale);
      }
    });
  }
}
