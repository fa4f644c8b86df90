// The map's labels: clusters at first, and their sub-clusters once a cluster fills much of the view.

import { boxTaker } from "./drawing.js";

const OPENING_SHARE = 0.24;
const HEIGHT = 26;
const WIDEST = 176;

// Returns a function that shows the labels for a view.
export function labeller(layer, { map, labels }, clustersAddress) {
  const links = new Map();

  function linkOf(place) {
    if (!links.has(place)) {
      const link = Object.assign(document.createElement("a"), { href: `${clustersAddress}/${place.id}`, dir: "auto" });
      Object.assign(link, { textContent: place.label, title: place.label, className: place.parts ? "top" : "", draggable: false });
      links.set(place, layer.appendChild(link));
    }
    return links.get(place);
  }

  const ruler = new OffscreenCanvas(1, 1).getContext("2d");
  ruler.font = `600 13px ${getComputedStyle(layer).fontFamily}`;
  const measured = (place) => ({ ...place, width: Math.min(ruler.measureText(place.label).width + 18, WIDEST) });
  const islands = map.clusters.map((island) => measured({ ...island, parts: partsOf(island, labels).map(measured) }));

  return (view) => {
    const isOpen = (island) => island.parts.length && island.radius * view.scale > OPENING_SHARE * Math.min(view.width, view.height);
    const wanted = [...islands.filter((island) => !isOpen(island)), ...islands.filter(isOpen).flatMap((island) => island.parts)];
    const take = boxTaker();
    const shown = new Set();
    for (const place of wanted) {
      const [x, middle] = [view.x + place.x * view.scale, view.y + place.y * view.scale];
      if (x < 0 || x > view.width || middle < 0 || middle > view.height) continue;
      const y = [middle, middle + HEIGHT / 2, middle - HEIGHT / 2].find((y) => take({ x, y, width: place.width, height: HEIGHT }));
      if (y === undefined) continue;
      shown.add(linkOf(place));
      linkOf(place).style.translate = `calc(${Math.round(x)}px - 50%) calc(${Math.round(y)}px - 50%)`;
    }
    for (const link of links.values()) link.hidden = !shown.has(link);
  };
}

// Each sub-cluster at the middle of its points, the largest first.
function partsOf(island, labels) {
  const members = d3.nest().key((point) => island.parts[point]).entries(d3.range(island.xs.length));
  return members
    .filter(({ key }) => key in labels)
    .sort((one, other) => other.values.length - one.values.length)
    .map(({ key, values }) => ({
      id: key,
      label: labels[key],
      x: d3.mean(values, (point) => island.xs[point]),
      y: d3.mean(values, (point) => island.ys[point]),
    }));
}
