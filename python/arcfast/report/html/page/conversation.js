// What was said to a model and what it did: one prompt and reply, or turns with cells.

function textBlock(title, kind, text) {
  return text && [html("h3", {}, title), html("pre", { class: kind, tabindex: 0 }, text)];
}

function endingOf({ finish }) {
  return finish === "complete" ? "" : finish.replaceAll("_", " ");
}

function cellOf(data, { code, output, pictures }) {
  const panels = pictures.map((grid, n) => panel(`picture ${n + 1}`, grid));
  return html(
    "div",
    { class: "stack cell" },
    codeBlock(code),
    output && html("pre", { class: "output", tabindex: 0 }, output),
    panels.length > 0 && pairs(data, 125, html("div", { class: "panels" }, panels)),
  );
}

function turnOf(data, turn, number, turns) {
  const said = number ? turn.said : data.search.promptPrefix + turn.said;
  const title = turns.length > 1 ? `Turn ${number + 1}` : "Reply";
  return [
    textBlock(`Prompt to ${turn.model}`, "prompt", said),
    html("h3", {}, title, endingOf(turn) && ` (${endingOf(turn)})`),
    turn.thinking && folded("Thinking", () => html("pre", { class: "thinking" }, turn.thinking)),
    turn.text && html("pre", { class: "reply", tabindex: 0 }, turn.text),
    turn.cells.map((cell) => cellOf(data, cell)),
  ];
}

function exchange(data, { turns }) {
  return turns.map((turn, number) => turnOf(data, turn, number, turns));
}

function callsCard(data) {
  const { calls, candidates } = data.search;
  const entries = calls.map((call) => {
    const { key, turns } = call;
    const cells = turns.flatMap((turn) => turn.cells).length;
    const talked = turns.length > 1 || cells > 0;
    const label = [
      `${talked ? "Conversation" : "Call"} ${key}`,
      turns[0].model,
      talked && `${counted(turns.length, "turn")}, ${counted(cells, "cell")}`,
      ...candidates.filter((one) => one.exchange === key).map(({ id }) => `gave candidate ${id}`),
      endingOf(turns.at(-1)),
    ];
    return folded(label.filter(Boolean).join(" · "), () => exchange(data, call));
  });
  return card("Model calls", html("div", {}, entries));
}
