// What was said to a model and what it did: one prompt and reply, or turns with cells.

import { codeBlock } from "../common/code.js";
import { html } from "../common/dom.js";
import { counted } from "../common/format.js";
import { SMALL, gallery, panel } from "../common/panels.js";
import { card, folded } from "../common/widgets.js";

function textBlock(kind, text) {
  return text && html("pre", { class: kind, tabindex: 0 }, text);
}

// Why a reply ended, unless it was complete.
function endingOf({ finish }) {
  return finish === "complete" ? "" : finish.replaceAll("_", " ");
}

function cellOf(data, { code, output, pictures }) {
  const panels = pictures.map((grid, n) => panel(`picture ${n + 1}`, grid));
  return html(
    "div",
    { class: "stack cell" },
    codeBlock(code),
    textBlock("output", output),
    panels.length > 0 && gallery(data, SMALL, html("div", { class: "panels" }, panels)),
  );
}

function turnOf(data, turn, number, turns) {
  const said = number ? turn.said : data.search.promptPrefix + turn.said;
  const title = turns.length > 1 ? `Turn ${number + 1}` : "Reply";
  return [
    said && html("h3", {}, `Prompt to ${turn.model}`),
    textBlock("prompt", said),
    html("h3", {}, title, endingOf(turn) && ` (${endingOf(turn)})`),
    turn.thinking && folded("Thinking", () => textBlock("thinking", turn.thinking)),
    textBlock("reply", turn.text),
    turn.cells.map((cell) => cellOf(data, cell)),
  ];
}

export function exchange(data, { turns }) {
  return turns.map((turn, number) => turnOf(data, turn, number, turns));
}

export function callsCard(data) {
  const { calls, candidates } = data.search;
  const entries = calls.map((call) => {
    const { key, turns } = call;
    const cells = turns.flatMap((turn) => turn.cells).length;
    const isConversation = turns.length > 1 || cells > 0;
    const label = [
      `${isConversation ? "Conversation" : "Call"} ${key}`,
      turns[0].model,
      isConversation && `${counted(turns.length, "turn")}, ${counted(cells, "cell")}`,
      ...candidates.filter((one) => one.exchange === key).map(({ id }) => `gave candidate ${id}`),
      endingOf(turns.at(-1)),
    ];
    return folded(label.filter(Boolean).join(" · "), () => exchange(data, call));
  });
  return card("Model calls", html("div", {}, entries));
}
