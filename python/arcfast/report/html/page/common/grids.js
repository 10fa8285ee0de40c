// Draws grids. A grid is [width, digits], row after row, and is drawn with one unit a cell.

import { run } from "./data.js";
import { svg } from "./dom.js";

const EMPTY_CELL = "#3a3d46";
const BASELINE = 0.74; // of a digit, from the top of its cell

// The two marks of a wrong cell, in units of a cell. The frame leaves room for a digit.
const MARKS = {
  cross: { shape: "m.27 .27l.46 .46m0 -.46l-.46 .46", width: 0.11 },
  frame: { shape: "m.08 .08h.84v.84h-.84z", width: 0.09 },
};

export function heightOf([width, digits]) {
  return digits.length / width;
}

export function sizeOf(grid) {
  return `${heightOf(grid)}×${grid[0]}`;
}

function cornerOf([width], index) {
  return `${index % width} ${Math.floor(index / width)}`;
}

// The indices of the cells that differ, or null if the sizes do.
export function wrongCells(grid, target) {
  if (sizeOf(grid) !== sizeOf(target)) return null;
  return [...grid[1]].flatMap((digit, index) => (digit === target[1][index] ? [] : index));
}

// A rectangle for each run of one colour in a row. A cell's shade is its character less "0", so a
// digit is that colour, and the character before "0" is an empty cell.
export function bareGrid(grid, attributes = {}, colorOf = (shade) => run.palette[shade]) {
  const [width, cells] = grid;
  const outlines = new Map();
  for (let start = 0, end = 1; start < cells.length; start = end++) {
    while (end % width && cells[end] === cells[start]) end++;
    const [shade, length] = [cells.charCodeAt(start) - "0".charCodeAt(0), end - start];
    const outline = `M${cornerOf(grid, start)}h${length}v1h${-length}z`;
    outlines.set(shade, (outlines.get(shade) ?? "") + outline);
  }
  const paths = [...outlines].map(([shade, d]) =>
    svg("path", { d, fill: shade < 0 ? EMPTY_CELL : colorOf(shade) }),
  );
  return svg("svg", { viewBox: `0 0 ${width} ${heightOf(grid)}`, ...attributes }, paths);
}

export function ruledGrid(label, grid, colorOf) {
  const attributes = { class: "grid", style: `--columns: ${grid[0]}`, role: "img" };
  const picture = bareGrid(grid, { ...attributes, "aria-label": label }, colorOf);
  picture.append(rulesOf(grid));
  return picture;
}

function rulesOf(grid) {
  const [width, height] = [grid[0], heightOf(grid)];
  let d = "";
  for (let x = 1; x < width; x++) d += `M${x} 0v${height}`;
  for (let y = 1; y < height; y++) d += `M0 ${y}h${width}`;
  return svg("path", { class: "rules", d });
}

// White on black shows on any colour.
export function marksOf(grid, wrong) {
  const paths = Object.entries(MARKS).map(([name, { shape, width }]) => {
    const d = wrong.map((index) => `M${cornerOf(grid, index)}${shape}`).join("");
    return [
      svg("path", { class: name, d, stroke: "#000", "stroke-width": 2 * width }),
      svg("path", { class: name, d, stroke: "#fff", "stroke-width": width }),
    ];
  });
  return svg("g", { class: "wrong" }, paths);
}

// One text for each row and ink, with every digit placed by itself.
export function numeralsOf([width, digits]) {
  const inkOf = ({ digit }) => (run.darkColors.includes(Number(digit)) ? "#fff" : "#000");
  const texts = [];
  for (let row = 0; row * width < digits.length; row++) {
    const cells = [...digits.slice(row * width, (row + 1) * width)]
      .map((digit, column) => ({ digit, column }))
      .filter(({ digit }) => digit >= "0");
    for (const [fill, own] of Map.groupBy(cells, inkOf)) {
      const x = own.map(({ column }) => column + 0.5).join(" ");
      const text = own.map(({ digit }) => digit).join("");
      texts.push(svg("text", { x, y: row + BASELINE, fill }, text));
    }
  }
  return svg("g", { class: "numerals" }, texts);
}
