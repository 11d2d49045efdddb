// Zoom and pan.

const readableScale = 0.9; // names are then nearly 12 pixels high
const largestScale = 4;

// A View shows a part of a picture, whose whole is a box: the point x, y is in the middle, and lengths are times scale.
class View {
  constructor(picture, whole) {
    this.picture = picture;
    this.whole = whole;
    this.fit();
    this.listen();
    new ResizeObserver(() => this.moveTo(this.x, this.y, this.scale)).observe(picture);
  }

  get fitScale() {
    const {clientWidth, clientHeight} = this.picture;
    return Math.min(1.2, clientWidth / this.whole.width, clientHeight / this.whole.height);
  }

  // moveTo never zooms out beyond the whole, and keeps some of the picture in sight.
  moveTo(x, y, scale) {
    if (this.picture.clientWidth === 0) return; // it is hidden, as in print
    const whole = this.whole;
    this.scale = clamp(scale, this.fitScale, largestScale);
    this.x = clamp(x, whole.x - whole.width / 2, whole.x + whole.width / 2);
    this.y = clamp(y, whole.y - whole.height / 2, whole.y + whole.height / 2);
    this.width = this.picture.clientWidth / this.scale;
    this.height = this.picture.clientHeight / this.scale;
    const viewBox = [this.x - this.width / 2, this.y - this.height / 2, this.width, this.height];
    this.picture.setAttribute("viewBox", viewBox.join(" "));
  }

  fit() {
    this.moveTo(this.whole.x, this.whole.y, 0);
  }

  // open shows the whole if its names can be read that way, and else as much as it can around the boxes.
  open(boxes) {
    this.moveTo(this.x, this.y, readableScale);
    this.reveal(boxes);
  }

  // reveal moves as little as will bring the boxes into sight. If they do not all fit, the first ones count.
  reveal(boxes) {
    let {x, y} = this;
    for (const box of reversed(boxes)) {
      // A box is in sight if its centre is half its size, and a margin, inside the sides of the view.
      const halfWidth = box.width / 2 + 8;
      const halfHeight = box.height / 2 + 8;
      x = clamp(x, box.x + halfWidth - this.width / 2, box.x - halfWidth + this.width / 2);
      y = clamp(y, box.y + halfHeight - this.height / 2, box.y - halfHeight + this.height / 2);
    }
    this.moveTo(x, y, this.scale);
  }

  // zoom leaves the point under the pointer, or the middle, where it is.
  zoom(factor, pointer) {
    const frame = this.picture.getBoundingClientRect();
    const before = this.scale;
    const dx = pointer ? pointer.clientX - frame.left - frame.width / 2 : 0;
    const dy = pointer ? pointer.clientY - frame.top - frame.height / 2 : 0;
    this.moveTo(this.x, this.y, before * factor);
    const shift = 1 / before - 1 / this.scale;
    this.moveTo(this.x + dx * shift, this.y + dy * shift, this.scale);
  }

  listen() {
    const picture = this.picture;
    const pointers = new Map(); // the last event of each that is down
    // The wheel, and one finger that moves up or down, belong to the page. A pinch on a touchpad is a wheel with Ctrl.
    picture.addEventListener("wheel", event => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 20 * event.deltaY;
      this.zoom(Math.exp(-clamp(pixels, -20, 20) / 100), event);
    }, {passive: false});
    picture.addEventListener("touchmove", event => {
      if (event.touches.length > 1 && event.cancelable) event.preventDefault();
    }, {passive: false});
    picture.addEventListener("pointerdown", event => {
      if (event.button === 0) pointers.set(event.pointerId, event);
    });
    addEventListener("pointerup", event => pointers.delete(event.pointerId));
    addEventListener("pointercancel", event => pointers.delete(event.pointerId));
    addEventListener("pointermove", event => {
      const last = pointers.get(event.pointerId);
      if (!last) return;
      const other = [...pointers.values()].find(pointer => pointer !== last);
      pointers.set(event.pointerId, event);
      if (other) {
        this.pinch(last, event, other);
      } else {
        this.drag(last, event);
      }
    });
  }

  // pinch follows one of two fingers: it moves the picture with the point between them, and zooms around that.
  pinch(from, to, still) {
    const span = pointer => Math.hypot(pointer.clientX - still.clientX, pointer.clientY - still.clientY) || 1;
    const middle = pointer => ({
      clientX: (pointer.clientX + still.clientX) / 2,
      clientY: (pointer.clientY + still.clientY) / 2,
    });
    this.drag(middle(from), middle(to));
    this.zoom(span(to) / span(from), middle(to));
  }

  drag(from, to) {
    const dx = (to.clientX - from.clientX) / this.scale;
    const dy = (to.clientY - from.clientY) / this.scale;
    this.moveTo(this.x - dx, this.y - dy, this.scale);
  }
}
