"""What a model is asked, whatever a search loop draws by chance."""

import numpy as np
import pytest
from arcfast.optimize import Request
from arcfast.solver import Draft, load_settings
from arcfast.solver.llm import prompts
from arcfast.solver.llm.prompts import reference
from arcfast.solver.llm.rewriting import RequestRewriter

from tests.support.model_server import ModelServer, fenced, in_turn
from tests.support.puzzles import MemoryJournal, context_for, make_puzzle, source
from tests.support.scripts import PUZZLE, RUNGS, ladder, question, solve

MIRROR = make_puzzle(np.fliplr)
NEARLY = "grid[:, ::-1] if len(grid) < 5 else grid[:, ::-1] * (grid > 0)"


def scored(*expressions, origin="mutate"):
    return context_for(MIRROR).evaluate([Draft(source(e), origin) for e in expressions])


def rewritten(request, rewriter=None):
    return (rewriter or RequestRewriter(MIRROR)).rewrite([request])[0]


def test_the_identity_is_never_a_parent():
    same, turned, flipped = scored("grid + 0", "grid.T", "grid[::-1]")
    assert rewritten(Request("mutate", (same,))) == Request("fresh")
    assert rewritten(Request("cross", (same, turned, flipped))).parents == (turned, flipped)
    assert rewritten(Request("blend", (same, same, turned))).parents == (turned,) * 3


def test_programs_with_equal_outputs_are_not_crossed():
    twins = scored("grid.T", "grid.transpose()")
    assert rewritten(Request("cross", tuple(twins))) == Request("mutate", (twins[0],))


def test_a_nearly_right_program_is_repaired_twice_before_its_idea_is_doubted():
    near, far = scored(NEARLY, "grid[::-1]")
    rewriter, bold = RequestRewriter(MIRROR), Request("mutate", (near,), radical=True)
    assert [rewritten(bold, rewriter).radical for _ in range(3)] == [False, False, True]
    assert rewritten(Request("mutate", (far,), radical=True)).radical


def test_the_searchs_misses_are_shown_only_if_short_and_near_and_never_first():
    short, long, far = scored(NEARLY, NEARLY + " + 0" * 80, "grid[::-1]", origin="search")
    rewriter = RequestRewriter(MIRROR)
    aims = [rewritten(Request("mutate", (c,)), rewriter).aim for c in (short, short, long, far)]
    assert aims == ["fresh", "mutate", "fresh", "fresh"]


@pytest.mark.parametrize("strategy", ["auto", "evolve", "swarm", "sample"])
def test_the_first_request_is_plain_and_no_prompt_is_sent_twice_at_once(strategy):
    journal = MemoryJournal()
    options = {"evolve": {"iterations": 4}, "sample": {"count": 4}, "swarm": {"particles": 8}}
    with ModelServer(ladder) as server:
        solve(server, strategy=strategy, journal=journal, **options)
    asked = [(key.split("/")[0], e.request) for key, e in journal.items() if e.kind == "reply"]
    assert len(set(asked)) == len(asked) > 3
    assert "```" not in question(server.calls[0])
    assert not any("    return grid\n" in question(call) for call in server.calls)


def test_a_program_to_improve_comes_with_its_test_outputs():
    with ModelServer(in_turn(fenced(RUNGS[2]))) as server:
        solve(server, strategy="single", start=[RUNGS[1]])
    assert "Its output for test input 2, 2x6" in question(server.calls[0])


def test_operations_are_described_only_where_a_program_calls_them():
    [candidate] = scored("rotate(grid) * [1].count(1)")
    assert [line.split("(")[0] for line in reference.used_by([candidate])] == ["- rotate"]
    [line] = reference.used_by(scored('measure(things, "size")'))
    assert '"size": ' in line and '"shape"' not in line
    assert "rotate(" not in prompts.shared(PUZZLE, load_settings())
    assert "rotate(" in prompts.shared(PUZZLE, load_settings(prompts={"operations": True}))
