"""Every strategy end to end: the real SDKs, prompts and sandbox, and a scripted server."""

import itertools
import json
import threading

import arcfast
import numpy as np
import pytest
from arcfast.solver import StopReason

from tests.support.model_server import Fault, ModelServer, Say, fenced, in_turn
from tests.support.puzzles import MemoryJournal, answers_first
from tests.support.scripts import PUZZLE, RUNGS, by_job, job, ladder, question, rule, solve

QUICK = {
    "evolve": {"iterations": 4},
    "search": {"effort": 0.05},
    "ensemble": {"runs": 2, "fits": 2},
}
STRATEGIES = ["swarm", "evolve", "agents", "ensemble", "single", "auto"]


@pytest.mark.parametrize(
    ("strategy", "provider"), [*zip(STRATEGIES, itertools.cycle(["ollama", "anthropic", "openai"]))]
)
def test_feedback_leads_to_the_rule_and_a_replay_needs_no_call(strategy, provider):
    journal = MemoryJournal()
    with ModelServer(ladder) as server:
        result, _ = solve(server, provider=provider, strategy=strategy, journal=journal, **QUICK)
        paid = len(server.calls)
        again, _ = solve(server, provider=provider, strategy=strategy, journal=journal, **QUICK)
    assert answers_first(result, PUZZLE, rule) and len(result.attempts) == 2
    assert {f"{rung}\n" for rung in RUNGS} <= {c.source for c in result.candidates}
    assert result.calls == again.calls == paid == len(server.calls)
    assert [c.source for c in again.candidates] == [c.source for c in result.candidates]
    assert len({call.prompt.partition("# Your job")[0] for call in server.calls}) == 1


def test_sample_draws_until_one_fits_and_shows_the_model_nothing():
    with ModelServer(in_turn(*[fenced(RUNGS[0])] * 9, fenced(RUNGS[2]))) as server:
        result, _ = solve(server, strategy="sample")
    assert answers_first(result, PUZZLE, rule)
    assert (result.calls, len({call.prompt for call in server.calls})) == (12, 4)


@pytest.mark.parametrize("strategy", [*STRATEGIES, "sample"])
def test_answers_in_the_task_file_change_no_request_and_no_attempt(strategy, tmp_path):
    train = [{"input": i.tolist(), "output": o.tolist()} for i, o in PUZZLE.examples]
    seen = []
    for answer in (rule, np.flipud, None):
        test = [
            {"input": grid.tolist()} | ({"output": answer(grid).tolist()} if answer else {})
            for grid in PUZZLE.test_inputs
        ]
        (path := tmp_path / "task.json").write_text(json.dumps({"train": train, "test": test}))
        with ModelServer(ladder) as server:
            result = arcfast.solve(path, strategy=strategy, **server.options(), **QUICK)
        requests = sorted(json.dumps(call.body) for call in server.calls)
        seen.append((requests, [[grid.tolist() for grid in pair] for pair in result.attempts]))
    assert seen[0] == seen[1] == seen[2] and len(seen[0][0]) > 2


def test_particles_call_at_once_each_with_its_role_and_hypothesis():
    together = threading.Barrier(6, timeout=10)

    def script(call):
        if job(call) == "code":
            together.wait()
        return ladder(call)

    with ModelServer(script) as server:
        solve(server, strategy="swarm")
    first, second = ([question(call) for call in server.calls[at : at + 6]] for at in (1, 7))
    assert len({text.split("Yours is ")[1].split(":")[0] for text in first}) == 6
    assert sorted(text.split("Hypothesis ")[1][0] for text in first) == list("AABBCC")
    assert all("Give 5 different programs" in text and ">" in text for text in second)


def test_mutations_vary_in_strength_cross_and_read_the_log():
    numbers = itertools.count()

    def script(call):
        n = next(numbers)
        code = f"def transform(grid):\n    return (grid * 3 + {n % 10} * (grid > {n // 10})) % 10"
        return fenced(code, f"Rule: A guess.\nChange: Tweak {n}.")

    with ModelServer(script) as server:
        result, _ = solve(server, strategy="evolve", evolve={"iterations": 10, "log": "neighbours"})
    asked = "".join(map(question, server.calls))
    for words in ("smallest change", "substantially different", "## Program 3", "- Tweak"):
        assert words in asked
    assert "a dot for each cell that kept its colour" in server.calls[0].prompt
    assert all(c.explanation == "A guess." for c in result.candidates[1:])


def test_a_cheaper_judge_rates_only_fits_and_an_unreadable_rating_loses_nothing():
    script = by_job(code=[fenced(RUNGS[0]), fenced(RUNGS[2])], transfer=["It depends."])
    with ModelServer(script) as server:
        evolve = {"iterations": 2}
        result, models = solve(
            server, strategy="evolve", evolve=evolve, judge={"model": "ollama:cheap"}
        )
    assert answers_first(result, PUZZLE, rule) and result.best.scores["transfer"] == 0
    assert [job(call) for call in server.calls if call.model == "cheap"] == ["transfer"] * 2
    assert models.unusable == {"unreadable": 2}
    assert "generalise the rule" in question(server.calls[-1])


def test_unusable_replies_are_counted_by_cause_and_a_mutation_is_asked_again():
    replies = ["No idea.", Say("", "refused"), Say(None), "def transform(:", fenced(RUNGS[2])]
    with ModelServer(in_turn(*replies)) as server:
        result, models = solve(server, provider="openai", strategy="single", start=[RUNGS[0]])
    assert result.fits
    assert models.unusable == {"no_code": 1, "refused": 1, "empty": 1, "syntax_error": 1}
    assert "could not be read (no code)" in question(server.calls[1])


@pytest.mark.parametrize(("first", "stops_the_run"), [([], True), ([fenced(RUNGS[0])], False)])
def test_repeated_cut_offs_stop_with_advice_and_more_room_resumes(first, stops_the_run):
    journal = MemoryJournal()
    with ModelServer(in_turn(*first, Say("<think>Hmm", "cut_off"))) as server:
        result, models = solve(server, strategy="single", journal=journal)
        assert result.stop_reason is StopReason.SUSPENDED and "raise `max_tokens`" in result.detail
        assert (len(server.calls) - len(first), bool(models.meter.failure)) == (5, stops_the_run)
        server.script = in_turn(fenced(RUNGS[2]))
        assert solve(server, strategy="single", journal=journal)[0].fits
        assert len(server.calls) - len(first) == 6


def test_a_prompt_that_does_not_fit_is_asked_briefly_or_suspends_the_task():
    too_long = Fault(400, "the input length exceeds the context length")
    with ModelServer(lambda call: too_long if ">" in question(call) else ladder(call)) as server:
        assert solve(server, strategy="single")[0].fits
        server.script = in_turn(too_long)
        result, _ = solve(server, strategy="single")
    assert result.stop_reason is StopReason.SUSPENDED and "longer context" in result.detail


def test_a_step_that_the_cap_cuts_short_is_still_scored():
    with ModelServer(in_turn(Say(fenced(RUNGS[1]), tokens=(1, 4000)))) as server:
        result, models = solve(server, strategy="sample", price=(0, 100), max_cost=1)
    assert result.stop_reason is StopReason.COST and "--max-cost 1.21" in result.detail
    assert (len(server.calls), result.best.exact_pairs) == (2, 1)
    assert models.meter.totals.dollars == pytest.approx(0.8)


def test_hosted_models_are_capped_by_default():
    with ModelServer(in_turn(Say(fenced(RUNGS[0]), tokens=(1, 32_000)))) as server:
        options = server.options("anthropic") | {"price": (0, 50)}
        result = arcfast.solve(PUZZLE, strategy="sample", **options)
    assert (result.stop_reason, len(server.calls)) == (StopReason.COST, 3)
    assert "$5 cap" in result.detail


def test_the_time_limit_ends_a_call_that_hangs():
    with ModelServer(in_turn(Fault("hang"))) as server:
        assert solve(server, strategy="agents", time=0.3)[0].stop_reason is StopReason.TIME


def test_the_window_holds_the_longest_prompt_at_a_token_for_each_character_of_a_grid():
    random = np.random.default_rng(0)
    grids = random.integers(0, 10, (5, 30, 30)).tolist()
    train = [{"input": grid, "output": rule(np.array(grid)).tolist()} for grid in grids[:3]]
    task = {"train": train, "test": [{"input": grid} for grid in grids[3:]]}
    with ModelServer(ladder) as server:
        assert arcfast.solve(task, strategy="evolve", **server.options(), **QUICK).fits
    [window] = {call.body["options"]["num_ctx"] for call in server.calls}
    assert window / 2 < max(len(call.prompt) + call.max_tokens for call in server.calls) < window
