// Builds elements. Strings only ever become text nodes or attribute values, never markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  return refill(element, children);
}

// Skips null, false and "", so that `condition && child` works.
function refill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function card(title, ...children) {
  return html("section", { class: "card", "aria-label": title }, html("h2", {}, title), children);
}

function note(...children) {
  return html("p", { class: "note" }, children);
}

function button(label, pressed, onclick) {
  return html("button", { class: "button", "aria-pressed": pressed, onclick }, label);
}

// Buttons of which one is pressed. `options` holds [value, label] pairs.
function choices(options, current, choose) {
  const buttons = options.map(([value, label]) =>
    button(label, value === current, ({ currentTarget }) => {
      for (const other of buttons) other.setAttribute("aria-pressed", other === currentTarget);
      choose(value);
    }),
  );
  return buttons;
}

// Builds its contents when it is first opened.
function folded(label, build) {
  const body = html("div", { class: "stack" });
  const ontoggle = () => body.hasChildNodes() || refill(body, build());
  return html("details", { ontoggle }, html("summary", {}, label), body);
}

// Draws to its own width, and again when that changes, so that text keeps its size.
function fitted(draw, attributes = {}) {
  const box = html("div", attributes);
  let drawn;
  new ResizeObserver(([{ contentRect }]) => {
    const width = Math.floor(contentRect.width);
    if (width && width !== drawn) requestAnimationFrame(() => refill(box, draw(width)));
    drawn = width;
  }).observe(box);
  return box;
}

function tone(verdict) {
  return `--tone: var(--${verdict.replaceAll(" ", "-")})`;
}

function badge(verdict, label = verdict) {
  return html("span", { class: "verdict", style: tone(verdict) }, label);
}
