import copy
import dataclasses
import json
import os
import subprocess
import sys

import pytest
from arcfast import InputError, load_tasks
from arcfast.tasks import Puzzle, Task, load_answers
from arcfast.tasks.bundled import BUNDLED_SETS, read_bundled
from arcfast.tasks.files import MAX_FILE_BYTES
from arcfast.text import file_stem, printable
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.support.command import write_json

TASK = {
    "train": [{"input": [[1, 2], [3, 4]], "output": [[2, 1], [4, 3]]}],
    "test": [{"input": [[5, 6]], "output": [[6, 5]]}, {"input": [[7, 0]], "output": [[0, 7]]}],
}
CHALLENGE = {"train": TASK["train"], "test": [{"input": pair["input"]} for pair in TASK["test"]]}
SOLUTION = [pair["output"] for pair in TASK["test"]]
PRETTY = json.dumps(TASK, indent=2)


def as_document(task):
    return {key: value for key, value in task.to_dict().items() if key != "id"}


def with_first_input(grid):
    task = copy.deepcopy(TASK)
    task["train"][0]["input"] = grid
    return task


@pytest.mark.parametrize(
    "data",
    [
        PRETTY.encode("utf-8-sig"),
        PRETTY.encode("utf-16"),
        PRETTY.encode("utf-16-be"),
        PRETTY.replace("\n", "\r\n").encode(),
        json.dumps({"name": "é", **TASK, "notes": {"train": 1}}, ensure_ascii=False).encode(),
        json.dumps(TASK, sort_keys=True).encode(),
        json.dumps(with_first_input([[1.0, 2.0], [3, 4]])).encode(),
    ],
    ids=["bom", "utf-16", "utf-16-be", "crlf", "extra keys", "key order", "whole floats"],
)
def test_an_untidy_file_reads_as_a_clean_one(tmp_path, data):
    (tmp_path / "a.json").write_bytes(data)
    [task] = load_tasks(tmp_path / "a.json")
    assert (task.id, as_document(task)) == ("a", TASK)
    assert task.puzzle.content_hash() == Task.from_dict(CHALLENGE).puzzle.content_hash()


def test_a_folder_may_hold_odd_names_and_stray_files(tmp_path):
    for name in ["my task (1).json", "ÜBER.JSON", "a:b,c.json", os.fsdecode(b"caf\xe9.json")]:
        write_json(tmp_path / name, TASK)
    (tmp_path / "README.md").write_text("{")
    (tmp_path / "._a.json").write_bytes(b"\0\5\x16\7")
    (tmp_path / "folder.json").mkdir()
    write_json(tmp_path / "splits.json", {"train": ["a"], "test": ["b"]})
    write_json(tmp_path / "submission.json", {"a": [{"attempt_1": [[0]], "attempt_2": [[1]]}]})
    write_json(tmp_path / "list.json", [1, 2])
    assert [t.id for t in load_tasks(tmp_path)] == ["a:b,c", "caf\\udce9", "my task (1)", "ÜBER"]
    assert load_tasks(tmp_path / "a:b,c.json")[0].id == "a:b,c"


def test_kaggle_files_pair_up_in_either_order_or_in_a_folder(tmp_path):
    challenges = write_json(tmp_path / "c.json", {"b": CHALLENGE, "a": CHALLENGE, "version": 2})
    solutions = write_json(tmp_path / "s.json", {"a": SOLUTION})
    for sources in [(challenges, solutions), (solutions, challenges), (tmp_path,)]:
        tasks = {task.id: as_document(task) for task in load_tasks(*sources)}
        assert list(tasks.items()) == [("a", TASK), ("b", CHALLENGE)]
    assert [grid.tolist() for grid in load_answers(solutions)["a"]] == SOLUTION
    with pytest.raises(InputError, match="needs its challenges file"):
        load_tasks(solutions)


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (with_first_input([[1, 2], [3]]), r"train\[0\].input is ragged: row 1 has 1 cells"),
        (with_first_input([[1, 2], [10, 4]]), r"train\[0\].input, row 1, column 0: 10 is not"),
        (with_first_input([[1, 1.5]]), "row 0, column 1: 1.5 is not a colour"),
        (with_first_input([[-1]]), "-1 is not a colour"),
        (with_first_input([[True]]), "True is not a colour"),
        (with_first_input([["x"]]), "'x' is not a colour"),
        (with_first_input([[[1]]]), r"\[1\] is not a colour"),
        (with_first_input([[float("nan")]]), "nan is not a colour"),
        (with_first_input([]), r"train\[0\].input is an empty grid"),
        (with_first_input([[]]), "is an empty grid"),
        (with_first_input([1, 2]), "must be a list of rows"),
        (with_first_input([[0] * 129]), "is 1x129; the limit is 128x128"),
        (TASK | {"train": []}, "no examples"),
        ({"test": TASK["test"]}, "no examples"),
        ({"train": TASK["train"]}, "no test inputs"),
        (TASK | {"train": [{"input": [[1]]}]}, r'train\[0\] has no "output"'),
        (TASK | {"test": [{"input": [[1]], "output": [[12]]}]}, r"test\[0\].output, row 0"),
    ],
)
def test_a_bad_task_is_named_with_its_file_and_place(tmp_path, task, message):
    write_json(tmp_path / "bad.json", task)
    with pytest.raises(InputError, match=rf"bad\.json: task 'bad': .*{message}"):
        load_tasks(tmp_path)
    write_json(tmp_path / "bad.json", {"good": TASK, "x": task})
    with pytest.raises(InputError, match=rf"bad\.json: task 'x': .*{message}"):
        load_tasks(tmp_path / "bad.json", strict=True)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (PRETTY[:60].encode(), "is cut short.* line 6"),
        (b"", "is empty"),
        (b'{"train": [,]}', "is not valid JSON at line 1, column 12"),
        (b'{"name": "caf\xe9"}', "is not JSON in UTF-8 or UTF-16"),
        (b"[" * 1_000_000, "is nested too deeply"),
        (f'{{"a": {PRETTY}, "a": {json.dumps(CHALLENGE)}}}'.encode(), "'a' appears twice"),
        (b"[1]", "is neither a task"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named(tmp_path, data, message):
    (tmp_path / "bad.json").write_bytes(data)
    with pytest.raises(InputError, match=rf"bad\.json: {message}"):
        load_tasks(tmp_path / "bad.json")


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 256 MiB"):
        load_tasks(tmp_path)


def test_one_id_has_one_meaning(tmp_path):
    first = write_json(tmp_path / "a.json", TASK)
    assert len(load_tasks(first, write_json(tmp_path / "same.json", {"a": CHALLENGE}))) == 1
    for document, message in [
        (with_first_input([[9]]), "a different task has the same id"),
        ([[[1]], [[2]]], r"test\[0\] has another answer"),
        (SOLUTION[:1], "has 1 tests here and 2"),
    ]:
        with pytest.raises(InputError, match=rf"b\.json: task 'a': {message} in .*a\.json"):
            load_tasks(first, write_json(tmp_path / "b.json", {"a": document}), strict=True)


def test_bundled_sets_and_ids():
    assert [len(read_bundled(name)) for name in BUNDLED_SETS] == [400, 400, 1000, 120]
    assert [t.id for t in load_tasks("arc1/train:00d62c1b, 007bbfb7")] == ["00d62c1b", "007bbfb7"]
    assert load_tasks("arc2/train:007bbfb7")[0].answers[0].shape == (9, 9)
    with pytest.raises(InputError, match="arc1/train: has no task 'nope'"):
        load_tasks("arc1/train:007bbfb7,nope")
    with pytest.raises(InputError, match=r"arc3/train: no such file, folder or set \(arc1/train"):
        load_tasks("arc3/train")


def test_loading_a_bundled_set_imports_nothing_heavy():
    code = "import arcfast, sys; arcfast.load_tasks('arc1/train:007bbfb7'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"arckit", "rich", "pydantic", "scipy"} & set(modules)


def test_a_puzzle_has_no_place_for_answers():
    assert [field.name for field in dataclasses.fields(Puzzle)] == ["id", "examples", "test_inputs"]
    assert not Task.from_dict(TASK).test_inputs[0].flags.writeable


@settings(derandomize=True, max_examples=60)
@given(st.text(), st.text())
@example("../../x", ".._.._x")
@example("/etc/passwd", "..")
@example("\U00010400" * 300, "\U00010400" * 301)
def test_file_stems_are_plain_short_and_distinct(one, other):
    stem = file_stem(one)
    assert stem[0] not in ".-" and not set(stem) & set("/\\\0\n")
    assert len(f"{stem}.py".encode()) <= 255
    assert (stem == file_stem(other)) == (one == other)


def test_ordinary_ids_keep_their_names_and_control_codes_are_spelled_out():
    assert [file_stem(name) for name in ("007bbfb7", "my task (1)")] == ["007bbfb7", "my task (1)"]
    assert printable("a\x1b[2J\rb\n") == "a\\x1b[2J\\rb\n"
