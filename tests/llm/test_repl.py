"""Conversations end to end: the real SDKs, prompts and interpreter, and a scripted server."""

import arcfast
import numpy as np
import pytest
from arcfast.solver import StopReason, load_settings
from arcfast.solver.transcript import conversations
from arcfast.tasks import Example, Puzzle

from tests.support.model_server import (
    EVERYTHING,
    PROTOCOLS,
    Fault,
    ModelServer,
    Say,
    by_turn,
    fenced,
)
from tests.support.puzzles import MemoryJournal, answers_first, make_puzzle, source
from tests.support.scripts import PUZZLE, ROWS, RUNGS, question, rule, solve

OVERFIT = source(f"(3 * grid + {ROWS} * (grid.shape[1] < 5)) % 10")  # the test inputs are wider
DONE = "Rule: Triple, and add the row."


def submitting(program, attempt=1):
    return Say("", code=f"{program}\nsubmit(transform, {attempt})")


# It looks, defines a helper, uses that in a later cell, and stands by its answer.
WORK = (
    Say("I look.", code="show(examples[0][0])\n6 * 7"),
    Say("", code=f"def rows(grid):\n    return {ROWS}"),
    submitting(source("(3 * grid + rows(grid)) % 10")),
    DONE,
)


def serving(script, **options):
    return ModelServer(script, **{"capabilities": EVERYTHING} | options)


def converse(script, **options):
    with serving(script) as server:
        return solve(server, **{"strategy": "repl"} | options)[0], server.calls


def solver_of(call):
    """From 1, in the order in which they were started."""
    return int(call.prompt.partition("You are solver ")[2][:1] or 1)


def openings(calls):
    return [call for call in calls if not call.turn]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_two_conversations_that_agree_settle_a_task_and_replay_for_nothing(protocol):
    journal = MemoryJournal()
    with serving(by_turn(*WORK)) as server:
        result, _ = solve(server, provider=protocol, strategy="repl", journal=journal)
        again, _ = solve(server, provider=protocol, strategy="repl", journal=journal)
    assert (result.stop_reason, result.sure) == (StopReason.FIT, True)
    assert result.calls == again.calls == len(server.calls) == 8
    assert again.to_dict()["predictions"] == result.to_dict()["predictions"]
    assert answers_first(result, PUZZLE, rule) and result.predictions[0][0].probability == 6 / 7
    assert "def rows" in result.programs[0] and result.best.explanation == DONE

    turns = [call for call in server.calls if solver_of(call) == 1]
    assert "42" in turns[1].results[0] and "audit" in turns[3].last
    assert [len(call.pictures) for call in turns] == [8, 9, 9, 11]
    assert len(turns[3].thoughts) == 3
    later = [call for call in server.calls if call.turn]
    assert sum(call.cached for call in later) > 0.85 * sum(call.size for call in later)

    first, _ = conversations(journal).values()
    assert [len(turn.cells) for turn in first] == [1, 1, 1, 0]
    assert first[0].cells[0].pictures[0].tolist() == PUZZLE.examples[0].input.tolist()


def test_conversations_are_added_while_answers_differ_and_see_nothing_of_each_other():
    def script(call):
        return DONE if call.turn else submitting(OVERFIT if solver_of(call) == 1 else RUNGS[2])

    result, calls = converse(script)
    assert len({call.prompt for call in openings(calls)}) == len(openings(calls)) == 3
    assert not any(ROWS in call.prompt for call in calls)
    assert answers_first(result, PUZZLE, rule) and result.sure
    assert [p.probability for p in result.predictions[0]] == [0.6, 0.3]


def test_programs_that_the_examples_refute_settle_nothing():
    result, calls = converse(by_turn(submitting(RUNGS[0]), DONE), repl={"conversations": 3})
    assert (result.stop_reason, result.sure) == (StopReason.EXHAUSTED, False)
    assert len(openings(calls)) == 3 and "rung 0" in result.programs[0]


def test_the_audit_can_give_a_second_attempt_or_replace_the_first():
    for attempt, first in (2, "grid.shape[1] < 5"), (1, "rung 2"):
        result, _ = converse(by_turn(submitting(OVERFIT), submitting(RUNGS[2], attempt), DONE))
        assert first in result.programs[0] and len(result.programs) == 2
        assert np.array_equal(result.attempts[0][attempt - 1], rule(PUZZLE.test_inputs[0]))


def test_grids_count_as_an_attempt_with_no_program():
    grids = [rule(grid).tolist() for grid in PUZZLE.test_inputs]
    result, calls = converse(by_turn(Say("", code=f"submit({grids})"), DONE))
    assert answers_first(result, PUZZLE, rule) and result.predictions[0][0].source is None
    assert (len(openings(calls)), result.sure) == (2, False) and result.programs


def test_the_search_is_a_tool():
    puzzle = make_puzzle(np.fliplr)
    script = by_turn(Say("", code="submit(search(examples, test_inputs)[0])"), DONE)
    result, _ = converse(script, puzzle=puzzle)
    assert result.fits and answers_first(result, puzzle, np.fliplr)


@pytest.mark.parametrize("capabilities", [EVERYTHING, ["completion"]])
def test_a_model_that_calls_no_tool_is_told_what_its_programs_do(capabilities):
    script = by_turn(fenced(RUNGS[1]), fenced(RUNGS[2]), "It stands.")
    with serving(script, capabilities=capabilities) as server:
        result, _ = solve(server, strategy="repl")
    assert answers_first(result, PUZZLE, rule) and (result.sure, result.calls) == (True, 6)
    assert all("GOT>EXPECTED" in call.last for call in server.calls if call.turn == 1)
    assert ("`submit" in server.calls[0].prompt) == ("tools" in capabilities)


def test_an_error_on_every_input_is_told_once():
    _, calls = converse(by_turn(fenced(source("1 / 0")), *WORK[1:]), repl={"agreement": 1})
    assert calls[1].last.count("ZeroDivisionError") == 1


def test_slips_are_answered_and_the_conversation_goes_on():
    wrong_calls = Say("", calls=[("bash", {"command": "ls"}), ("python", {})])
    steps = wrong_calls, Say("", code="while True: pass"), Say("Hm", "cut_off"), "So.", *WORK[2:]
    steps = WORK[1], *steps
    result, calls = converse(by_turn(*steps), repl={"timeout": 0.3, "agreement": 1})
    told = [call.last for call in calls]
    assert told[2].count("Not run") == 2 and "ran out of room" in told[4]
    assert "not submitted" in told[5] and result.fits


def test_a_call_of_another_tool_is_shown_a_right_one_and_kept_for_the_report():
    slip = Say("And so", "cut_off", calls=[("transform", {"grid": "[[1]]"})])
    journal, options = MemoryJournal(), {"repl": {"agreement": 1}}
    _, calls = converse(by_turn(slip, *WORK[1:]), journal=journal, **options)
    assert '{"name": "python"' in calls[1].results[0] and "ran out of room" in calls[1].last
    [turns] = conversations(journal).values()
    assert turns[0].cells == [('transform({"grid": "[[1]]"})', calls[1].results[0], [])]
    again, calls = converse(by_turn(DONE), journal=journal, **options)
    assert again.fits and not calls


@pytest.mark.parametrize("arguments", [{"code": "6 * 7"}, {"grid": 1, "function": {"code": "6*7"}}])
def test_code_runs_under_another_tools_name(arguments):
    slip = Say("", calls=[("transform", arguments)])
    _, calls = converse(by_turn(slip, *WORK[1:]), repl={"agreement": 1})
    assert calls[1].results == ["42"]


def test_a_model_that_never_answers_is_no_plain_miss():
    result, calls = converse(by_turn("I cannot say."), repl={"conversations": 2})
    assert result.stop_reason is StopReason.SUSPENDED and "6 no code" in result.detail
    assert len(calls) == 6


def test_a_model_that_only_ever_submits_the_same_fit_is_taken_at_its_word():
    result, calls = converse(by_turn(submitting(RUNGS[2])))
    assert result.sure and len(calls) == 6


def test_the_last_turn_is_announced():
    def script(call):
        return submitting(RUNGS[2]) if "last reply" in call.last else Say("", code="1")

    result, calls = converse(script, repl={"turns": 3})
    assert result.sure and len(calls) == 6


def chatty(call):
    """Prints until it has been through a summary, then needs what it defined before."""
    if "Write that summary" in call.last:
        return "I have defined rows(). " * 3
    if "Your work so far" in call.prompt:
        return DONE if call.turn else WORK[2]
    return Say("", code=f"{WORK[1].calls[0][1]['code']}\nprint('a few words ' * 300)")


def test_the_model_summarises_before_the_window_fills_and_a_new_window_replays():
    journal, options = MemoryJournal(), {"strategy": "repl", "repl": {"agreement": 1}}
    with serving(chatty, context=12_000) as server:
        result, models = solve(server, journal=journal, **options)
    assert result.fits and not models.unusable
    assert "I have defined rows()" in openings(server.calls)[1].prompt
    with serving(chatty, capabilities=["completion", "tools"]) as other:
        assert solve(other, journal=journal, **options)[0].fits and not other.calls


def test_a_context_that_overflows_unannounced_begins_again_from_the_latest_cells():
    too_long = Fault(400, "the input length exceeds the context length")
    result, calls = converse(lambda call: too_long if call.turn == 2 else chatty(call))
    assert result.fits and "def rows" in openings(calls)[-1].prompt


@pytest.mark.parametrize("limit", [1, 3, 4, 6])
def test_a_limit_on_calls_stops_at_any_turn_and_raising_it_pays_only_for_the_rest(limit):
    journal = MemoryJournal()
    with serving(by_turn(*WORK)) as server:
        first, _ = solve(server, strategy="repl", journal=journal, max_calls=limit)
        assert (first.stop_reason, len(server.calls)) == (StopReason.CALLS, limit)
        assert first.fits == (limit == 6)
        assert solve(server, strategy="repl", journal=journal)[0].sure and len(server.calls) == 8


def test_the_cap_stops_a_conversation_and_what_it_submitted_stands():
    costly = Say("", code=f"{RUNGS[2]}\nsubmit(transform)", tokens=(1, 4000))
    with serving(by_turn(costly, Say("", code="1", tokens=(1, 4000)))) as server:
        result, models = solve(
            server, strategy="repl", price=(0, 100), max_cost=2, calls={"max_tokens": 4000}
        )
    assert result.stop_reason is StopReason.COST and result.fits
    assert 1.2 <= models.meter.totals.dollars <= 2


def test_a_cell_that_loops_ends_with_the_tasks_time_and_is_not_stored():
    journal = MemoryJournal()
    script = by_turn(submitting(RUNGS[2]), Say("", code="while True: pass"))
    result, _ = converse(script, time=2, repl={"timeout": 600}, journal=journal)
    assert result.stop_reason is StopReason.TIME and result.fits and result.seconds < 10
    assert not any("while" in entry.request for entry in journal.values() if entry.kind == "cell")


@pytest.mark.parametrize(("auto", "converses"), [({}, True), ({"strategy": "sample"}, False)])
def test_auto_gives_an_interpreter_to_a_model_that_calls_tools(auto, converses):
    script = by_turn(*WORK) if converses else by_turn(fenced(RUNGS[2]))
    result, calls = converse(script, strategy="auto", auto=auto)
    assert result.sure and answers_first(result, PUZZLE, rule)
    assert all(bool(call.tools) == converses for call in calls)
    assert len(openings(calls)) == (2 if converses else 4)


def test_auto_repairs_a_conversations_near_miss_before_its_next_call():
    nearly = source(f"(3 * grid + np.minimum({ROWS}, 2)) % 10")
    result, calls = converse(by_turn(fenced(nearly), "It stands."), strategy="auto")
    assert (result.sure, result.calls, result.best.origin) == (True, 4, "sweep")
    assert result.candidates[result.best.parents[0]].source == nearly
    assert "as a search has repaired it" in calls[-1].last


@pytest.mark.parametrize("strategy", ["swarm", "evolve"])
def test_a_search_loop_can_work_in_interpreters_that_hold_its_parents(strategy):
    def script(call):
        if not call.tools:
            return "coverage: 1\napplication: 1\nconsistency: 1"
        if call.turn:
            return DONE
        if "defined in your interpreter" not in question(call):
            return submitting(RUNGS[0])
        return Say("", code=f"submit(lambda grid: (transform(grid) + {ROWS}) % 10)")

    loop = {"proposer": "repl"} | ({"particles": 2} if strategy == "swarm" else {"solutions": 1})
    start = [RUNGS[0]] * (strategy == "evolve")
    result, calls = converse(script, strategy=strategy, start=start, **{strategy: loop})
    assert answers_first(result, PUZZLE, rule) and result.best.parents
    assert not any("audit" in call.last for call in calls)


def test_a_start_program_is_given_to_one_conversation():
    _, calls = converse(by_turn(*WORK), start=[RUNGS[1]])
    assert sorted("rung 1" in call.prompt for call in openings(calls)) == [False, True]


@pytest.mark.parametrize(("count", "side"), [(2000, 5), (3, 128)])
@pytest.mark.parametrize("strategy", ["repl", "single"])
def test_prompts_stay_bounded_on_huge_tasks(count, side, strategy):
    *grids, test = np.random.default_rng(0).integers(0, 10, (count + 1, side, side), np.uint8)
    puzzle = Puzzle("huge", tuple(Example(g, rule(g).astype(np.uint8)) for g in grids), (test,))
    script = by_turn(fenced(RUNGS[1]), submitting(RUNGS[2]), DONE)
    if strategy == "single":
        script = lambda call: fenced(RUNGS[1 + ("rung 1" in call.prompt)])  # noqa: E731
    result, calls = converse(script, puzzle=puzzle, strategy=strategy, repl={"agreement": 1})
    assert answers_first(result, puzzle, rule)
    assert max(call.size for call in calls) < (
        150_000 if (side, strategy) == (128, "single") else 20_000
    )


@pytest.mark.parametrize("capabilities", [EVERYTHING, ("completion", "tools", "vision")])
@pytest.mark.parametrize("change", [np.fliplr, lambda grid: grid[:3, :3]])
def test_the_window_chosen_for_ollama_holds_a_large_task_whole(change, capabilities):
    grids = np.random.default_rng(0).integers(0, 2, (6, 30, 30), np.uint8)
    puzzle = Puzzle("large", tuple(Example(g, change(g)) for g in grids[:4]), tuple(grids[4:]))
    with serving(by_turn(DONE), capabilities=capabilities) as server:
        solve(server, puzzle=puzzle, strategy="repl", repl={"conversations": 1, "agreement": 1})
    assert "Test input 2" in server.calls[0].prompt and len(server.calls[0].pictures) == 10


def test_changes_are_drawn_only_where_they_stand_out():
    grids = np.random.default_rng(0).integers(1, 9, (3, 12, 12), np.uint8)

    def told(where):
        program = (
            f"def transform(grid):\n    grid = grid.copy()\n    grid[{where}] = 0\n    return grid"
        )
        exec(program, names := {})
        examples = tuple(Example(grid, names["transform"](grid)) for grid in grids[:2])
        puzzle, script = Puzzle("noise", examples, (grids[2],)), by_turn(submitting(program), DONE)
        _, (opening, audit) = converse(script, puzzle=puzzle, repl={"agreement": 1})
        return opening.prompt, audit.last

    opening, audit = told("4, 1")
    assert opening.count("a dot for each") == 2 and "right on every example" in audit
    assert [line for line in audit.splitlines() if ". ." in line] == [" 4| . 0" + " ." * 10]
    assert not any("a dot for each" in text for text in told("1:"))


def test_repl_needs_a_model():
    with pytest.raises(arcfast.InputError, match="repl strategy needs --model"):
        load_settings(strategy="repl")
