// How a search moved: fitness over time, and the swarm's paths.

function fitnessChart(explorer, end, width) {
  const { records, cloud, candidates } = explorer.search;
  const [lowest] = range(
    [...records, ...cloud].map(([, fitness]) => fitness).concat(candidates.map((c) => c.fitness)),
  );
  const y = linearScale(Math.min(lowest, 0.96), 1, 4);
  const axes = { x: linearScale(0, end, width / 110), y, formatX: seconds, formatY: BRIEF.format };
  return chart({ label: "Fitness over time", width, height: 170, ...axes }, (px, py) => [
    stepCurve(
      records.map(([time, fitness]) => [px(time), py(fitness)]),
      px(end),
      py(y.ticks[0]),
      tone("accent"),
    ),
    svg("path", {
      class: "cloud",
      d: cloud.map(([time, fitness]) => `M${px(time)} ${py(fitness)}h0`).join(""),
    }),
    candidates.map((candidate) =>
      explorer.node(candidate.id, px(candidate.seconds), py(candidate.fitness), 3.5),
    ),
  ]);
}

function fitnessCard(explorer, task) {
  const { cloud, total } = explorer.search;
  const end = Math.max(task.seconds, range(cloud.map(([time]) => time))[1]);
  return card(
    "Fitness over time",
    fitted((width) => fitnessChart(explorer, end, width), { style: "min-height: 170px" }),
    note(
      "The line follows the fittest so far, by when each was found. ",
      cloud.length < total &&
        `The dots are ${WHOLE.format(cloud.length)} of ${counted(total, "candidate")}, evenly spaced.`,
    ),
  );
}

function swarmChart(explorer, width) {
  const paths = explorer.search.paths.filter((path) => path.length);
  const height = 280;
  const [[left, right], [top, bottom]] = [1, 2].map((axis) =>
    range(paths.flat().map((stop) => stop[axis])),
  );
  const scale = Math.min((width - 28) / (right - left), (height - 28) / (bottom - top), 1e6);
  const px = (x) => width / 2 + scale * (x - (left + right) / 2);
  const py = (y) => height / 2 + scale * (y - (top + bottom) / 2);
  const trails = paths.map((path, index) => {
    const points = path.map(([, x, y]) => [px(x), py(y)]);
    const dot = (kind, [cx, cy]) =>
      svg("circle", { class: kind, cx, cy, r: kind === "end" ? 10 : 7 });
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
      .map((stop) => [stop[0], stop]),
  );
  const nodes = [...visited.values()].map(([id, x, y]) => explorer.node(id, px(x), py(y), 3));
  return svg("svg", { class: "chart", width, height, role: "group" }, trails, nodes);
}

function swarmCard(explorer) {
  const { paths, waypoints } = explorer.search;
  const shown = paths.flat().length;
  return card(
    "Swarm",
    fitted((width) => swarmChart(explorer, width)),
    note(
      `${counted(paths.length, "particle")}, each from a ring to a disc, on the two principal axes of their positions. `,
      shown < waypoints && `${WHOLE.format(shown)} of ${counted(waypoints, "position")} are drawn.`,
    ),
  );
}
