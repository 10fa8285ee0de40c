// Shows the page that the address names.

let overviewScroll = 0;
let showingOverview = false;

async function route() {
  const address = location.hash;
  const task = run.tasks.find(({ link }) => link === address);
  const data = task && (await loadTask(task));
  if (address !== location.hash) return; // a later address has overtaken this one
  if (showingOverview) overviewScroll = scrollY;
  showingOverview = !task;
  document.title = `${task?.id ?? run.name} · arcfast`;
  refill(document.getElementById("page"), task ? taskPage(task, data) : overviewPage());
  scrollTo(0, task ? 0 : overviewScroll);
}

addEventListener("keydown", ({ key, altKey, ctrlKey, metaKey, shiftKey }) => {
  const rel = { ArrowLeft: "prev", ArrowRight: "next" }[key];
  if (rel && !(altKey || ctrlKey || metaKey || shiftKey))
    document.querySelector(`a[rel=${rel}]`)?.click();
});
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
await route();
