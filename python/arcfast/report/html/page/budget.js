// Score against budget.

const BUDGETS = {
  seconds: {
    label: "Time",
    format: seconds,
    note: "By when a program was found.",
  },
  evaluations: {
    label: "Evaluations",
    format: BRIEF.format,
    note: "By all that a task evaluated.",
  },
  calls: { label: "Calls", format: BRIEF.format, note: "By all of a task's model calls." },
  dollars: { label: "Dollars", format: dollars, note: "By all that a task cost." },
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
    x: logScale(least, most, width / 65),
    y: linearScale(0, range(curves.map((curve) => curve.total))[1] || 1, 4),
    formatX: BUDGETS[measure].format,
    formatY: percent,
  };
  return chart({ label: "Score against budget", width, height: 180, ...axes }, (px, py) =>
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

function budgetCard() {
  const body = html("div", { class: "stack" });
  const show = (measure) => {
    const curves = budgetCurves(measure);
    const legend = curves.map(({ name, total }) =>
      badge(name, `${name === "right" ? "score" : "fit"} ${(100 * total).toFixed(1)}%`),
    );
    refill(
      body,
      fitted((width) => budgetChart(measure, curves, width), { style: "min-height: 180px" }),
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
  const heading = html(
    "div",
    { class: "bar" },
    html("h2", {}, title),
    html("span", { class: "push" }),
    options,
  );
  return html("section", { class: "card", "aria-label": title }, heading, body);
}
