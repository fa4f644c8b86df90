// Clusters as tiles whose areas follow their sizes. Each is a link, so drilling down has an address and a way back.

import { dataOf, number, whenSized } from "./drawing.js";

const LINE_HEIGHT = 1.3;

function tiled(items, size, width, height) {
  const layout = d3.layout.treemap().size([width, height]).ratio(1).value(size).sort(null);
  const children = items.map((item) => ({ item }));
  // D3 begins with the last child, in the top left corner.
  layout.nodes({ children: children.toReversed() });
  return children;
}

export default function treemap(element) {
  const clusters = dataOf(element);
  whenSized(element, (width, height) => {
    d3.select(element).selectAll("a").remove();
    const tiles = d3.select(element).selectAll("a").data(tiled(clusters, ({ item }) => item.size, width, height))
      .enter().append("a")
      .attr("href", ({ item }) => item.url)
      .attr("title", ({ item }) => item.label)
      .attr("dir", "auto")
      .attr("class", ({ item, dx, dy }) => `tile ${item.hue} ${Math.min(dx, dy) < 64 ? "tiny" : ""}`)
      .style({ left: ({ x }) => `${x}px`, top: ({ y }) => `${y}px`, width: ({ dx }) => `${dx}px`, height: ({ dy }) => `${dy}px` });

    tiles.append("svg").attr("aria-hidden", true).selectAll("rect")
      .data(({ item, dx, dy }) => (item.parts.length ? tiled(item.parts, (part) => part.item, dx, dy) : []))
      .enter().append("rect")
      .attr({ x: ({ x }) => x - 2, y: ({ y }) => y - 2, width: ({ dx }) => dx, height: ({ dy }) => dy });

    const fontSize = ({ dx, dy }) => Math.max(11, Math.min(18, Math.sqrt(dx * dy) / 12, dx / 8));
    tiles.append("span").attr("class", "name").text(({ item }) => item.label)
      .style("font-size", (tile) => `${fontSize(tile)}px`)
      .style("-webkit-line-clamp", (tile) => Math.max(1, Math.floor((tile.dy - 34) / (fontSize(tile) * LINE_HEIGHT))));
    tiles.append("span").attr("class", "size").text(({ item }) => number(item.size));
  });
}
