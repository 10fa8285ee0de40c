// Numbers as people read them.

const WHOLE = new Intl.NumberFormat("en");
const BRIEF = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function whole(value) {
  return WHOLE.format(value);
}

// Three figures at most, as in 1.23K.
export function brief(value) {
  return BRIEF.format(value);
}

export function counted(count, noun) {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

// Rounds down, so that only a perfect result reads 100%. The 1e-6 absorbs errors of rounding.
export function percent(share) {
  return `${Math.floor(share * 1000 + 1e-6) / 10}%`;
}

export function duration(value) {
  if (value > 0 && value < 1) return `${brief(value * 1000)} ms`;
  return `${value < 1000 ? brief(value) : whole(Math.round(value))} s`;
}

export function dollars(value) {
  return `$${brief(value)}`;
}
