"""The layouts that data sets are published in, alone and combined."""

import gzip
import json
import tracemalloc
import zipfile

import numpy as np
import pytest
from arcfast import InputError, Task, load_tasks
from arcfast.tasks import files
from arcfast.tasks.decoder import Decoder
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.command import arcfast, make_task, write_json

A, B = make_task(1), make_task(2)
BAD = {"train": [{"input": [[1]], "output": [[10]]}], "test": A["test"]}
A_ID, B_ID = (Task.from_dict(task).puzzle.content_hash()[:12] for task in (A, B))


def pairs(task):
    return task["train"] + task["test"]


def bare(task):
    return [[pair["input"], pair["output"]] for pair in pairs(task)]


def lines(*documents):
    return "".join(f"{json.dumps(document)}\n" for document in documents)


def loaded(*sources):
    tasks = [task.to_dict() for task in load_tasks(*sources)]
    return {task.pop("id"): task for task in tasks}


def quoted(document, *keys):
    """With the values of these keys, at any depth, as strings of JSON."""
    if isinstance(document, list):
        return [quoted(item, *keys) for item in document]
    if not isinstance(document, dict):
        return document
    return {k: json.dumps(v) if k in keys else quoted(v, *keys) for k, v in document.items()}


NAMED_PAIRS = [p | {"task_id": n} for n, task in (("a", A), ("b", B)) for p in pairs(task)]
LAYOUTS = {
    "pairs": (json.dumps(pairs(A), indent=1), {"set": A}),
    "bare pairs": (json.dumps(bare(A)), {"set": A}),
    "a pair a line": (lines(*pairs(A)), {"set": A}),
    "pairs that name their task": (lines(*NAMED_PAIRS), {"a": A, "b": B}),
    "a table of them": (json.dumps(NAMED_PAIRS), {"a": A, "b": B}),
    "list": (json.dumps([A, {"id": 7} | B]), {A_ID: A, "7": B}),
    "a wrapped list": (json.dumps({"version": 2, "tasks": [A, B]}), {A_ID: A, B_ID: B}),
    "wrapped and keyed": (json.dumps({"data": {"a": A, "b": B}}), {"a": A, "b": B}),
    "a task named data": (json.dumps({"data": pairs(A), "b": B}), {"b": B, "data": A}),
    "keyed pairs": (json.dumps({"a": pairs(A), "b": bare(B)}), {"a": A, "b": B}),
    "lines": (lines({"id": "b"} | B, {"task_id": "a", "task": A}), {"b": B, "a": A}),
    "examples": (
        lines(*({"source": '[[1]] "NaN', "x": np.nan, "examples": bare(t)} for t in (A, B, A))),
        {A_ID: A, B_ID: B, f"{A_ID}-2": A},
    ),
    "joined files": (json.dumps(A, indent=1) + json.dumps(B), {A_ID: A, B_ID: B}),
    "train as a string": (json.dumps(quoted({"a": A}, "train")), {"a": A}),
    "columns of strings": (lines(*quoted([A, B], "train", "test")), {A_ID: A, B_ID: B}),
    "examples as a string": (json.dumps([{"examples": json.dumps(bare(A))}]), {A_ID: A}),
    "a task as a string": (lines({"id": "a", "task": json.dumps(A)}), {"a": A}),
    "keyed strings": (json.dumps({"a": json.dumps(A), "b": B}), {"a": A, "b": B}),
    "a list of strings": (json.dumps([json.dumps({"id": "a"} | A)]), {"a": A}),
    "pairs as strings": (
        json.dumps([{key: list(map(json.dumps, A[key])) for key in A}]),
        {A_ID: A},
    ),
    "grids as strings": (lines(*quoted(NAMED_PAIRS, "input", "output")), {"a": A, "b": B}),
    "digits as text": (json.dumps(json.loads(json.dumps(A), parse_int=str)), {"set": A}),
}


@pytest.mark.parametrize("suffix", [".json", ".jsonl.gz"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_loads_in_a_subfolder_gzipped_or_not(tmp_path, layout, suffix):
    text, expected = LAYOUTS[layout]
    if "jsonl" in suffix and layout in ("bare pairs", "digits as text"):
        expected = {A_ID: A}  # one line of several, as far as the name says
    (path := tmp_path / "inner" / f"set{suffix}").parent.mkdir()
    path.write_bytes(gzip.compress(text.encode("utf-16")) if "gz" in suffix else text.encode())
    assert list(loaded(tmp_path).items()) == list(expected.items())


def test_strings_of_json_serve_in_a_dict_and_as_solutions(tmp_path):
    assert Task.from_dict(quoted(A, "train", "input")).to_dict() == A
    challenges = write_json(tmp_path / "c.json", {"a": A | {"test": [{"input": [[1]]}]}})
    [task] = load_tasks(challenges, write_json(tmp_path / "s.json", {"a": "[[[2, 3]]]"}))
    assert task.answers[0].tolist() == [[2, 3]]


@pytest.mark.parametrize(
    ("train", "cause"),
    [
        (json.dumps(A["train"])[:-1], "train is a string that is cut short"),
        (repr(A["train"]), "train is a string that is not valid JSON at line 1, column 3"),
        (json.dumps(BAD["train"]), r"train\[0\].output, row 0, column 0: 10 is not"),
    ],
)
def test_a_bad_string_of_json_is_named(tmp_path, train, cause):
    with pytest.raises(InputError, match=f"task 'a': {cause}"):
        load_tasks(write_json(tmp_path / "a.json", {"train": train, "test": json.dumps(A["test"])}))


def test_standard_input_gives_the_ids_of_the_file(tmp_path):
    (path := tmp_path / "set.jsonl.gz").write_bytes(gzip.compress(lines(A, B).encode()))
    with path.open("rb") as file:
        assert arcfast("show", "-", stdin=file).stdout.split()[::6] == [A_ID, B_ID]


def test_wide_grids_and_thousands_of_pairs(tmp_path):
    wide = {"input": [[3] * 128] * 128, "output": [[4] * 128]}
    [task] = load_tasks(write_json(tmp_path / "t.json", pairs(A) * 500 + [wide]))
    assert (len(task.examples), task.test_inputs[0].shape) == (2000, (128, 128))


def test_files_of_one_name_in_different_folders_stay_apart(tmp_path):
    for folder, task in [("x", A), ("y", B), ("y/z", A), (".hidden", B), ("run", B)]:
        (tmp_path / folder).mkdir()
        write_json(tmp_path / folder / "a.json", task)
    (tmp_path / "run/run.db").touch()
    (tmp_path / "x/loop").symlink_to(tmp_path)
    write_json(tmp_path / "x/b.json", B)
    assert loaded(tmp_path) == {"x/a": A, "b": B, "y/a": B, "y/z/a": A}
    assert loaded(f"{tmp_path}:y/a") == {"y/a": B}
    assert loaded(tmp_path / "y/a.json", tmp_path / "x/a.json") == {"y/a": B, "x/a": A}


def test_bad_tasks_are_named_and_left_out(tmp_path, caplog):
    text = lines(A, {"id": "bad"} | BAD) + '{"train": [\n\n' + lines({"note": 1}, B)
    (tmp_path / "set.jsonl").write_text(text)
    (tmp_path / "cut.json.gz").write_bytes(gzip.compress(lines(A).encode())[:-9])
    assert loaded(tmp_path) == {A_ID: A, B_ID: B}
    for fault in (
        "cut.json.gz: is cut short",
        "set.jsonl, line 2: task 'bad': train[0].output, row 0, column 0: 10 is not",
        "set.jsonl, line 3: is cut short: the JSON ends unfinished at line 3",
        "set.jsonl, line 5: is neither a task",
    ):
        assert fault in caplog.text
    with pytest.raises(InputError, match=r"cut short.*\(and 3 more\)"):
        load_tasks(tmp_path, strict=True)


def test_a_file_of_something_else_is_not_read_to_its_end(tmp_path):
    (tmp_path / "log.jsonl").write_text("started\n" * 2000)
    with pytest.raises(InputError, match=r"line 1: is not valid JSON.*value$"):
        load_tasks(tmp_path)


def test_an_archive_a_parquet_file_and_a_run_are_told_what_to_do(tmp_path):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        archive.writestr("a.json", json.dumps(A))
    (tmp_path / "set.parquet").write_bytes(b"PAR1\x15\xff")
    (tmp_path / "run.db").touch()
    for name, advice in [("set.zip", "unzip it"), ("set.parquet", "convert it"), ("", "a run's")]:
        with pytest.raises(InputError, match=advice):
            load_tasks(tmp_path / name)


def test_the_rest_are_solved_and_the_exit_status_tells(tmp_path):
    source = write_json(tmp_path / "set.json", {"a": A, "bad": BAD})
    done = arcfast("solve", source, "--out", tmp_path / "run", status=2)
    assert "1 of 1 task right" in done.stdout and "task 'bad'" in done.stderr


@pytest.mark.parametrize("filler", [" ", "\n", lines(A)], ids=["one line", "blank lines", "tasks"])
def test_limits_count_what_is_unpacked(tmp_path, monkeypatch, filler):
    monkeypatch.setattr(files, "MAX_DOCUMENT_BYTES", 10_000)
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 20_000)
    text = lines(A) + filler * (30_000 // len(filler))
    (tmp_path / "t.jsonl.gz").write_bytes(gzip.compress(text.encode()))
    with pytest.raises(InputError, match="is larger, unpacked, than the limit"):
        load_tasks(tmp_path)


def test_memory_follows_the_cells_and_not_the_text(tmp_path):
    grid = [[1] * 30] * 30
    (tmp_path / "t.jsonl").write_text(
        lines({"code": "x" * 9000, "examples": [[grid] * 2] * 4}) * 200
    )
    tracemalloc.start()
    load_tasks(tmp_path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * 200 * 8 * 900


ROWS = st.lists(st.lists(st.integers(-1, 10), min_size=1, max_size=2), max_size=3)
LEAVES = ROWS | st.floats() | st.text('[]1,"\\NaIé', max_size=8) | st.just("[[1]] NaN")
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(VALUES, st.sampled_from([None, 1]), st.integers(0, 60))
def test_the_decoder_agrees_with_pythons_on_whole_and_damaged_text(value, indent, cut):
    whole = json.dumps([value, [[1, 2]], -np.inf], indent=indent, ensure_ascii=False)
    for text in (whole, whole[:cut] + whole[cut + 1 :], whole[:cut]):
        try:
            expected = json.dumps([json.loads(text)])
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                with pytest.raises(InputError):
                    Decoder().decode(text)
        else:
            assert json.dumps(Decoder().decode(text), default=np.ndarray.tolist) == expected


@pytest.mark.parametrize(
    "part", [{"test": A["test"][0]}, {"train": A["train"][0]}, {"train": [[[1, 2], [3, 4]]]}]
)
def test_the_rows_of_a_grid_are_not_taken_for_grids(tmp_path, part):
    with pytest.raises(InputError, match=r"\[0\]\.input must be a list of rows"):
        load_tasks(write_json(tmp_path / "a.json", A | part))


@pytest.mark.parametrize("ending", ["}", " }", ', "n": NaN}', ', "input": [[1]]}', ".5}", ""])
@pytest.mark.parametrize("output", ["[[2]]", "[[2.0]]", "[[2], []]", "null"])
def test_a_pair_is_decoded_as_python_does(output, ending):
    text = f'[{{"input": [[1]], "output": {output}{ending}, [[3]]]'
    try:
        expected = json.dumps([json.loads(text)])
    except ValueError:
        with pytest.raises(InputError):
            Decoder().decode(text)
    else:
        assert json.dumps(Decoder().decode(text), default=np.ndarray.tolist) == expected
