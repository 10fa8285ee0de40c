// Colours Python source.

import { html } from "./dom.js";

const TOKENS = new RegExp(
  [
    /(?<comment>#.*)/,
    /(?<literal>"""[^]*?"""|"[^"\n]*"|'[^'\n]*'|\b(?:\d[\d.]*|True|False|None)\b)/,
    /\b(?<keyword>and|as|break|class|continue|def|elif|else|except|for|from|if|import|in|is|lambda|not|or|pass|raise|return|try|while|with|yield)\b/,
    /\b(?<call>\w+)(?=\()/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);

// Yields [text, kind] pairs that add up to the source.
function* tokensOf(source) {
  let end = 0;
  for (const match of source.matchAll(TOKENS)) {
    yield [source.slice(end, match.index)];
    yield [match[0], Object.keys(match.groups).find((name) => match.groups[name])];
    end = match.index + match[0].length;
  }
  yield [source.slice(end)];
}

// Each line is a block of its own, so that a long one wraps with a hanging indent.
export function codeBlock(source) {
  const lines = [[]];
  for (const [text, kind] of tokensOf(source.trimEnd())) {
    for (const piece of text.split(/(?<=\n)/)) {
      lines.at(-1).push(kind ? html("span", { class: kind }, piece) : piece);
      if (piece.endsWith("\n")) lines.push([]);
    }
  }
  return html(
    "pre",
    { class: "code", tabindex: 0 },
    lines.map((line) => html("span", { class: "row" }, line)),
  );
}

// One line that tells a program from others: its explanation, or else the functions that it calls.
export function synopsisOf({ explanation, source }) {
  const calls = [...tokensOf(source)].filter(
    ([text, kind]) => kind === "call" && text !== "transform",
  );
  return (
    explanation ||
    [...new Set(calls.map(([name]) => name))].join(" ") ||
    source.trim().split("\n").at(-1)
  );
}
