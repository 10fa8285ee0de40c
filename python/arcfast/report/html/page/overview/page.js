// The overview: the whole run's figures, charts and task list.

import { run } from "../common/data.js";
import { html } from "../common/dom.js";
import { percent, whole } from "../common/format.js";
import { bareGrid } from "../common/grids.js";
import { clamp } from "../common/range.js";
import { badge, card, note, tone } from "../common/widgets.js";
import { budgetCard } from "./budget.js";
import { listCard, verdictCounts } from "./list.js";

const MOSAIC_AREA = 66000; // in square pixels; about that of the chart beside it
const TILE = { least: 4, most: 28 };

function masthead() {
  const logo = bareGrid([3, "100140142"], { class: "logo", "aria-hidden": true });
  const names = html("div", {}, html("h1", {}, run.name), note(run.facts.join(" · ")));
  return html("header", { class: "masthead" }, logo, names);
}

function figureCard([label, value, detail]) {
  return html(
    "div",
    { class: "card" },
    html("h3", {}, label),
    html("strong", {}, value),
    note(detail),
  );
}

// A tile for each task, in the colour of its verdict.
function mosaicCard() {
  const side = clamp(Math.floor(Math.sqrt(MOSAIC_AREA / run.tasks.length)), TILE);
  const tiles = run.verdicts.map((verdict) =>
    run.tasks
      .filter((task) => task.verdict === verdict)
      .map((task) =>
        html("a", {
          href: task.link,
          title: `${task.id}: ${verdict}`,
          style: tone(verdict),
          tabindex: -1,
        }),
      ),
  );
  const legend = verdictCounts().map(([verdict, count]) =>
    badge(verdict, `${whole(count)} ${verdict}`),
  );
  const mosaic = html(
    "div",
    { class: "mosaic", style: `--tile: ${side}px`, "aria-hidden": true },
    tiles,
  );
  return card("Verdicts", mosaic, html("div", { class: "bar note" }, legend));
}

function footer() {
  const paragraphs = [
    "A program fits if it reproduces every example. A near miss gets at least " +
      `${percent(run.nearAccuracy)} of the examples' cells right, with at most half the mistakes ` +
      "of copying the input.",
    "To keep this file small, a task's page may leave out candidates, model calls and the middle " +
      "of long texts; it says so where it does.",
    `Built ${new Date(run.built * 1000).toLocaleString()} from a run of arcfast ${run.version}.`,
  ];
  return html(
    "footer",
    {},
    paragraphs.map((text) => html("p", {}, text)),
  );
}

export function overviewPage() {
  return [
    masthead(),
    html("div", { class: "figures" }, run.figures.map(figureCard)),
    html("div", { class: "columns" }, mosaicCard(), budgetCard()),
    listCard(),
    footer(),
  ];
}
