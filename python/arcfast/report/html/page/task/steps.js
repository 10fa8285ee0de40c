// Each named step of the best program, on a few inputs, as steps.py gives them.

import { run } from "../common/data.js";
import { html, refill } from "../common/dom.js";
import { counted } from "../common/format.js";
import { numeralsOf, ruledGrid } from "../common/grids.js";
import { LARGE, gallery, outcomePanel, panel } from "../common/panels.js";
import { card, choices, note } from "../common/widgets.js";

const MOST_IN_LEGEND = 10;
const GOLDEN_ANGLE = 137.5; // as a step of hue, it keeps neighbouring objects far apart

// Gives the function from a shade to its colour.
function shadesOf({ kind, levels }) {
  if (kind === "colors") return (shade) => run.palette[shade];
  if (kind === "mask") return () => "#fff";
  if (kind === "objects") return (shade) => `oklch(0.75 0.15 ${(shade * GOLDEN_ANGLE) % 360})`;
  // A measure goes from dark violet to light yellow.
  return (shade) => {
    const rank = (shade + 1) / levels.length;
    return `oklch(${0.4 + 0.53 * rank} 0.14 ${290 - 190 * rank})`;
  };
}

function legendOf(step) {
  const { kind, count, levels, most } = step;
  if (kind !== "measure")
    return count != null && counted(count, kind === "mask" ? "cell" : "object");
  if (levels.length > MOST_IN_LEGEND) return `${levels[0]} (dark) to ${most} (light)`;
  return levels.map((level, shade) =>
    html("span", { class: "badge", style: `--tone: ${shadesOf(step)(shade)}` }, level),
  );
}

function stepPanel(step) {
  const { name, grid, text } = step;
  const picture = grid ? ruledGrid(name, grid, shadesOf(step)) : html("pre", {}, text);
  if (step.kind === "colors") picture.append(numeralsOf(grid));
  const legend = html("span", { class: "legend" }, grid && legendOf(step));
  return html("figure", {}, picture, html("figcaption", {}, html("code", {}, name), legend));
}

export function stepsCard(data, best) {
  const inputs = [...data.examples.map(([input]) => input), ...data.tests];
  const made = [...best.outputs, ...best.predictions];
  const targets = [...data.examples.map(([, output]) => output), ...data.answers];
  // The same titles as task_page.py gives the inputs whose steps it includes.
  const titles = [
    ...data.exampleNumbers.map((number) => `Example ${number}`),
    ...data.tests.map((_, n) => `Test ${n + 1}`),
  ];
  const body = html("div");
  const show = (title) => {
    const [n, [, steps]] = [titles.indexOf(title), data.steps.find(([own]) => own === title)];
    const result = outcomePanel("result", made[n], best.errors[n], targets[n]);
    const panels = [panel("grid", inputs[n]), steps.map(stepPanel), result];
    refill(body, gallery(data, LARGE, html("div", { class: "panels steps" }, panels)));
  };
  const [[first]] = data.steps;
  show(first);
  const options = data.steps.map(([title]) => [title, title]);
  const bar = html(
    "div",
    { class: "bar" },
    choices(options, first, show),
    note("Grey cells are empty."),
  );
  return card("Steps", bar, body);
}
