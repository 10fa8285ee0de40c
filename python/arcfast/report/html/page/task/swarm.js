// The paths of the swarm's particles. A path is a list of [candidate, x, y] waypoints.

import { svg } from "../common/dom.js";
import { counted, whole } from "../common/format.js";
import { range } from "../common/range.js";
import { card, note, responsive } from "../common/widgets.js";

const HEIGHT = 280;
const PADDING = 14;
const RADIUS = { start: 7, end: 10, node: 3 };
const LARGEST_SCALE = 1e6; // keeps the scale finite where no particle has moved

function swarmChart(explorer, width) {
  const paths = explorer.search.paths.filter((path) => path.length);
  const [[left, right], [top, bottom]] = [1, 2].map((axis) =>
    range(paths.flat().map((waypoint) => waypoint[axis])),
  );
  const scale = Math.min(
    (width - 2 * PADDING) / (right - left),
    (HEIGHT - 2 * PADDING) / (bottom - top),
    LARGEST_SCALE,
  );
  const px = (x) => width / 2 + scale * (x - (left + right) / 2);
  const py = (y) => HEIGHT / 2 + scale * (y - (top + bottom) / 2);
  const trails = paths.map((path, index) => {
    const points = path.map(([, x, y]) => [px(x), py(y)]);
    const dot = (kind, [cx, cy]) => svg("circle", { class: kind, cx, cy, r: RADIUS[kind] });
    return svg(
      "g",
      { style: `--tone: oklch(0.66 0.16 ${(30 + (index * 360) / paths.length) % 360})` },
      svg("title", {}, `Particle ${index + 1}`),
      svg("path", { class: "trail", d: `M${points.join("L")}` }),
      dot("start", points[0]),
      dot("end", points.at(-1)),
    );
  });
  const visited = new Map(
    paths
      .flat()
      .filter(([id]) => explorer.byId.has(id))
      .map((waypoint) => [waypoint[0], waypoint]),
  );
  const nodes = [...visited.values()].map(([id, x, y]) =>
    explorer.node(id, px(x), py(y), RADIUS.node),
  );
  return svg("svg", { class: "chart", width, height: HEIGHT, role: "group" }, trails, nodes);
}

export function swarmCard(explorer) {
  const { paths, waypoints } = explorer.search;
  const shown = paths.flat().length;
  return card(
    "Swarm",
    responsive((width) => swarmChart(explorer, width)),
    note(
      `${counted(paths.length, "particle")}, each from a ring to a disc, `,
      "on the two principal axes of their positions. ",
      shown < waypoints && `${whole(shown)} of ${counted(waypoints, "position")} are drawn.`,
    ),
  );
}
