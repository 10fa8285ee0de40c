// Shows the page that the address names: the overview, or a task's page. bundle.py starts here.

import { loadTask, run, taskAt } from "./common/data.js";
import { refill } from "./common/dom.js";
import { overviewPage } from "./overview/page.js";
import { taskPage } from "./task/page.js";

let overviewScroll = 0;
let showingOverview = false;

async function route() {
  const address = location.hash;
  const task = taskAt(address);
  const data = task && (await loadTask(task));
  if (address !== location.hash) return; // a later address has overtaken this one
  if (showingOverview) overviewScroll = scrollY;
  showingOverview = !task;
  document.title = `${task?.id ?? run.name} · arcfast`;
  refill(document.getElementById("page"), task ? taskPage(task, data) : overviewPage());
  scrollTo(0, task ? 0 : overviewScroll);
}

// The left and right arrow keys go to another task, unless they have a wide text to scroll.
function followArrow({ key, target, altKey, ctrlKey, metaKey, shiftKey }) {
  const rel = { ArrowLeft: "prev", ArrowRight: "next" }[key];
  if (!rel || altKey || ctrlKey || metaKey || shiftKey) return;
  if (target.matches("pre") && target.scrollWidth > target.clientWidth) return;
  document.querySelector(`a[rel=${rel}]`)?.click();
}

addEventListener("keydown", followArrow);
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
await route();
