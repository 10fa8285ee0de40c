// The run's data. A task's part is unpacked only when it is looked at.

const TASK_DATA = document.querySelectorAll("script.task");
const run = await unpack(document.getElementById("overview"));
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

function loadTask(task) {
  return unpack(TASK_DATA[task.index]);
}
