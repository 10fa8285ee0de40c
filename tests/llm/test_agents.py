import pytest
from arcfast import InputError
from arcfast.solver import StopReason, load_settings

from tests.support.model_server import ModelServer, fenced
from tests.support.puzzles import answers_first
from tests.support.scripts import PUZZLE, ROWS, RUNGS, by_job, job, question, rule, solve

NONE_RIGHT, ONE_RIGHT, RIGHT = map(fenced, RUNGS)
LETTERS = {"hypothesize": "H", "code": "C", "criticize": "R", "decompose": "D", "verify": "V"}


def reworded(reply, number):
    return reply.replace("# rung", f"# {number} rung")


def run(options=(), **answers):
    """The result, who spoke in order (R is the Critic), and the calls."""
    with ModelServer(by_job(**answers)) as server:
        result, _ = solve(server, strategy="agents", **dict(options))
    return result, "".join(LETTERS[job(call)] for call in server.calls), server.calls


@pytest.mark.parametrize(
    ("answers", "speakers", "last_rule"),
    [
        ({"code": [RIGHT]}, "HCV", "Hypothesis A"),
        ({"code": ["No code.", RIGHT]}, "HCCV", "Hypothesis B"),
        ({"code": [ONE_RIGHT, RIGHT], "criticize": ["Hmm."]}, "HCRCV", "Hypothesis A"),
        ({"code": [ONE_RIGHT, RIGHT], "criticize": ["Verdict: rethink"]}, "HCRCV", "Hypothesis B"),
        ({"code": [ONE_RIGHT, ONE_RIGHT, RIGHT]}, "HCRCCV", "had been tried already"),
        ({"code": [NONE_RIGHT, reworded(NONE_RIGHT, 1), RIGHT]}, "HCRCCV", "Hypothesis B"),
        ({"code": [*(reworded(ONE_RIGHT, n) for n in range(3)), RIGHT]}, "HCRCRCDCV", "1. Triple"),
        ({"code": ["No code."] * 3 + [RIGHT]}, "HCCCHCV", "Hypothesis A"),
        ({"code": [RIGHT], "hypothesize": [" "], "verify": ["?"]}, "HCV", "Find the rule"),
    ],
)
def test_transitions(answers, speakers, last_rule):
    result, spoke, calls = run(**{name: list(given) for name, given in answers.items()})
    assert (spoke, result.stop_reason) == (speakers, StopReason.FIT)
    assert last_rule in question(calls[-2])


def test_a_rule_whose_programs_repeat_one_mistake_is_given_up():
    same = [reworded(NONE_RIGHT, n) for n in range(3)]
    options = {"agents": {"patience": 9, "cycles": 20}}
    _, spoke, calls = run(options, code=[ONE_RIGHT, *same, RIGHT])
    assert spoke == "HCRCRCRCCV" and "Hypothesis B" in question(calls[-2])


def test_the_repair_that_the_verifier_asked_for_is_the_first_attempt():
    wide = f"(3 * grid + {ROWS} * (grid.shape[1] < 5)) % 10"  # only the test inputs are that wide
    overfit = fenced(f"def transform(grid):\n    return {wide}")
    verdicts = ["Why 5?\nVerdict: reject", "Verdict: accept"]
    result, spoke, calls = run(code=[overfit, RIGHT], verify=verdicts)
    assert spoke == "HCVCV" and "Why 5?" in question(calls[3])
    assert answers_first(result, PUZZLE, rule) and result.authors[0] == (1, 0)


def test_the_verifier_rejects_twice_at_most():
    fits = [reworded(RIGHT, n) for n in range(9)]
    assert run(code=fits, verify=["Verdict: reject"])[1] == "HCVCVC"


def test_nine_cycles_two_models_and_a_warming_coder():
    programs = [reworded(ONE_RIGHT, n) for n in range(9)]
    result, spoke, calls = run({"reasoner": {"model": "ollama:thinker"}}, code=programs)
    assert (spoke, result.stop_reason) == ("HCRCRCDCRC", StopReason.EXHAUSTED)
    assert all((call.model == "scripted") == (job(call) == "code") for call in calls)
    temperatures = [call.body["options"]["temperature"] for call in calls]
    assert temperatures == pytest.approx([0.6, 0.1, 0.2, 0.4, 0.2, 0.7, 0.3, 0.9, 0.2, 0.9])
    assert "wrong, in rows 3-4" in question(calls[2])


def test_agents_need_a_model():
    with pytest.raises(InputError, match="agents strategy needs --model"):
        load_settings(strategy="agents")
