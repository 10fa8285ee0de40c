// Axes and step curves.

import { svg } from "./dom.js";

export const MARGIN = { left: 40, right: 18, top: 8, bottom: 22 };
const LOG_PADDING = 1.3; // a logarithmic axis reaches this factor beyond its values
const EPSILON = 1e-9; // keeps an error of rounding from adding a tick

// A scale has about `count` ticks at round values, and `share`, which maps a value into 0 to 1.
export function linearScale(low, high, count) {
  const rough = (high - low || 1) / count;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough * 0.999);
  const first = Math.floor(low / step + EPSILON);
  const steps = Math.max(1, Math.ceil(high / step - EPSILON) - first);
  const ticks = Array.from({ length: steps + 1 }, (_, index) => (first + index) * step);
  return { ticks, share: (value) => (value / step - first) / steps };
}

// It spans a factor of ten at least.
export function logScale(low, high, count) {
  const first = Math.log10(Math.min(low, high / 10) / LOG_PADDING);
  const last = Math.log10(high * LOG_PADDING);
  const factors = 3 * (last - first) <= count ? [1, 2, 5] : [1];
  const stride = Math.ceil((last - first) / count);
  const ticks = [];
  for (let power = Math.floor(first); power <= last; power += stride)
    ticks.push(...factors.map((factor) => factor * 10 ** power));
  const share = (value) => (Math.log10(value) - first) / (last - first);
  return {
    ticks: ticks.filter((tick) => share(tick) >= 0 && share(tick) <= 1),
    share: (value) => Math.max(0, share(value)),
  };
}

// `draw` gets the functions that give the pixel of an x and of a y.
export function chart({ label, width, height, x, y, formatX, formatY }, draw) {
  const px = (value) => MARGIN.left + x.share(value) * (width - MARGIN.left - MARGIN.right);
  const py = (value) => MARGIN.top + (1 - y.share(value)) * (height - MARGIN.top - MARGIN.bottom);
  return svg(
    "svg",
    { class: "chart", width, height, role: "group", "aria-label": label },
    y.ticks.map((tick) => [
      svg("path", { class: "rule", d: `M${MARGIN.left} ${py(tick)}H${width - MARGIN.right}` }),
      svg("text", { x: MARGIN.left - 7, y: py(tick) + 4, "text-anchor": "end" }, formatY(tick)),
    ]),
    x.ticks.map((tick) =>
      svg("text", { x: px(tick), y: height - 4, "text-anchor": "middle" }, formatX(tick)),
    ),
    draw(px, py),
  );
}

// Holds each [x, y] pixel's level until the next, and the last until `end`.
export function stepCurve(pixels, end, floor, style) {
  if (!pixels.length) return null;
  const d = `M${pixels[0]}${pixels.map(([x, y]) => `H${x}V${y}`).join("")}H${end}`;
  return [
    svg("path", { class: "area", d: `${d}V${floor}H${pixels[0][0]}z`, style }),
    svg("path", { class: "curve", d, style }),
  ];
}
