// Ranges of numbers.

// The least and the greatest. Spreading a long list into Math.min would overflow the stack.
export function range(values) {
  return [
    values.reduce((a, b) => Math.min(a, b), Infinity),
    values.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
}

export function clamp(value, { least, most }) {
  return Math.min(most, Math.max(least, value));
}
