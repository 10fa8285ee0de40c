// A task's page.

const GRID_EXTENT = 190;
const ATTEMPTS = 2;

function switchButton(label, name) {
  const flip = ({ currentTarget }) =>
    currentTarget.setAttribute("aria-pressed", document.body.classList.toggle(name));
  return button(label, document.body.classList.contains(name), flip);
}

// Previous and next follow the list's order and filter.
function taskHeader(task) {
  const tasks = listedTasks().includes(task) ? listedTasks() : run.tasks;
  const step = (offset, rel, label) => {
    const other = tasks[tasks.indexOf(task) + offset];
    return other && html("a", { class: "button", href: other.link, rel, title: other.id }, label);
  };
  const work = [seconds(task.seconds), counted(task.evaluations, "evaluation")];
  if (task.calls) work.push(counted(task.calls, "model call"), dollars(task.dollars));
  return html(
    "header",
    { class: "stack" },
    html(
      "nav",
      { class: "bar" },
      html("a", { href: "#" }, `← ${run.name}`),
      html("span", { class: "push" }),
      step(-1, "prev", "Previous"),
      step(1, "next", "Next"),
    ),
    html(
      "div",
      { class: "bar" },
      html("h1", { class: "id" }, task.id),
      badge(task.verdict),
      task.seconds > 0 && note(work.join(" · ")),
      html("span", { class: "push" }),
      html(
        "div",
        { class: "bar" },
        switchButton("Mark wrong cells", "marks"),
        switchButton("Digits", "digits"),
      ),
    ),
    html("p", { class: "prose account" }, task.account),
  );
}

function someOf(shown, total, noun, which) {
  return shown < total && note(`${shown} of ${counted(total, noun)} are drawn${which}.`);
}

// The best program's output is drawn only where it misses.
function examplesCard(data, best) {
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
    pairs(data, GRID_EXTENT, examples),
    someOf(examples.length, data.totalExamples, "example", best ? which : ""),
  );
}

// A run of format 1 has only the attempts, without probabilities.
function predictionPanel([grid, probability, author], rank, answer) {
  const caption = `${rank < ATTEMPTS ? "attempt" : "rank"} ${rank + 1}`;
  const chance = probability > 0 && probability < 0.001 ? "<0.1%" : percent(probability);
  const facts = [probability != null && `${chance} likely`, author != null && `candidate ${author}`];
  const remarks = facts.map((fact) => fact && html("span", { class: "chance" }, fact));
  return panel(caption, grid, answer, remarks);
}

function testsCard(data) {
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
    pairs(data, GRID_EXTENT, tests),
    data.predictions.some((ranked) => ranked.length > ATTEMPTS) &&
      folded("Further predictions", () => pairs(data, GRID_EXTENT, further())),
    someOf(tests.length, data.totalTests, "test input", ""),
  );
}

function partsNote(parts) {
  const ran = Object.entries(parts).sort((a, b) => b[1] - a[1]);
  const total = ran.reduce((sum, [, work]) => sum + work, 0);
  const shares = ran.map(([name, work]) => `${name} ${Math.round((100 * work) / total) || "<1"}%`);
  return ran.length > 0 && note(`Parts of the search that ran, by work: ${shares.join(", ")}.`);
}

function programCard(data, program) {
  const why = data.why && html("p", { class: "prose why" }, data.why);
  return card("Best program", programOf(program), why, partsNote(data.parts));
}

function omissions(task, search) {
  const command = (...words) => html("code", {}, ["arcfast report DIR", ...words].join(" "));
  if (!search)
    return note("The search is left out, as the run had to end quickly. ", command(), " adds it.");
  const parts = [
    [search.total - search.candidates.length, search.total, "candidate"],
    [search.totalCalls - search.calls.length, search.totalCalls, "model call"],
  ].flatMap(([missing, total, noun]) =>
    missing ? `${WHOLE.format(missing)} of ${counted(total, noun)}` : [],
  );
  if (!parts.length) return null;
  return note(
    `Left out to keep this file small: ${parts.join(" and ")}. Those behind the predictions, each new best and their ancestors are kept first. `,
    command("--full", task.id),
    " keeps up to 2,000 of each.",
  );
}

function taskPage(task, data) {
  const { search } = data;
  const best = search?.candidates.find(({ id }) => id === search.best);
  const program = best ?? (data.program && { source: data.program });
  return [
    taskHeader(task),
    data.warnings.map((warning) => html("p", { class: "prose failure" }, warning)),
    examplesCard(data, best),
    html(
      "div",
      { class: "solution" },
      testsCard(data),
      program && programCard(data, program),
    ),
    data.steps?.length > 0 && stepsCard(data, best),
    best && explorerSection(task, data),
    search?.calls.length > 0 && callsCard(data),
    html("footer", {}, omissions(task, search)),
  ];
}
