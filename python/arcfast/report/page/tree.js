// The family tree: each candidate hangs below its first parent.

const GENERATION = 30;

// Gives each candidate's {x, y}. Those with no relatives are set in rows below the trees.
function treeLayout(candidates, width) {
  const children = new Map(candidates.map(({ id }) => [id, []]));
  for (const { id, links } of candidates) if (links.length) children.get(links[0][0]).push(id);
  const roots = candidates.filter(({ links }) => !links.length).map(({ id }) => id);
  const loners = roots.filter((id) => !children.get(id).length);
  const leaves = [...children.values()].filter((own) => !own.length).length - loners.length;
  const gap = Math.min(40, Math.max(11, (width - 24) / leaves));
  const span = Math.max(width, leaves * gap + 24);

  const places = new Map();
  let next = (span - (leaves - 1) * gap) / 2;
  const place = (id, y) => {
    const below = children.get(id).map((child) => place(child, y + GENERATION));
    const x = below.length ? (below[0] + below.at(-1)) / 2 : (next += gap) - gap;
    places.set(id, { x, y });
    return x;
  };
  for (const id of roots) if (children.get(id).length) place(id, 12);

  const top = leaves ? range([...places.values()].map(({ y }) => y))[1] + GENERATION : 12;
  const across = Math.floor((width - 4) / 22);
  loners.forEach((id, n) => places.set(id, { x: 12 + (n % across) * 22, y: top + Math.floor(n / across) * 22 }));
  return { places, width: span, height: range([...places.values()].map(({ y }) => y))[1] + 12 };
}

// The best candidate and its first parents, back to the root.
function mainLine(explorer) {
  const line = new Set();
  for (let id = explorer.search.best; id !== undefined; id = explorer.byId.get(id).links[0]?.[0]) line.add(id);
  return line;
}

function treeChart(explorer, room) {
  const { candidates } = explorer.search;
  const { places, width, height } = treeLayout(candidates, room);
  const line = mainLine(explorer);
  const edges = candidates.flatMap(({ id, links }) =>
    links.map(([parent, skipped], order) => {
      const [from, to] = [places.get(parent), places.get(id)];
      const middle = (from.y + to.y) / 2;
      const kinds = ["edge", order ? "second" : line.has(id) && "line", skipped && "skips"];
      const d = `M${from.x} ${from.y}C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${to.y}`;
      return svg("path", { class: kinds.filter(Boolean).join(" "), d });
    }),
  );
  const nodes = candidates.map(({ id }) => explorer.node(id, places.get(id).x, places.get(id).y, 5.5));
  return svg("svg", { class: "chart", width, height, role: "group" }, edges, nodes);
}

// With no parents to draw, as after a search, a list says more than dots would.
function rosterCard(explorer) {
  const entries = explorer.search.candidates.map(({ id, source, fits, fitness }) =>
    html(
      "button",
      explorer.opener(id, "entry"),
      html("span", { class: "note" }, id),
      html("code", {}, source.trim().split("\n").at(-1).trim().replace(/^return /, "")),
      fits ? badge("right", "fits") : html("span", { class: "note" }, fitness.toFixed(3)),
    ),
  );
  return card("Candidates", html("div", { class: "tree scroll" }, entries), note("Pick one to open it. None of these derives from another."));
}

function treeCard(explorer) {
  const { candidates } = explorer.search;
  if (!candidates.some(({ links }) => links.length)) return rosterCard(explorer);
  const skips = candidates.some(({ links }) => links.some(([, skipped]) => skipped));
  return card(
    "Family tree",
    fitted((width) => treeChart(explorer, width), { class: "tree scroll" }),
    note(
      "Pick a candidate to open it. Green ones fit, bluer ones are fitter, and large ones gave the attempts. ",
      "Children hang below their parents. ",
      skips && "A dashed line skips generations that are left out.",
    ),
  );
}
