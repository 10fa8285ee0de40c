// The chart of fitness over time.

import { chart, linearScale, stepCurve } from "../common/charts.js";
import { svg } from "../common/dom.js";
import { brief, counted, duration, whole } from "../common/format.js";
import { range } from "../common/range.js";
import { card, note, responsive, tone } from "../common/widgets.js";

const HEIGHT = 170;
const PIXELS_A_TICK = 110;
const NODE_RADIUS = 3.5;
const HIGHEST_FLOOR = 0.96; // of the fitness axis, which so has a length even if every program fits

function fitnessChart(explorer, end, width) {
  const { improvements, cloud, candidates } = explorer.search;
  const [lowest] = range(
    [...improvements, ...cloud]
      .map(([, fitness]) => fitness)
      .concat(candidates.map((c) => c.fitness)),
  );
  const y = linearScale(Math.min(lowest, HIGHEST_FLOOR), 1, 4);
  const axes = {
    x: linearScale(0, end, width / PIXELS_A_TICK),
    y,
    formatX: duration,
    formatY: brief,
  };
  return chart({ label: "Fitness over time", width, height: HEIGHT, ...axes }, (px, py) => [
    stepCurve(
      improvements.map(([time, fitness]) => [px(time), py(fitness)]),
      px(end),
      py(y.ticks[0]),
      tone("accent"),
    ),
    svg("path", {
      class: "cloud",
      d: cloud.map(([time, fitness]) => `M${px(time)} ${py(fitness)}h0`).join(""),
    }),
    candidates.map((candidate) =>
      explorer.node(candidate.id, px(candidate.seconds), py(candidate.fitness), NODE_RADIUS),
    ),
  ]);
}

export function fitnessCard(explorer, task) {
  const { cloud, total } = explorer.search;
  const end = Math.max(task.seconds, range(cloud.map(([time]) => time))[1]);
  return card(
    "Fitness over time",
    responsive((width) => fitnessChart(explorer, end, width), { style: `min-height: ${HEIGHT}px` }),
    note(
      "The line follows the fittest so far, by when each was found. ",
      cloud.length < total &&
        `The dots are ${whole(cloud.length)} of ${counted(total, "candidate")}, evenly spaced.`,
    ),
  );
}
