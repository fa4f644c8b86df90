// The map's labels. A cluster's label gives way to those of its sub-clusters once it fills much of the view.

const OPENING_SHARE = 0.26;
const HEIGHT = 26;
const WIDEST = 208;

// Returns a function that shows the labels for a view.
export function labeller(layer, regions, clustersAddress) {
  const within = Map.groupBy(regions, (region) => region.parent);
  const ruler = new OffscreenCanvas(1, 1).getContext("2d");
  ruler.font = `600 13px ${getComputedStyle(layer).fontFamily}`;
  let shown = new Map();

  function linkTo({ id, label, parent }) {
    const link = Object.assign(document.createElement("a"), { href: `${clustersAddress}/${id}`, dir: "auto", draggable: false });
    return layer.appendChild(Object.assign(link, { textContent: label, title: label, className: parent === null ? "top" : "" }));
  }

  return (view) => {
    const take = boxTaker();
    const links = new Map();
    const waiting = [...(within.get(null) ?? [])];
    for (const region of waiting) {
      const [centre, middle, radius] = [view.x + region.x * view.scale, view.y + region.y * view.scale, region.radius * view.scale];
      const outside = Math.max(-centre, centre - view.width, -middle, middle - view.height);
      if (within.has(region.id) && radius > OPENING_SHARE * Math.min(view.width, view.height)) {
        if (outside < 2 * radius) waiting.push(...within.get(region.id));
      } else if (outside < 0) {
        const width = (region.width ??= Math.min(ruler.measureText(region.label).width + 18, WIDEST));
        const x = Math.min(Math.max(centre, width / 2), view.width - width / 2);
        const y = [middle, middle + HEIGHT / 2, middle - HEIGHT / 2].find((y) => take({ x, y, width, height: HEIGHT }));
        if (y === undefined) continue;
        links.set(region, shown.get(region) ?? linkTo(region));
        links.get(region).style.translate = `calc(${Math.round(x)}px - 50%) calc(${Math.round(y)}px - 50%)`;
      }
    }
    for (const [region, link] of shown) if (!links.has(region)) link.remove();
    shown = links;
  };
}

// A function that takes a box {x, y, width, height}, given by its centre, unless it overlaps one taken before.
function boxTaker() {
  const taken = [];
  const overlap = (one, other) =>
    Math.abs(one.x - other.x) * 2 < one.width + other.width && Math.abs(one.y - other.y) * 2 < one.height + other.height;
  return (box) => !taken.some((other) => overlap(box, other)) && taken.push(box) > 0;
}
