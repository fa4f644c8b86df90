// The map: points are painted on a canvas, and labels are links above it.

import { labeller } from "./map-labels.js";
import { Points } from "./map-points.js";
import { MOST_SCALE, Zoom } from "./map-zoom.js";

const STEP = 60;
const REACH = 14;
const HOVER_PAUSE = 120;
const MOVES = { ArrowLeft: [STEP, 0], ArrowRight: [-STEP, 0], ArrowUp: [0, STEP], ArrowDown: [0, -STEP] };
const ZOOMS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5, 0: 0 };

export default async function map(element) {
  const data = await fetch(element.dataset.points)
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  if (data) explore(element, data);
  else element.querySelector(".map-failed").hidden = false;
  element.ariaBusy = "false";
}

function explore(element, data) {
  const canvas = element.querySelector("canvas");
  const isTurned = element.clientHeight > element.clientWidth;
  const turned = (pair) => (isTurned ? pair.toReversed() : pair);
  // The map is wide, so on a tall screen it stands on its side.
  [data.map.xs, data.map.ys] = turned([data.map.xs, data.map.ys]);
  for (const region of data.map.regions) [region.x, region.y] = turned([region.x, region.y]);
  const points = new Points(data, element);
  const label = labeller(element.querySelector(".map-labels"), data.map.regions, element.dataset.clusters);
  const card = pointCard(element, points);
  let width, height, view, frame, hovering, isMoving;
  const zoom = new Zoom(element, (isStillMoving) => {
    isMoving = isStillMoving;
    if (!isMoving) remember();
    redraw();
  });

  // A point at x on the map is at view.x + view.scale * x on the screen.
  function look() {
    const fit = points.fitted(width, height);
    view = { x: zoom.x + fit.x * zoom.scale, y: zoom.y + fit.y * zoom.scale, scale: fit.scale * zoom.scale, width, height };
  }

  function draw() {
    frame = null;
    look();
    points.paint(canvas, view, isMoving);
    label(view);
    card.follow(view);
  }

  const redraw = () => (frame ??= requestAnimationFrame(draw));
  const zoomBy = (factor) => (factor ? zoom.scaleBy(factor, [width / 2, height / 2]) : zoom.reset());

  // The place is kept in the address, as the map's point in the middle and the magnification.
  function remember() {
    look();
    const place = [(width / 2 - view.x) / view.scale, (height / 2 - view.y) / view.scale].map(Math.round);
    history.replaceState(null, "", `#${turned(place)},${zoom.scale.toFixed(2)}`);
  }

  function recall() {
    const [first, second, scale] = location.hash.slice(1).split(",").map(Number);
    const [x, y] = turned([first, second]);
    if (![x, y].every(Number.isFinite) || !(scale > 0 && scale <= MOST_SCALE)) return;
    const fit = points.fitted(width, height);
    Object.assign(zoom, { scale, x: width / 2 - (fit.x + x * fit.scale) * scale, y: height / 2 - (fit.y + y * fit.scale) * scale });
  }

  for (const button of element.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => zoomBy(Number(button.dataset.zoom)));
  }
  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ZOOMS) zoomBy(ZOOMS[event.key]);
    else if (event.key in MOVES) zoom.moveBy(...MOVES[event.key]);
    else if (event.key === "Enter") card.show(points.nearest(view, width / 2, height / 2, Infinity), view, true);
    else if (event.key === "Escape") card.show(-1, view, true);
    else return;
    event.preventDefault();
  });
  canvas.addEventListener("mousemove", ({ offsetX, offsetY, buttons }) => {
    clearTimeout(hovering);
    if (!buttons) hovering = setTimeout(() => card.show(points.nearest(view, offsetX, offsetY, REACH), view, false), HOVER_PAUSE);
  });
  canvas.addEventListener("click", ({ offsetX, offsetY }) => card.show(points.nearest(view, offsetX, offsetY, REACH), view, true));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
    points.takeColours();
    redraw();
  });
  function resize() {
    if (!element.clientWidth || (width === element.clientWidth && height === element.clientHeight)) return;
    [width, height] = [element.clientWidth, element.clientHeight];
    recall();
    draw();
  }
  new ResizeObserver(resize).observe(element);
  resize();
}

// The card names the point under the pointer. A click pins it, so that its links can be reached.
function pointCard(element, points) {
  const card = element.querySelector(".map-card");
  const ring = element.querySelector(".map-ring");
  let shown = -1;

  function follow(view) {
    ring.hidden = shown < 0;
    if (shown >= 0) ring.style.translate = points.onScreen(view, shown).map((at) => `${at}px`).join(" ");
  }

  async function show(point, view, isPinning) {
    if (!isPinning && (point === shown || card.classList.contains("pinned"))) return;
    shown = point;
    card.classList.toggle("pinned", isPinning && point >= 0);
    follow(view);
    const response = point >= 0 && (await fetch(`${element.dataset.point}?key=${points.keys[point]}`).catch(() => null));
    const html = response?.ok ? await response.text() : "";
    if (shown === point) Object.assign(card, { innerHTML: html, hidden: !html });
  }

  return { show, follow };
}
