// The chart of score against budget: what the run would have scored with less for each task.

import { MARGIN, chart, linearScale, logScale, stepCurve } from "../common/charts.js";
import { run } from "../common/data.js";
import { html, refill } from "../common/dom.js";
import { brief, dollars, duration, percent } from "../common/format.js";
import { range } from "../common/range.js";
import { badge, choices, responsive, spacer, tone } from "../common/widgets.js";

const HEIGHT = 180;
const PIXELS_A_TICK = 65;

const BUDGETS = {
  seconds: {
    label: "Time",
    format: duration,
    note: "A task counts from when its program was found.",
  },
  evaluations: {
    label: "Evaluations",
    format: brief,
    note: "A task counts all of its evaluations.",
  },
  calls: { label: "Calls", format: brief, note: "A task counts all of its model calls." },
  dollars: { label: "Dollars", format: dollars, note: "A task counts all of its cost." },
};

// Each curve as [budget, share] points.
function budgetCurves(measure) {
  const cost = (task, moment) => (measure === "seconds" ? moment : task[measure]);
  const scored = run.tasks.filter((task) => task.answers);
  const fits = run.tasks
    .filter((task) => task.fitAt !== null)
    .map((task) => [cost(task, task.fitAt), 1 / run.tasks.length]);
  const right = scored.flatMap((task) =>
    task.rightAt.map((moment) => [cost(task, moment), 1 / task.answers / scored.length]),
  );
  return Object.entries(scored.length ? { fits, right } : { fits }).map(([name, gains]) => {
    let total = 0;
    const points = gains
      .sort((a, b) => a[0] - b[0])
      .map(([budget, gain]) => [budget, (total += gain)]);
    return { name, points: [[0, 0], ...points], total };
  });
}

function budgetChart(measure, curves, width) {
  const spent = [
    ...curves.flatMap(({ points }) => points.map(([x]) => x)),
    ...run.tasks.map((task) => task[measure]),
  ];
  const [least, most] = spent.some(Boolean) ? range(spent.filter(Boolean)) : [1, 1];
  const axes = {
    x: logScale(least, most, width / PIXELS_A_TICK),
    y: linearScale(0, range(curves.map((curve) => curve.total))[1] || 1, 4),
    formatX: BUDGETS[measure].format,
    formatY: percent,
  };
  return chart({ label: "Score against budget", width, height: HEIGHT, ...axes }, (px, py) =>
    curves.map(({ name, points }) =>
      stepCurve(
        points.map(([x, y]) => [px(x), py(y)]),
        width - MARGIN.right,
        py(0),
        tone(name),
      ),
    ),
  );
}

export function budgetCard() {
  const body = html("div", { class: "stack" });
  const show = (measure) => {
    const curves = budgetCurves(measure);
    // Rounded as the score above it is, and so not by `percent`.
    const legend = curves.map(({ name, total }) =>
      badge(name, `${name === "right" ? "score" : "fit"} ${(100 * total).toFixed(1)}%`),
    );
    refill(
      body,
      responsive((width) => budgetChart(measure, curves, width), {
        style: `min-height: ${HEIGHT}px`,
      }),
      html(
        "div",
        { class: "bar note" },
        legend.reverse(),
        html("span", { class: "push" }, BUDGETS[measure].note),
      ),
    );
  };
  show("seconds");
  const used = Object.entries(BUDGETS).filter(([measure]) =>
    run.tasks.some((task) => task[measure]),
  );
  const options = choices(
    used.map(([measure, { label }]) => [measure, label]),
    "seconds",
    show,
  );
  const title = run.tasks.some((task) => task.answers)
    ? "Score against budget"
    : "Fits against budget";
  const heading = html("div", { class: "bar" }, html("h2", {}, title), spacer(), options);
  return html("section", { class: "card", "aria-label": title }, heading, body);
}
