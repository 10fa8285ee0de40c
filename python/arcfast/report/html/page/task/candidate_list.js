// A list of the candidates, in place of the family tree where none has a parent.

import { synopsisOf } from "../common/code.js";
import { html } from "../common/dom.js";
import { bareGrid } from "../common/grids.js";
import { badge, card, note } from "../common/widgets.js";

export function candidateListCard(explorer) {
  const entries = explorer.search.candidates.map((candidate) =>
    html(
      "button",
      explorer.opener(candidate.id, "entry"),
      html("span", { class: "note" }, candidate.id),
      candidate.predictions[0] ? bareGrid(candidate.predictions[0]) : html("span"),
      html("code", {}, synopsisOf(candidate)),
      html(
        "span",
        { class: "note" },
        candidate.fits ? badge("right", "fits") : candidate.fitness.toFixed(3),
      ),
    ),
  );
  return card(
    "Candidates",
    html("div", { class: "candidates" }, entries),
    note("Each with its first test output. Pick one to open it; none derives from another."),
  );
}
