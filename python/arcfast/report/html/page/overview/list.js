// The task list. Its order and filter last while task pages are open.

import { loadTask, run } from "../common/data.js";
import { html, refill } from "../common/dom.js";
import { dollars, duration, percent, whole } from "../common/format.js";
import { bareGrid } from "../common/grids.js";
import { badge, button, card, choices, note } from "../common/widgets.js";

const ROWS_AT_ONCE = 500;
const listing = { verdict: null, query: "", column: null, sign: 1, rows: ROWS_AT_ONCE };

// Null where the figure is zero for every task.
function numberColumn(title, name, format) {
  if (!run.tasks.some((task) => task[name])) return null;
  const key = (task) => task[name];
  return { title, class: "number minor", key, cell: (task) => format(key(task)) };
}

// A column that has a `key` can be sorted by it.
const COLUMNS = [
  {
    title: "Task",
    class: "id",
    key: (task) => task.id,
    cell: (task) => html("a", { href: task.link }, task.id),
  },
  { title: "First example", cell: preview },
  {
    title: "Verdict",
    key: (task) => run.verdicts.indexOf(task.verdict),
    cell: (task) => badge(task.verdict),
  },
  numberColumn("Example cells right", "accuracy", percent),
  numberColumn("Time", "seconds", duration),
  numberColumn("Evaluations", "evaluations", whole),
  numberColumn("Calls", "calls", whole),
  numberColumn("Cost", "dollars", dollars),
].filter(Boolean);

// A preview is drawn only when it comes near the screen, since that unpacks its task.
const previews = new IntersectionObserver(
  (entries) =>
    entries.filter((entry) => entry.isIntersecting).forEach(({ target }) => drawPreview(target)),
  { rootMargin: "300px" },
);

function preview(task) {
  const box = html("div", { class: "preview", "data-index": task.index, "aria-hidden": true });
  previews.observe(box);
  return box;
}

async function drawPreview(box) {
  previews.unobserve(box);
  const [input, output] = (await loadTask(run.tasks[box.dataset.index])).examples[0];
  refill(box, bareGrid(input), "→", bareGrid(output));
}

export function listedTasks() {
  const { verdict, query, column, sign } = listing;
  const wanted = query.trim().toLowerCase();
  const tasks = run.tasks.filter(
    (task) => (!verdict || task.verdict === verdict) && task.id.toLowerCase().includes(wanted),
  );
  const order = (a, b) => (a > b) - (a < b);
  return column ? tasks.sort((a, b) => sign * order(column.key(a), column.key(b))) : tasks;
}

export function verdictCounts() {
  const counts = run.verdicts.map((verdict) => [
    verdict,
    run.tasks.filter((task) => task.verdict === verdict).length,
  ]);
  return counts.filter(([, count]) => count);
}

function taskRow(task) {
  const onclick = ({ target }) => target.closest("a") || location.assign(task.link);
  return html(
    "tr",
    { onclick },
    COLUMNS.map((column) => html("td", { class: column.class }, column.cell(task))),
  );
}

export function listCard() {
  const body = html("tbody");
  const foot = html("div");
  const headings = COLUMNS.map((column) => {
    const onclick = () => change({ column, sign: listing.column === column ? -listing.sign : 1 });
    const label = html("button", column.key ? { onclick } : { disabled: "" }, column.title);
    return html("th", { class: column.class }, label);
  });

  function change(changes) {
    Object.assign(listing, changes);
    const tasks = listedTasks();
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[COLUMNS.indexOf(listing.column)]?.setAttribute(
      "aria-sort",
      listing.sign > 0 ? "ascending" : "descending",
    );
    previews.disconnect();
    refill(body, tasks.slice(0, listing.rows).map(taskRow));
    const more = () => change({ rows: listing.rows + ROWS_AT_ONCE });
    const hidden = tasks.length - listing.rows;
    refill(
      foot,
      !tasks.length && note("No task matches."),
      hidden > 0 && button(`Show more (${whole(hidden)} left)`, null, more),
    );
  }

  change({});
  const filters = verdictCounts().map(([verdict, count]) => [
    verdict,
    badge(verdict, `${verdict} ${whole(count)}`),
  ]);
  const oninput = ({ target }) => change({ query: target.value });
  return card(
    "Tasks",
    html(
      "div",
      { class: "bar" },
      choices([[null, `all ${whole(run.tasks.length)}`], ...filters], listing.verdict, (verdict) =>
        change({ verdict }),
      ),
      html("input", {
        class: "push",
        type: "search",
        placeholder: "Find a task",
        "aria-label": "Find a task",
        value: listing.query,
        oninput,
      }),
    ),
    html(
      "div",
      { class: "scroll" },
      html("table", {}, html("thead", {}, html("tr", {}, headings)), body),
    ),
    foot,
  );
}
