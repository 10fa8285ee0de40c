// A task's page.

import { run } from "../common/data.js";
import { html } from "../common/dom.js";
import { counted, dollars, duration, whole } from "../common/format.js";
import { badge, button, card, note, spacer } from "../common/widgets.js";
import { listedTasks } from "../overview/list.js";
import { programOf } from "./candidate.js";
import { callsCard } from "./conversation.js";
import { explorerSection } from "./explorer.js";
import { attemptsCard, examplesCard } from "./pairs.js";
import { stepsCard } from "./steps.js";

// Turns a class of the body on and off, so that the choice lasts from task to task.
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
  const spent = [duration(task.seconds), counted(task.evaluations, "evaluation")];
  if (task.calls) spent.push(counted(task.calls, "model call"), dollars(task.dollars));
  return html(
    "header",
    { class: "stack" },
    html(
      "nav",
      { class: "bar" },
      html("a", { href: "#" }, `← ${run.name}`),
      spacer(),
      step(-1, "prev", "Previous"),
      step(1, "next", "Next"),
    ),
    html(
      "div",
      { class: "bar" },
      html("h1", { class: "id" }, task.id),
      badge(task.verdict),
      task.seconds > 0 && note(spent.join(" · ")),
      spacer(),
      html(
        "div",
        { class: "bar" },
        switchButton("Mark wrong cells", "marks"),
        switchButton("Digits", "digits"),
      ),
    ),
    html("p", { class: "prose description" }, task.description),
  );
}

function componentsNote(components) {
  const ran = Object.entries(components).sort((a, b) => b[1] - a[1]);
  const total = ran.reduce((sum, [, work]) => sum + work, 0);
  const shares = ran.map(([name, work]) => `${name} ${Math.round((100 * work) / total) || "<1"}%`);
  const text = `Components of the search that ran, by work: ${shares.join(", ")}.`;
  return ran.length > 0 && note(text);
}

function programCard(data, program) {
  const why = data.why && html("p", { class: "prose why" }, data.why);
  return card("Best program", programOf(program), why, componentsNote(data.components));
}

function omissions(task, search) {
  const command = (...words) => html("code", {}, ["arcfast report DIR", ...words].join(" "));
  if (!search)
    return note("The search is left out, as the run had to end quickly. ", command(), " adds it.");
  const parts = [
    [search.total - search.candidates.length, search.total, "candidate"],
    [search.totalCalls - search.calls.length, search.totalCalls, "model call"],
  ].flatMap(([missing, total, noun]) =>
    missing ? `${whole(missing)} of ${counted(total, noun)}` : [],
  );
  if (!parts.length) return null;
  return note(
    `Left out to keep this file small: ${parts.join(" and ")}. `,
    "Those behind the predictions, each new best and their ancestors are kept first. ",
    command("--full", task.id),
    ` keeps up to ${whole(run.mostCandidates)} of each.`,
  );
}

export function taskPage(task, data) {
  const { search } = data;
  const best = search?.candidates.find(({ id }) => id === search.best);
  const program = best ?? (data.program && { source: data.program });
  return [
    taskHeader(task),
    data.warnings.map((warning) => html("p", { class: "prose failure" }, warning)),
    examplesCard(data, best),
    html("div", { class: "solution" }, attemptsCard(data), program && programCard(data, program)),
    data.steps?.length > 0 && stepsCard(data, best),
    best && explorerSection(task, data),
    search?.calls.length > 0 && callsCard(data),
    html("footer", {}, omissions(task, search)),
  ];
}
