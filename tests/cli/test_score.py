import json

import pytest
from arcfast import InputError
from arcfast.tasks import load_submission, score_submission

from tests.support.command import arcfast, write_json

TRUTH = {"a": [[[1]]], "b": [[[2]], [[3]], [[4, 4]]], "c": [[[5]]], "d": [[[6]], [[7]]]}


def entry(*pairs):
    return [{"attempt_1": first, "attempt_2": second} for first, second in pairs]


def test_the_three_totals_take_their_denominators_from_the_truth(tmp_path):
    submission = {
        "a": entry(([[0]], [[1]])),
        "b": entry(([[2]], [[0]]), ([[0]], [[1]]), ([[4]], [[4], [4]])),
        "d": entry(([[6]], [[0]])),
        "stranger": entry(([[0]], [[1]])),
    }
    files = write_json(tmp_path / "submission.json", submission), write_json(tmp_path / "t", TRUTH)
    done = arcfast("score", *files, "--json")
    totals = json.loads(done.stdout)
    assert totals["score"] == pytest.approx((1 + 1 / 3 + 0 + 1 / 2) / 4)
    assert (totals["outputs"], totals["tasks"]) == (3 / 7, 1 / 4)
    assert "1 task missing from the submission, scored zero: 'c'" in done.stderr
    assert "'stranger'" in done.stderr and "'d'" in done.stderr
    assert "45.83%" in arcfast("score", tmp_path, files[1]).stdout


def test_a_bad_submission_exits_with_2_and_names_the_place(tmp_path):
    bad = write_json(tmp_path / "s.json", {"a\x1b": [{"attempt_1": [[1]]}]})
    done = arcfast("score", bad, write_json(tmp_path / "t.json", TRUTH), status=2)
    assert r"s.json: task 'a\x1b': test[0] must be an object with" in done.stderr
    assert not done.stdout


def test_an_attempt_must_be_a_grid(tmp_path):
    bad = write_json(tmp_path / "s.json", {"a": entry(([[1]], [[1.5]]))})
    with pytest.raises(InputError, match=r"test\[0\].attempt_2, row 0, column 0: 1.5"):
        load_submission(bad)


def test_a_truth_without_answers_is_refused():
    with pytest.raises(InputError, match="no test answers"):
        score_submission({}, {"a": (None,)})
