// Ties the charts of a task's search to the candidate that is open beside them.

import { html, refill, svg } from "../common/dom.js";
import { tone } from "../common/widgets.js";
import { candidateDetails } from "./candidate.js";
import { candidateListCard } from "./candidate_list.js";
import { fitnessCard } from "./fitness.js";
import { swarmCard } from "./swarm.js";
import { treeCard } from "./tree.js";

const CHOSEN_GROWTH = 2.5; // pixels added to the radius of a candidate that gave an attempt

class Explorer {
  constructor(data) {
    this.data = data;
    this.search = data.search;
    this.byId = new Map(this.search.candidates.map((candidate) => [candidate.id, candidate]));
    // Shading by rank tells candidates apart even when their fitnesses are close.
    this.levels = [...new Set(this.search.candidates.map(({ fitness }) => fitness))].sort(
      (a, b) => a - b,
    );
    this.inspector = html("section", { class: "card inspector", "aria-label": "Candidate" });
    this.select(this.search.best);
  }

  select(id) {
    this.selected = id;
    refill(this.inspector, candidateDetails(this, this.data, this.byId.get(id)));
    for (const opener of document.querySelectorAll("[data-id]"))
      opener.classList.toggle("selected", Number(opener.dataset.id) === id);
  }

  // The attributes of an element that opens the candidate.
  opener(id, kind) {
    const onclick = () => {
      this.select(id);
      this.inspector.scrollIntoView({ block: "nearest", behavior: "smooth" });
    };
    const onkeydown = ({ key }) => key === "Enter" && onclick();
    return {
      class: id === this.selected ? `${kind} selected` : kind,
      "data-id": id,
      role: "button",
      tabindex: 0,
      onclick,
      onkeydown,
    };
  }

  // A dot that opens the candidate.
  node(id, cx, cy, radius) {
    const { fits, fitness, origin } = this.byId.get(id);
    const level = (this.levels.indexOf(fitness) + 1) / this.levels.length;
    const style = fits
      ? tone("right")
      : `--tone: color-mix(in srgb, var(--accent) ${100 * level}%, var(--miss))`;
    const r = this.search.chosen.includes(id) ? radius + CHOSEN_GROWTH : radius;
    const title = svg("title", {}, `Candidate ${id}: ${origin}, fitness ${fitness.toFixed(3)}`);
    return svg("circle", { cx, cy, r, style, ...this.opener(id, "node") }, title);
  }
}

export function explorerSection(task, data) {
  const explorer = new Explorer(data);
  const hasParents = data.search.candidates.some(({ links }) => links.length);
  const charts = [
    hasParents ? treeCard(explorer) : candidateListCard(explorer),
    fitnessCard(explorer, task),
    data.search.waypoints > 0 && swarmCard(explorer),
  ];
  return html(
    "div",
    { class: "columns explorer" },
    html("div", { class: "stack" }, charts),
    explorer.inspector,
  );
}
