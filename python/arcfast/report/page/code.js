// Colours Python source.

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

function codeBlock(source) {
  const parts = [];
  let end = 0;
  for (const match of source.matchAll(TOKENS)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name]);
    parts.push(source.slice(end, match.index), html("span", { class: kind }, match[0]));
    end = match.index + match[0].length;
  }
  return html("pre", { class: "code", tabindex: 0 }, parts, source.slice(end).trimEnd());
}
