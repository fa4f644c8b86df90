// What the drawings share. `d3` is a global, loaded by the pages that draw.

export const number = new Intl.NumberFormat(document.documentElement.lang).format;

export const dataOf = (element) => JSON.parse(element.querySelector("script").textContent);

// Calls `draw` with the element's width and height, now and whenever they change.
export function whenSized(element, draw) {
  let last;
  function redraw() {
    const size = [element.clientWidth, element.clientHeight];
    if (String(size) !== last && size[0]) draw(...size);
    last = String(size);
  }
  new ResizeObserver(redraw).observe(element);
  redraw();
}

export function freshSvg(element, width, height) {
  element.querySelector("svg")?.remove();
  return d3.select(element).append("svg").attr({ width, height });
}

// A function that takes a box {x, y, width, height}, given by its centre, unless it overlaps one taken before.
export function boxTaker() {
  const taken = [];
  const overlap = (one, other) =>
    Math.abs(one.x - other.x) * 2 < one.width + other.width && Math.abs(one.y - other.y) * 2 < one.height + other.height;
  return (box) => !taken.some((other) => overlap(box, other)) && taken.push(box) > 0;
}
