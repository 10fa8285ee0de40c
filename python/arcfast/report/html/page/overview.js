// The first page.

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

// A tile for each task, sized so that together they fill about the height of the chart beside them.
function mosaicCard() {
  const side = Math.min(28, Math.max(4, Math.floor(Math.sqrt(66000 / run.tasks.length))));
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
    badge(verdict, `${WHOLE.format(count)} ${verdict}`),
  );
  const mosaic = html(
    "div",
    { class: "mosaic", style: `--tile: ${side}px`, "aria-hidden": true },
    tiles,
  );
  return card("Results", mosaic, html("div", { class: "bar note" }, legend));
}

function overviewPage() {
  return [
    masthead(),
    html("div", { class: "figures" }, run.figures.map(figureCard)),
    html("div", { class: "columns" }, mosaicCard(), budgetCard()),
    listCard(),
    html(
      "footer",
      {},
      html(
        "p",
        {},
        "A program fits if it reproduces every example. A near miss gets at least 90% of the examples' cells right, with at most half the mistakes of copying the input.",
      ),
      html(
        "p",
        {},
        "To keep this file small, a task's page may leave out candidates, model calls and the middle of long texts; it says so where it does.",
      ),
      html(
        "p",
        {},
        `Built ${new Date(run.built * 1000).toLocaleString()} from a run of arcfast ${run.version}.`,
      ),
    ),
  ];
}
