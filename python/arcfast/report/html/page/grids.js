// Draws grids. A grid is [width, digits], row after row.

const DARK_COLORS = "019"; // those that need white ink
const EMPTY_CELL = "#3a3d46";
const LONGEST_RULED = 48; // beyond it, cells are so small that lines would hide their colours

function heightOf([width, digits]) {
  return digits.length / width;
}

function sizeOf(grid) {
  return `${heightOf(grid)}×${grid[0]}`;
}

function placeOf([width], index) {
  return `${index % width} ${Math.floor(index / width)}`;
}

// The indices of the cells that differ, or null if the sizes do.
function wrongCells(grid, target) {
  if (sizeOf(grid) !== sizeOf(target)) return null;
  return [...grid[1]].flatMap((digit, index) => (digit === target[1][index] ? [] : index));
}

// A rectangle for each run of one colour in a row. A cell's shade is its character less "0".
function bareGrid(grid, attributes = {}, colorOf = (shade) => run.palette[shade]) {
  const [width, cells] = grid;
  const outlines = new Map();
  for (let start = 0, end = 1; start < cells.length; start = end++) {
    while (end % width && cells[end] === cells[start]) end++;
    const [shade, length] = [cells.charCodeAt(start) - "0".charCodeAt(0), end - start];
    const outline = `M${placeOf(grid, start)}h${length}v1h${-length}z`;
    outlines.set(shade, (outlines.get(shade) ?? "") + outline);
  }
  const paths = [...outlines].map(([shade, d]) =>
    svg("path", { d, fill: shade < 0 ? EMPTY_CELL : colorOf(shade) }),
  );
  return svg("svg", { viewBox: `0 0 ${width} ${heightOf(grid)}`, ...attributes }, paths);
}

function ruledGrid(label, grid, colorOf) {
  const attributes = { class: "grid", style: `--columns: ${grid[0]}`, role: "img" };
  const picture = bareGrid(grid, { ...attributes, "aria-label": label }, colorOf);
  picture.append(rulesOf(grid));
  return picture;
}

function rulesOf(grid) {
  const [width, height] = [grid[0], heightOf(grid)];
  let d = "";
  for (let x = 1; x < width; x++) d += `M${x} 0v${height}`;
  for (let y = 1; y < height; y++) d += `M0 ${y}h${width}`;
  return svg("path", { class: "rules", d });
}

// White on black shows on any colour.
function marksOf(grid, wrong) {
  const shapes = { cross: "m.27 .27l.46 .46m0 -.46l-.46 .46", frame: "m.08 .08h.84v.84h-.84z" };
  const paths = Object.entries(shapes).map(([name, shape]) => {
    const d = wrong.map((index) => `M${placeOf(grid, index)}${shape}`).join("");
    const width = name === "cross" ? 0.11 : 0.09;
    return [
      svg("path", { class: name, d, stroke: "#000", "stroke-width": 2 * width }),
      svg("path", { class: name, d, stroke: "#fff", "stroke-width": width }),
    ];
  });
  return svg("g", { class: "wrong" }, paths);
}

// One text for each row and ink, with every digit placed by itself.
function numeralsOf([width, digits]) {
  const texts = [];
  for (let row = 0; row * width < digits.length; row++) {
    const cells = [...digits.slice(row * width, (row + 1) * width)]
      .map((digit, x) => ({ digit, x }))
      .filter(({ digit }) => digit >= "0");
    for (const [fill, dark] of [
      ["#fff", true],
      ["#000", false],
    ]) {
      const own = cells.filter(({ digit }) => DARK_COLORS.includes(digit) === dark);
      const x = own.map((cell) => cell.x + 0.5).join(" ");
      if (x)
        texts.push(svg("text", { x, y: row + 0.74, fill }, own.map((cell) => cell.digit).join("")));
    }
  }
  return svg("g", { class: "numerals" }, texts);
}

function judgement(wrong) {
  if (wrong?.length === 0) return html("b", { class: "right" }, "right");
  return html("b", {}, wrong ? `${wrong.length} wrong` : "wrong size");
}

// A captioned grid, marked against `target` if there is one.
function panel(caption, grid, target, ...remarks) {
  const wrong = target && wrongCells(grid, target);
  const picture = ruledGrid(`${caption} ${sizeOf(grid)}`, grid);
  picture.append(marksOf(grid, wrong ?? []), numeralsOf(grid));
  return html(
    "figure",
    {},
    picture,
    html(
      "figcaption",
      {},
      caption,
      " ",
      html("small", {}, sizeOf(grid)),
      target && judgement(wrong),
      remarks,
    ),
  );
}

// What a program gave for one input: a grid, or an error.
function outcomePanel(caption, grid, error, target) {
  if (grid) return panel(caption, grid, target);
  return html(
    "figure",
    {},
    html("pre", { class: "failure" }, error),
    html("figcaption", {}, caption),
  );
}

function pair(title, ...panels) {
  return html(
    "div",
    { class: "pair" },
    html("h3", {}, title),
    html("div", { class: "panels" }, panels),
  );
}

// Gives all of a task's grids one cell size, at which the largest is at most about `extent` pixels.
function pairs(data, extent, ...children) {
  const grids = [...data.examples.flat(), ...data.tests, ...data.answers].filter(Boolean);
  const [, longest] = range(grids.flatMap((grid) => [grid[0], heightOf(grid)]));
  const style = `--extent: ${extent}px; --longest: ${longest}`;
  return html("div", { class: longest > LONGEST_RULED ? "pairs fine" : "pairs", style }, children);
}
