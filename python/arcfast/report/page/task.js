// A task's page.

const GRID_EXTENT = 190;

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

// The best program's output is drawn only where it misses.
function examplesCard(data, best) {
  const examples = data.examples.map(([input, output], n) => {
    const made = best?.outputs[n];
    const misses = best && String(made) !== String(output);
    const outcome = misses && outcomePanel("program", made, best.errors[n], output);
    return pair(`Example ${n + 1}`, panel("input", input), panel("output", output), outcome);
  });
  return card("Examples", pairs(data, GRID_EXTENT, examples));
}

function testsCard(data) {
  const tests = data.tests.map((input, n) => {
    const answer = data.answers[n];
    const attempts = (data.attempts[n] ?? []).map((grid, k) =>
      panel(`attempt ${k + 1}`, grid, answer),
    );
    return pair(
      `Test ${n + 1}`,
      panel("input", input),
      answer && panel("answer", answer),
      attempts,
    );
  });
  return card("Attempts", pairs(data, GRID_EXTENT, tests));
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
    `Left out to keep this file small: ${parts.join(" and ")}. Those behind the attempts, each new best and their ancestors are kept first. `,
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
    examplesCard(data, best),
    html(
      "div",
      { class: "solution" },
      testsCard(data),
      program && card("Best program", programOf(program)),
    ),
    best && explorerSection(task, data),
    search?.calls.length > 0 && callsCard(search),
    html("footer", {}, omissions(task, search)),
  ];
}
