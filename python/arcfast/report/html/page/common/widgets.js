// The small parts that both pages are made of.

import { html, refill } from "./dom.js";

export function card(title, ...children) {
  return html("section", { class: "card", "aria-label": title }, html("h2", {}, title), children);
}

export function note(...children) {
  return html("p", { class: "note" }, children);
}

// `pressed` is null for a button that is not a switch.
export function button(label, pressed, onclick) {
  return html("button", { class: "button", "aria-pressed": pressed, onclick }, label);
}

// Buttons of which one is pressed. `options` holds [value, label] pairs.
export function choices(options, current, choose) {
  const buttons = options.map(([value, label]) =>
    button(label, value === current, ({ currentTarget }) => {
      for (const other of buttons) other.setAttribute("aria-pressed", other === currentTarget);
      choose(value);
    }),
  );
  return buttons;
}

// Builds its contents when it is first opened.
export function folded(label, build) {
  const body = html("div", { class: "stack" });
  const ontoggle = () => body.hasChildNodes() || refill(body, build());
  return html("details", { ontoggle }, html("summary", {}, label), body);
}

// Draws to its own width, and again when that changes, so that text keeps its size.
export function responsive(draw, attributes = {}) {
  const box = html("div", attributes);
  let drawn;
  new ResizeObserver(([{ contentRect }]) => {
    const width = Math.floor(contentRect.width);
    if (width && width !== drawn) requestAnimationFrame(() => refill(box, draw(width)));
    drawn = width;
  }).observe(box);
  return box;
}

// A style that colours a badge, tile or curve. `name` is a verdict or another colour of base.css.
export function tone(name) {
  return `--tone: var(--${name.replaceAll(" ", "-")})`;
}

export function badge(verdict, label = verdict) {
  return html("span", { class: "badge", style: tone(verdict) }, label);
}

// Pushes what follows it in a bar to the right.
export function spacer() {
  return html("span", { class: "push" });
}
