// Tables of results, and the heat map of similarities.

import {el, hint} from "./dom.js";
import {copyTable} from "./exporting.js";

const MOST_NUMBERED = 8;
const MOVES = {ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0]};

export const shortened = (text, most = 200) => ([...text].length > most ? `${[...text].slice(0, most).join("")}…` : text);
export const prose = (text, properties) => el("td", {className: "prose", ...properties}, shortened(text));
export const score = (value) => el("td", {}, value >= 0 && value <= 1 && el("meter", {value}), ` ${Number(value.toPrecision(4))}`);

export const table = (titles, rows) => el(
  "div", {className: "table", tabIndex: 0, role: "group", ariaLabel: "Results"},
  el("table", {}, el("tr", {}, titles.map((title) => el("th", {}, title))), rows.map((cells) => el("tr", {}, cells))),
);

function cosines(vectors) {
  const units = vectors.map((one) => {
    const length = Math.sqrt(one.reduce((sum, value) => sum + value * value, 0)) || 1;
    return Float32Array.from(one, (value) => value / length);
  });
  return units.map((one) => units.map((other) => {
    let sum = 0;
    for (let at = 0; at < one.length; at++) sum += one[at] * other[at];
    return sum;
  }));
}

// Some models give every pair over 0.7, so the colours span only the values that occur.
function shading(matrix) {
  const lowest = matrix.flat().reduce((one, other) => Math.min(one, other), 0.99);
  return [lowest, (value) => (value - lowest) / (1 - lowest)];
}

function numbered(lines, matrix) {
  const [, shade] = shading(matrix);
  return table(["Cosine similarity", ...lines.map((one) => one.number)], matrix.map((values, index) => [
    prose(`${lines[index].number}. ${lines[index].text}`),
    values.map((value) => {
      const node = el("td", {}, value.toFixed(2));
      node.style.background = `rgb(20 184 166 / ${0.4 * shade(value)})`;
      return node;
    }),
  ]));
}

function heatMap(lines, matrix) {
  const size = lines.length, [lowest, shade] = shading(matrix), pixels = new ImageData(size, size);
  const canvas = el("canvas", {width: size, height: size, tabIndex: 0, role: "img", ariaLabel: "Heat map of cosine similarity"});
  const marker = el("div"), pair = el("div", {ariaLive: "polite"});
  let chosen;
  function choose(places) {
    chosen = places.map((place) => Math.max(0, Math.min(size - 1, Math.floor(place))));
    const [top, left] = chosen.map((place) => `${100 * place / size}%`), side = `${100 / size}%`;
    Object.assign(marker.style, {top, left, width: side, height: side});
    pair.replaceChildren(
      el("strong", {}, `Similarity ${matrix[chosen[0]][chosen[1]].toFixed(3)}`),
      ...chosen.map((place) => hint(`${lines[place].number}. ${shortened(lines[place].text)}`)),
    );
  }
  matrix.flat().forEach((value, index) => pixels.data.set([20, 184, 166, 255 * shade(value)], 4 * index));
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  canvas.onpointermove = canvas.onpointerdown = (event) =>
    choose([event.offsetY / canvas.clientHeight * size, event.offsetX / canvas.clientWidth * size]);
  canvas.onkeydown = (event) => {
    if (!(event.key in MOVES)) return;
    event.preventDefault();
    choose(chosen.map((place, axis) => place + MOVES[event.key][axis]));
  };
  choose([0, 1]);
  return [
    el("div", {className: "heat"}, canvas, marker), pair,
    hint(`The colour grows from ${lowest.toFixed(2)} to 1. Point at a pair, or use the arrow keys.`),
  ];
}

export function similarities(lines, vectors) {
  const matrix = cosines(vectors);
  const rows = () => [
    ["Text", ...lines.map((one) => one.text)],
    ...matrix.map((values, index) => [lines[index].text, ...values.map((value) => Number(value.toFixed(6)))]),
  ];
  return [(lines.length > MOST_NUMBERED ? heatMap : numbered)(lines, matrix), el("div", {}, copyTable(rows))];
}
