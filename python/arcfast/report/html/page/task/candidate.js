// One candidate in full.

import { codeBlock } from "../common/code.js";
import { html } from "../common/dom.js";
import { duration } from "../common/format.js";
import { SMALL, gallery, outcomePanel, pair } from "../common/panels.js";
import { badge, button, folded, note, spacer } from "../common/widgets.js";
import { exchange } from "./conversation.js";

export function programOf({ explanation, source }) {
  return [explanation && html("p", { class: "prose" }, explanation), codeBlock(source)];
}

function outputsOf(data, { outputs, predictions, errors }) {
  const examples = outputs.map((grid, n) =>
    outcomePanel(`example ${data.exampleNumbers[n]}`, grid, errors[n], data.examples[n][1]),
  );
  const tests = predictions.map((grid, n) =>
    outcomePanel(`test ${n + 1}`, grid, errors[outputs.length + n], data.answers[n]),
  );
  return gallery(data, SMALL, pair("Outputs", examples, tests));
}

export function candidateDetails(explorer, data, candidate) {
  const { search } = explorer;
  const facts = [
    candidate.origin,
    `step ${candidate.step}`,
    `at ${duration(candidate.seconds)}`,
    ...Object.entries({ fitness: candidate.fitness, ...candidate.scores }).map(
      ([name, value]) => `${name} ${value.toFixed(3)}`,
    ),
  ];
  const parents = candidate.parents.map((id) =>
    explorer.byId.has(id)
      ? button(`Parent ${id}`, null, () => explorer.select(id))
      : note(`parent ${id} is left out`),
  );
  const call = search.calls.find(({ key }) => key === candidate.exchange);
  return [
    html(
      "div",
      { class: "bar" },
      html("h2", {}, `Candidate ${candidate.id}`),
      candidate.fits && badge("right", "fits"),
      spacer(),
      parents,
    ),
    note(facts.join(" · ")),
    candidate.change && html("p", { class: "prose" }, html("b", {}, "Change: "), candidate.change),
    programOf(candidate),
    outputsOf(data, candidate),
    call && folded("Model exchange", () => exchange(data, call)),
  ];
}
