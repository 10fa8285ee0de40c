// Builds elements. Strings only ever become text nodes or attribute values, never markup.

function configured(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  return refill(element, children);
}

// Skips null, false and "", so that `condition && child` works.
export function refill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return configured(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return configured(
    document.createElementNS("http://www.w3.org/2000/svg", tag),
    attributes,
    children,
  );
}
