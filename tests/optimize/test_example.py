import runpy
from pathlib import Path

import pytest


def test_both_loops_find_the_shortest_tour():
    example = runpy.run_path(Path(__file__).parents[2] / "docs/examples/tour.py")
    for search in example["swarm"], example["evolution"]:
        assert -search.best.score == pytest.approx(example["SHORTEST"])
        assert search.members[0].score < 2 * search.best.score
