// Panning and zooming by dragging, pinching, the wheel and a double click.

const LEAST_SCALE = 0.6;
export const MOST_SCALE = 400;
const CLICK_SLACK = 4;
const WHEEL_PAUSE = 150;
// Doublings of the scale for one unit of a wheel event, which counts in pixels, lines or pages.
const WHEEL_RATES = [0.002, 0.05, 1];
const CONTROLS = ".map-zoom, .map-card";

// What was at p before any zooming is now at (x, y) + scale * p. `changed` is told whether a gesture is still going on.
export class Zoom {
  x = 0;
  y = 0;
  scale = 1;

  constructor(element, changed) {
    this.changed = changed;
    const placeOf = ({ clientX, clientY }) => {
      const { left, top } = element.getBoundingClientRect();
      return [clientX - left - element.clientLeft, clientY - top - element.clientTop];
    };
    this.#followPointers(element, placeOf);

    let resting;
    const turnWheel = (event) => {
      event.preventDefault();
      // A pinch on a touchpad arrives as small turns with the control key.
      const rate = WHEEL_RATES[event.deltaMode] * (event.ctrlKey && Math.abs(event.deltaY) < 50 ? 10 : 1);
      this.scaleBy(2 ** (-event.deltaY * rate), placeOf(event), true);
      clearTimeout(resting);
      resting = setTimeout(() => changed(false), WHEEL_PAUSE);
    };
    element.addEventListener("wheel", turnWheel, { passive: false });
    element.addEventListener("dblclick", (event) => {
      if (!event.target.closest(CONTROLS)) this.scaleBy(event.shiftKey ? 0.5 : 2, placeOf(event));
    });
  }

  moveBy(across, down, isMoving = false) {
    this.x += across;
    this.y += down;
    this.changed(isMoving);
  }

  // The given point of the screen stays where it is.
  scaleBy(factor, [x, y], isMoving = false) {
    const scale = Math.min(Math.max(this.scale * factor, LEAST_SCALE), MOST_SCALE);
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.moveBy((this.x - x) * growth, (this.y - y) * growth, isMoving);
  }

  reset() {
    Object.assign(this, { x: 0, y: 0, scale: 1 });
    this.changed(false);
  }

  #followPointers(element, placeOf) {
    const pointers = new Map();
    let travelled = 0;
    element.addEventListener("pointerdown", (event) => {
      if (!pointers.size) travelled = 0;
      if (event.button === 0 && !event.target.closest(CONTROLS)) pointers.set(event.pointerId, placeOf(event));
    });
    // These listen on the window, because capturing the pointer would take clicks away from the labels.
    addEventListener("pointermove", (event) => {
      if (!pointers.has(event.pointerId)) return;
      const [from, to] = [pointers.get(event.pointerId), placeOf(event)];
      const other = [...pointers.values()].find((place) => place !== from);
      pointers.set(event.pointerId, to);
      travelled += distance(from, to);
      if (other) this.scaleBy(distance(to, other) / (distance(from, other) || 1), midpoint(from, other), true);
      this.moveBy((to[0] - from[0]) / pointers.size, (to[1] - from[1]) / pointers.size, true);
    });
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, ({ pointerId }) => pointers.delete(pointerId) && !pointers.size && this.changed(false));
    }
    // Letting go after a drag must not follow a label or pin a point. A click from the keyboard has no `detail`.
    const ignoreAfterDrag = (event) => {
      if (travelled <= CLICK_SLACK || !event.detail) return;
      event.preventDefault();
      event.stopPropagation();
    };
    element.addEventListener("click", ignoreAfterDrag, { capture: true });
  }
}

const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
const midpoint = (one, other) => [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];
