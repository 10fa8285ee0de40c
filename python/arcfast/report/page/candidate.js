// One candidate in full, and model calls.

function exchange(search, call) {
  const ending = call.finish === "complete" ? "" : ` (${call.finish.replace("_", " ")})`;
  return [
    html("h3", {}, `Prompt to ${call.model}`),
    html("pre", { class: "prompt", tabindex: 0 }, search.promptPrefix + call.prompt),
    html("h3", {}, `Reply${ending}`),
    html("pre", { class: "reply", tabindex: 0 }, call.reply),
  ];
}

function callsCard(search) {
  const entries = search.calls.map((call) => {
    const made = search.candidates.filter((candidate) => candidate.exchange === call.key);
    const label = [`Call ${call.key}`, call.model, ...made.map(({ id }) => `gave candidate ${id}`)];
    if (call.finish !== "complete") label.push(call.finish.replace("_", " "));
    return folded(label.join(" · "), () => exchange(search, call));
  });
  return card("Model calls", html("div", {}, entries));
}

function programOf({ explanation, source }) {
  return [explanation && html("p", { class: "prose" }, explanation), codeBlock(source)];
}

function outputsOf(data, { outputs, predictions, errors }) {
  const examples = outputs.map((grid, n) =>
    outcomePanel(`example ${n + 1}`, grid, errors[n], data.examples[n][1]),
  );
  const tests = predictions.map((grid, n) =>
    outcomePanel(`test ${n + 1}`, grid, errors[outputs.length + n], data.answers[n]),
  );
  return pairs(data, 125, pair("Outputs", examples, tests));
}

function candidateDetails(explorer, data, candidate) {
  const { search } = explorer;
  const facts = [
    candidate.origin,
    `step ${candidate.step}`,
    `at ${seconds(candidate.seconds)}`,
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
      html("span", { class: "push" }),
      parents,
    ),
    note(facts.join(" · ")),
    candidate.change && html("p", { class: "prose" }, html("b", {}, "Change: "), candidate.change),
    programOf(candidate),
    outputsOf(data, candidate),
    call && folded("Model exchange", () => exchange(search, call)),
  ];
}
