// Grids with captions, and groups of them that share a cell size.

import { html } from "./dom.js";
import { heightOf, marksOf, numeralsOf, ruledGrid, sizeOf, wrongCells } from "./grids.js";
import { range } from "./range.js";

// The pixels that a task's largest grid aims at: in a card of its own, and beside code.
export const LARGE = 190;
export const SMALL = 125;
const LONGEST_RULED = 48; // beyond it, cells are so small that lines would hide their colours

function judgement(wrong) {
  if (wrong?.length === 0) return html("b", { class: "right" }, "right");
  return html("b", {}, wrong ? `${wrong.length} wrong` : "wrong size");
}

// A captioned grid, marked against `target` if there is one.
export function panel(caption, grid, target, ...remarks) {
  const wrong = target && wrongCells(grid, target);
  const picture = ruledGrid(`${caption} ${sizeOf(grid)}`, grid);
  picture.append(marksOf(grid, wrong ?? []), numeralsOf(grid));
  return html(
    "figure",
    {},
    picture,
    html(
      "figcaption",
      {},
      caption,
      " ",
      html("small", {}, sizeOf(grid)),
      target && judgement(wrong),
      remarks,
    ),
  );
}

// What a program gave for one input: a grid, or an error.
export function outcomePanel(caption, grid, error, target) {
  if (grid) return panel(caption, grid, target);
  return html(
    "figure",
    {},
    html("pre", { class: "failure" }, error),
    html("figcaption", {}, caption),
  );
}

// The panels of one example or test, under a title.
export function pair(title, ...panels) {
  return html(
    "div",
    { class: "pair" },
    html("h3", {}, title),
    html("div", { class: "panels" }, panels),
  );
}

// Gives all of a task's grids one cell size, at which the largest is at most about `extent` pixels.
export function gallery(data, extent, ...children) {
  const grids = [...data.examples.flat(), ...data.tests, ...data.answers].filter(Boolean);
  const [, longest] = range(grids.flatMap((grid) => [grid[0], heightOf(grid)]));
  const style = `--extent: ${extent}px; --longest: ${longest}`;
  return html(
    "div",
    { class: longest > LONGEST_RULED ? "gallery dense" : "gallery", style },
    children,
  );
}
