// Numbers as people read them.

const WHOLE = new Intl.NumberFormat("en");
const BRIEF = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

function counted(count, noun) {
  return `${WHOLE.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

// Rounds down, so that only a perfect result reads 100%.
function percent(share) {
  return `${Math.floor(share * 1000 + 1e-6) / 10}%`;
}

function seconds(value) {
  if (value > 0 && value < 1) return `${BRIEF.format(value * 1000)} ms`;
  return `${value < 1000 ? BRIEF.format(value) : WHOLE.format(Math.round(value))} s`;
}

function dollars(value) {
  return `$${BRIEF.format(value)}`;
}

function range(values) {
  return [
    values.reduce((a, b) => Math.min(a, b), Infinity),
    values.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
}
