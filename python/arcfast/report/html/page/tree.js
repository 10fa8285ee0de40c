// The family tree: a band for each generation, where a candidate is one below its first parent.

const TREE_HEIGHT = 300; // aimed at; a deep tree is taller and scrolls
const NODE_GAP = { least: 10, most: 44 };

// Each generation's ids, in their parents' order so that no lines cross.
function generationsOf(candidates) {
  const children = Map.groupBy(candidates, ({ links }) => links[0]?.[0]);
  const generations = [];
  let parents = [undefined];
  while (
    (parents = parents.flatMap((parent) => children.get(parent) ?? []).map(({ id }) => id)).length
  )
    generations.push(parents);
  return generations;
}

// Gives each candidate's {x, y}. A generation too large for one row is staggered over several.
function treeLayout(candidates, width) {
  const generations = generationsOf(candidates);
  const drop = Math.min(56, Math.max(18, TREE_HEIGHT / generations.length));
  const places = new Map();
  let top = 12;
  for (const ids of generations) {
    const gap = Math.min(NODE_GAP.most, (width - 16) / ids.length);
    const rows = Math.ceil(NODE_GAP.least / gap);
    const left = (width - (ids.length - 1) * gap) / 2;
    ids.forEach((id, n) =>
      places.set(id, { x: left + n * gap, y: top + (n % rows) * NODE_GAP.least }),
    );
    top += (rows - 1) * NODE_GAP.least + drop;
  }
  return { places, height: top - drop + 12 };
}

// The best candidate and its first parents, back to the root.
function mainLine(explorer) {
  const line = new Set();
  for (let id = explorer.search.best; id !== undefined; id = explorer.byId.get(id).links[0]?.[0])
    line.add(id);
  return line;
}

function treeChart(explorer, width) {
  const { candidates } = explorer.search;
  const { places, height } = treeLayout(candidates, width);
  const line = mainLine(explorer);
  const edges = candidates.flatMap(({ id, links }) =>
    (line.has(id) ? links : links.slice(0, 1)).map(([parent, skipped], order) => {
      const [from, to] = [places.get(parent), places.get(id)];
      const middle = (from.y + to.y) / 2;
      const kinds = ["edge", order ? "second" : line.has(id) && "line", skipped && "skips"];
      const d = `M${from.x} ${from.y}C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${to.y}`;
      return svg("path", { class: kinds.filter(Boolean).join(" "), d });
    }),
  );
  const nodes = candidates.map(({ id }) =>
    explorer.node(id, places.get(id).x, places.get(id).y, 4.5),
  );
  return svg("svg", { class: "chart", width, height, role: "group" }, edges, nodes);
}

// With no parents to draw, as after a search, a list says more than dots would.
function rosterCard(explorer) {
  const entries = explorer.search.candidates.map((candidate) =>
    html(
      "button",
      explorer.opener(candidate.id, "entry"),
      html("span", { class: "note" }, candidate.id),
      candidate.predictions[0] ? bareGrid(candidate.predictions[0]) : html("span"),
      html("code", {}, gistOf(candidate)),
      html(
        "span",
        { class: "note" },
        candidate.fits ? badge("right", "fits") : candidate.fitness.toFixed(3),
      ),
    ),
  );
  return card(
    "Candidates",
    html("div", { class: "tree" }, entries),
    note("Each with its first test output. Pick one to open it; none derives from another."),
  );
}

function treeCard(explorer) {
  const { candidates } = explorer.search;
  if (!candidates.some(({ links }) => links.length)) return rosterCard(explorer);
  const skips = candidates.some(({ links }) => links.some(([, skipped]) => skipped));
  return card(
    "Family tree",
    fitted((width) => treeChart(explorer, width), { class: "tree" }),
    note(
      "Pick a candidate to open it. Green ones fit, bluer ones are fitter, and large ones gave the attempts. ",
      "The heavy line leads to the best; only along it are second parents drawn. ",
      skips && "A dashed line skips generations that are left out.",
    ),
  );
}
