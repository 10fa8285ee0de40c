"""For tests of the report in a browser."""

MARKUP = "</script><img src=x onerror=alert(1)><!-- $script ${x} &amp; %41 +é"
READ_CELLS = """picture => {
  const {width, height} = picture.viewBox.baseVal, paths = [...picture.querySelectorAll("path[fill]")];
  const color = (x, y) => paths.find(p => p.isPointInFill(new DOMPoint(x + 0.5, y + 0.5))).getAttribute("fill");
  return Array.from({length: height}, (_, y) => Array.from({length: width}, (_, x) => color(x, y)));
}"""  # noqa: E501


def section(page, name):
    return page.get_by_role("region", name=name, exact=True)
