// Clusters and their links, laid out by forces from a fixed start, so that the picture is the same at every visit.

import { boxTaker, dataOf, freshSvg, whenSized } from "./drawing.js";

const STEPS = 300;
const LONGEST_LABEL = 26;

function arrange(nodes, links) {
  nodes.forEach((node, place) => {
    Object.assign(node, { x: 60 * Math.sqrt(place + 1) * Math.cos(place * 2.4), y: 60 * Math.sqrt(place + 1) * Math.sin(place * 2.4) });
  });
  const force = d3.layout.force().nodes(nodes).links(links).charge(-900).gravity(0.18).linkDistance(90).linkStrength(0.5).start();
  for (let step = 0; step < STEPS; step++) force.tick();
  force.stop();
}

const shortened = (label) => (label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label);

export default function graph(element) {
  const { nodes, links } = dataOf(element);
  arrange(nodes, links);
  const thickness = d3.scale.linear().domain([0, d3.max(links, (link) => link.weight)]).range([1, 7]);

  whenSized(element, (width, height) => {
    const svg = freshSvg(element, width, height);
    const margin = Math.min(100, width / 6);
    const x = d3.scale.linear().domain(d3.extent(nodes, (node) => node.x)).range([margin, width - margin]);
    const y = d3.scale.linear().domain(d3.extent(nodes, (node) => node.y)).range([40, height - 55]);
    const radius = d3.scale.sqrt().domain([0, d3.max(nodes, (node) => node.size)]).range([5, Math.min(26, width / 25)]);

    const lines = svg.selectAll("line").data(links).enter().append("line").attr({
      x1: ({ source }) => x(source.x),
      y1: ({ source }) => y(source.y),
      x2: ({ target }) => x(target.x),
      y2: ({ target }) => y(target.y),
      "stroke-width": (link) => thickness(link.weight),
    });
    lines.append("title").text((link) => link.phrases.join(" · "));

    const light = (node) => lines.classed("lit", ({ source, target }) => source === node || target === node);
    const discs = svg.selectAll("a").data(nodes).enter().append("a")
      .attr({ href: (node) => node.url, class: (node) => node.hue, "aria-label": (node) => node.label })
      .attr("transform", (node) => `translate(${x(node.x)},${y(node.y)})`)
      .on({ mouseenter: light, focus: light, mouseleave: () => light(null), blur: () => light(null) });
    discs.append("title").text((node) => node.label);
    discs.append("circle").attr("r", (node) => radius(node.size));
    discs.append("text").attr({ y: (node) => radius(node.size) + 14, "unicode-bidi": "plaintext" }).text((node) => shortened(node.label));

    const take = boxTaker();
    discs.classed("crowded", function (node) {
      const { width, height } = this.querySelector("text").getBBox();
      const centre = Math.min(Math.max(x(node.x), width / 2 + 4), element.clientWidth - width / 2 - 4);
      this.querySelector("text").setAttribute("x", centre - x(node.x));
      return !take({ x: centre, y: y(node.y) + radius(node.size), width, height });
    });
  });
}
