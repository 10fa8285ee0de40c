"""The page's modules, joined into one script."""

from graphlib import CycleError

import pytest
from arcfast.report.html.bundle import bundle


def test_each_module_keeps_its_own_names(page, tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/a.js").write_text("const N = 2;\nexport function a() { return N; }\n")
    (tmp_path / "main.js").write_text(
        'import {\n  a,\n} from "./inner/a.js";\nconst N = 3;\nglobalThis.made = a() * N;\n'
    )
    assert page.evaluate(f"async () => {{ {bundle(tmp_path / 'main.js')} return made; }}") == 6


def test_a_circle_of_imports_is_refused(tmp_path):
    (tmp_path / "a.js").write_text('import { b } from "./b.js";\n')
    (tmp_path / "b.js").write_text('import { a } from "./a.js";\n')
    with pytest.raises(CycleError):
        bundle(tmp_path / "a.js")
