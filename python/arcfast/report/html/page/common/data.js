// The run's data, as overview.py and task_page.py write it. A task's part is unpacked only when it
// is looked at.

const TASK_DATA = document.querySelectorAll("script.task");
export const run = await unpack(document.getElementById("overview"));
run.tasks.forEach((task, index) =>
  Object.assign(task, { index, link: `#task/${escaped(task.id)}` }),
);

function escaped(id) {
  return new URLSearchParams({ id }).toString().slice("id=".length);
}

function unpack(element) {
  const bytes = Uint8Array.from(atob(element.textContent), (byte) => byte.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

// The task that an address such as "#task/ID" names, whether or not the id in it is escaped.
export function taskAt(hash) {
  if (!hash.startsWith("#task/")) return undefined;
  const asTyped = ({ id }) => new URL(`#task/${id}`, location).hash;
  return run.tasks.find(({ link }) => link === hash) ?? run.tasks.find((t) => asTyped(t) === hash);
}

export function loadTask(task) {
  return unpack(TASK_DATA[task.index]);
}
