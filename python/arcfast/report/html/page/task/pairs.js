// The cards of a task's examples, and of its test inputs with their predictions.

import { html } from "../common/dom.js";
import { counted, percent } from "../common/format.js";
import { LARGE, gallery, outcomePanel, pair, panel } from "../common/panels.js";
import { card, folded, note } from "../common/widgets.js";

const ATTEMPTS = 2;

function drawnNote(shown, total, noun, which) {
  return shown < total && note(`${shown} of ${counted(total, noun)} are drawn${which}.`);
}

// The best program's output is drawn only where it misses.
export function examplesCard(data, best) {
  const examples = data.examples.map(([input, output], n) => {
    const made = best?.outputs[n];
    const misses = best && String(made) !== String(output);
    const outcome = misses && outcomePanel("program", made, best.errors[n], output);
    const title = `Example ${data.exampleNumbers[n]}`;
    return pair(title, panel("input", input), panel("output", output), outcome);
  });
  const which = ", first those that the best program misses";
  return card(
    "Examples",
    gallery(data, LARGE, examples),
    drawnNote(examples.length, data.totalExamples, "example", best ? which : ""),
  );
}

// A run of format 1 has only the attempts, without probabilities.
function predictionPanel([grid, probability, author], rank, answer) {
  const caption = `${rank < ATTEMPTS ? "attempt" : "rank"} ${rank + 1}`;
  const likelihood = probability > 0 && probability < 0.001 ? "<0.1%" : percent(probability);
  const facts = [
    probability != null && `${likelihood} likely`,
    author != null && `candidate ${author}`,
  ];
  const remarks = facts.map((fact) => fact && html("span", { class: "remark" }, fact));
  return panel(caption, grid, answer, remarks);
}

export function attemptsCard(data) {
  const drawn = (n, from, to) =>
    (data.predictions[n] ?? [])
      .slice(from, to)
      .map((one, k) => predictionPanel(one, from + k, data.answers[n]));
  const tests = data.tests.map((input, n) => {
    const answer = data.answers[n] && panel("answer", data.answers[n]);
    return pair(`Test ${n + 1}`, panel("input", input), answer, drawn(n, 0, ATTEMPTS));
  });
  const further = () =>
    data.predictions.map(
      (ranked, n) => ranked.length > ATTEMPTS && pair(`Test ${n + 1}`, drawn(n, ATTEMPTS)),
    );
  return card(
    "Attempts",
    gallery(data, LARGE, tests),
    data.predictions.some((ranked) => ranked.length > ATTEMPTS) &&
      folded("Further predictions", () => gallery(data, LARGE, further())),
    drawnNote(tests.length, data.totalTests, "test input", ""),
  );
}
