// The family tree: a band for each generation, where a candidate is one below its first parent.
// A candidate's `links` are [parent, generations skipped] pairs, as lineage.py makes them.

import { svg } from "../common/dom.js";
import { clamp } from "../common/range.js";
import { card, note, responsive } from "../common/widgets.js";

// In pixels.
const TREE_HEIGHT = 300; // aimed at; a deep tree is taller and scrolls
const NODE_GAP = { least: 10, most: 44 };
const GENERATION_GAP = { least: 18, most: 56 };
const PADDING = { x: 8, y: 12 };
const NODE_RADIUS = 4.5;

// Each generation's ids, in their parents' order so that no lines cross.
function generationsOf(candidates) {
  const children = Map.groupBy(candidates, ({ links }) => links[0]?.[0]);
  const childrenOf = (parent) => (children.get(parent) ?? []).map(({ id }) => id);
  const generations = [];
  for (let ids = childrenOf(undefined); ids.length; ids = ids.flatMap(childrenOf))
    generations.push(ids);
  return generations;
}

// Gives each candidate's {x, y}. A generation too large for one row is staggered over several.
function treeLayout(candidates, width) {
  const generations = generationsOf(candidates);
  const drop = clamp(TREE_HEIGHT / generations.length, GENERATION_GAP);
  const places = new Map();
  let top = PADDING.y;
  for (const ids of generations) {
    const gap = Math.min(NODE_GAP.most, (width - 2 * PADDING.x) / ids.length);
    const rows = Math.ceil(NODE_GAP.least / gap);
    const left = (width - (ids.length - 1) * gap) / 2;
    ids.forEach((id, n) =>
      places.set(id, { x: left + n * gap, y: top + (n % rows) * NODE_GAP.least }),
    );
    top += (rows - 1) * NODE_GAP.least + drop;
  }
  return { places, height: top - drop + PADDING.y };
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
    explorer.node(id, places.get(id).x, places.get(id).y, NODE_RADIUS),
  );
  return svg("svg", { class: "chart", width, height, role: "group" }, edges, nodes);
}

export function treeCard(explorer) {
  const { candidates } = explorer.search;
  const skips = candidates.some(({ links }) => links.some(([, skipped]) => skipped));
  return card(
    "Family tree",
    responsive((width) => treeChart(explorer, width), { class: "candidates" }),
    note(
      "Pick a candidate to open it. Green ones fit, bluer ones are fitter, ",
      "and large ones gave the attempts. ",
      "The heavy line leads to the best; only along it are second parents drawn. ",
      skips && "A dashed line skips generations that are left out.",
    ),
  );
}
