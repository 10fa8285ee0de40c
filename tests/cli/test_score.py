import gzip
import json

import pytest
from arcfast import InputError
from arcfast.tasks import load_answers, load_submission, score_submission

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


def harness(grid, index):
    return {"attempt_1": {"answer": grid, "metadata": {"pair_index": index}}, "attempt_2": None}


@pytest.mark.parametrize("wrong", [[], [[]], None, [[1.5]], [[1], [2, 3]], "no reply", 7, {}])
def test_an_attempt_that_is_no_grid_is_just_wrong(tmp_path, caplog, wrong):
    path = write_json(tmp_path / "s.json", {"a": entry((wrong, [[1]])), "c": wrong, "d": [wrong]})
    marks = score_submission(load_submission(path), load_answers(write_json(path, TRUTH))).marks
    assert (marks["a"], marks["c"], marks["d"]) == ([True], [False], [False, False])
    assert "empty or invalid, and so wrong: task 'a': test[0].attempt_1" in caplog.text


def test_the_harness_folder_and_the_csv_of_2020(tmp_path):
    truth = write_json(tmp_path / "truth", TRUTH)
    write_json(tmp_path / "a.json", [harness([[1]], 0)])
    write_json(tmp_path / "b.json", [harness([[4, 4]], 2)])
    (tmp_path / "c.json").write_text("[{")
    write_json(tmp_path / "results.json", {"score": 1})
    text = "output_id,output\r\nb_2,|0| |44| |1|\r\na_0,|1|\r\nc_0,|0| |1| |5|\r\nd_0,\r\n"
    (tmp_path / "s.csv.gz").write_bytes(gzip.compress(text.encode("utf-8-sig")))
    for source in (tmp_path, tmp_path / "s.csv.gz", "-"):
        totals = json.loads(arcfast("score", source, truth, "--json", input=text).stdout)
        assert totals["score"] == pytest.approx((1 + 1 / 3) / 4)


@pytest.mark.parametrize(
    "text", [",output_id,output\n0,a_0,|12|34|", 'sep=;\nOutput ;Output ID\n"|12|34|";a_0\n;\n']
)
def test_a_csv_from_a_data_frame_or_a_spreadsheet(tmp_path, text):
    (tmp_path / "s.csv").write_text(text)
    assert load_submission(tmp_path / "s.csv")["a"][0][0].tolist() == [[1, 2], [3, 4]]


def test_a_file_that_is_no_submission_exits_with_2(tmp_path):
    truth = write_json(tmp_path / "t.json", TRUTH)
    done = arcfast("score", truth, truth, status=2)
    assert "t.json: is not a submission" in done.stderr and not done.stdout


def test_a_truth_without_answers_is_refused():
    with pytest.raises(InputError, match="no test answers"):
        score_submission({}, {"a": (None,)})
