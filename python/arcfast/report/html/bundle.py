"""Joins the page's JavaScript modules into one script, since the report is a single file.

It knows only the forms that they use: `import { a, b } from "./c.js";`, and `export` before a
function or a constant. Each module keeps a scope of its own.
"""

import re
from graphlib import TopologicalSorter
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(.*)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:function|const) (\w+))", re.MULTILINE)


def bundle(entry: Path) -> str:
    """Raises `graphlib.CycleError` if modules import each other in a circle."""
    sources: dict[Path, str] = {}
    imports: dict[Path, list[Path]] = {}
    unread = [entry.resolve()]
    while unread:
        if (path := unread.pop()) not in sources:
            sources[path] = source = path.read_text(encoding="utf-8")
            imports[path] = [_imported(path, found) for found in _IMPORT.finditer(source)]
            unread += imports[path]
    order = TopologicalSorter(imports).static_order()
    names = {path: f"module{number}" for number, path in enumerate(order)}
    return "\n".join(_wrapped(path, sources[path], names) for path in names)


def _imported(importer: Path, statement: re.Match[str]) -> Path:
    return (importer.parent / statement[2]).resolve()


def _wrapped(path: Path, source: str, names: dict[Path, str]) -> str:
    """The module as a function that is called at once, and returns its exports."""
    exports = ", ".join(found[2] for found in _EXPORT.finditer(source))
    body = _IMPORT.sub(lambda found: f"const {found[1]} = {names[_imported(path, found)]};", source)
    body = _EXPORT.sub(r"\1", body)
    return f"const {names[path]} = await (async () => {{\n{body}return {{ {exports} }};\n}})();"
