// The map's points. They are written straight into an image's pixels, which for very many is far quicker than shapes.

const PADDING = 24;
const LARGEST_RADIUS = 5;

const extent = (values) => [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];

export class Points {
  constructor({ map, hues, lit }, element) {
    const inks = new Map(Object.keys(hues).map((cluster, place) => [Number(cluster), place]));
    const matching = lit && new Set(lit);
    this.element = element;
    this.keys = map.keys;
    this.xs = Float32Array.from(map.xs);
    this.ys = Float32Array.from(map.ys);
    this.hues = [...Object.values(hues), null];
    this.inks = Uint16Array.from(map.clusters, (cluster) => inks.get(cluster));
    this.unlit = inks.size;
    this.isSearch = Boolean(lit);
    if (lit) this.keys.forEach((key, point) => matching.has(key) || (this.inks[point] = this.unlit));
    // A few matches among very many points must still be seen.
    this.leastLitRadius = lit ? Math.min(2.5, 80 / Math.sqrt(lit.length)) : 0;
    this.extents = [extent(this.xs), extent(this.ys)];
    this.spacing = map.side / Math.sqrt(this.keys.length);
    this.takeColours();
  }

  // The style sheet owns the colours. Each is read back as a pixel.
  takeColours() {
    const context = new OffscreenCanvas(this.hues.length, 1).getContext("2d");
    const probe = this.element.appendChild(document.createElement("span"));
    this.hues.forEach((hue, place) => {
      probe.className = hue ?? "";
      probe.style.color = hue ? "var(--colour)" : "var(--line)";
      context.fillStyle = getComputedStyle(probe).color;
      context.fillRect(place, 0, 1, 1);
    });
    probe.remove();
    this.colours = new Uint32Array(context.getImageData(0, 0, this.hues.length, 1).data.buffer);
  }

  // The view that shows them all.
  fitted(width, height) {
    const [[left, right], [top, bottom]] = this.extents;
    const scale = Math.min((width - 2 * PADDING) / (right - left || 1), (height - 2 * PADDING) / (bottom - top || 1));
    return { x: (width - (left + right) * scale) / 2, y: (height - (top + bottom) * scale) / 2, scale };
  }

  onScreen(view, point) {
    return [view.x + this.xs[point] * view.scale, view.y + this.ys[point] * view.scale];
  }

  nearest(view, x, y, reach) {
    const [mapX, mapY] = [(x - view.x) / view.scale, (y - view.y) / view.scale];
    let [best, least] = [-1, (reach / view.scale) ** 2];
    for (let point = 0; point < this.xs.length; point++) {
      const distance = (this.xs[point] - mapX) ** 2 + (this.ys[point] - mapY) ** 2;
      if (distance < least) [best, least] = [point, distance];
    }
    return best;
  }

  paint(canvas, view, isMoving) {
    // Points have no smoothed edges of their own, so at rest they get finer pixels. In motion, speed matters more.
    const density = isMoving ? 1 : 2;
    const [width, height] = [Math.round(view.width * density), Math.round(view.height * density)];
    if (this.image?.width !== width || this.image.height !== height) {
      Object.assign(canvas, { width, height });
      this.image = new ImageData(width, height);
    }
    const pixels = new Uint32Array(this.image.data.buffer).fill(0);
    const radius = Math.min(Math.max(0.24 * (this.spacing * view.scale) ** 0.85, 0.5), LARGEST_RADIUS);
    const scaled = { x: view.x * density, y: view.y * density, scale: view.scale * density, width, height };
    if (this.isSearch) this.stamp(pixels, scaled, radius * density, true);
    this.stamp(pixels, scaled, Math.max(radius, this.leastLitRadius) * density, false);
    canvas.getContext("2d").putImageData(this.image, 0, 0);
  }

  stamp(pixels, { x, y, scale, width, height }, radius, isUnlit) {
    const { xs, ys, inks, colours, unlit } = this;
    const edge = Math.ceil(radius);
    const span = Array.from({ length: 2 * edge + 1 }, (_, place) => place - edge);
    const disc = Int32Array.from(span.flatMap((down) => span.filter((across) => Math.hypot(across, down) <= radius).map((across) => down * width + across)));
    for (let point = 0; point < xs.length; point++) {
      const across = x + xs[point] * scale;
      const down = y + ys[point] * scale;
      if (across < edge || across >= width - edge || down < edge || down >= height - edge) continue;
      if ((inks[point] === unlit) !== isUnlit) continue;
      const centre = (down | 0) * width + (across | 0);
      const colour = colours[inks[point]];
      for (let place = 0; place < disc.length; place++) pixels[centre + disc[place]] = colour;
    }
  }
}
