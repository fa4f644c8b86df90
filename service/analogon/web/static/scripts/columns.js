// A column for each period.

import { dataOf, freshSvg, number, whenSized } from "./drawing.js";

const MARGIN = { top: 8, right: 4, bottom: 24, left: 42 };
const LABEL_WIDTH = 105;
const WIDEST_STEP = 90;

export default function columns(figure) {
  const { labels, values } = dataOf(figure);
  whenSized(figure, (width, height) => {
    const svg = freshSvg(figure, width, height);
    const right = Math.min(width - MARGIN.right, MARGIN.left + values.length * WIDEST_STEP);
    const x = d3.scale.ordinal().domain(d3.range(values.length)).rangeBands([MARGIN.left, right], 0.18);
    const y = d3.scale.linear().domain([0, d3.max(values) || 1]).range([height - MARGIN.bottom, MARGIN.top]);
    const every = Math.ceil((values.length * LABEL_WIDTH) / (width - MARGIN.left));
    const labelled = x.domain().filter((place) => place % every === 0 && x(place) + LABEL_WIDTH / 2 < width);
    const ticks = y.ticks(height / 45).filter(Number.isInteger);

    svg.append("g").attr("transform", `translate(${MARGIN.left})`)
      .call(d3.svg.axis().scale(y).orient("left").tickValues(ticks).tickFormat(number).innerTickSize(MARGIN.left - width));
    svg.append("g").attr("transform", `translate(0,${y(0) + 6})`)
      .call(d3.svg.axis().scale(x).tickValues(labelled).tickFormat((place) => labels[place]).innerTickSize(0));
    svg.selectAll("rect").data(values).enter().append("rect")
      .attr({ x: (_, place) => x(place), y, width: x.rangeBand(), height: (value) => y(0) - y(value), rx: 1.5 })
      .append("title").text((value, place) => `${labels[place]}: ${number(value)}`);
  });
}
