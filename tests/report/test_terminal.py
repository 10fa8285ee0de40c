import os
import pty
import re
import subprocess
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from arcfast.errors import InputError
from arcfast.report.terminal.show import show_text
from arcfast.report.verdicts import Verdict, describe_result, verdict_of
from arcfast.runs.status import STOP_CAUSES
from arcfast.runs.task_view import Spend, TaskView
from arcfast.runs.view import RunView
from arcfast.solver import StopReason
from arcfast.tasks import Task

from tests.support.command import ARCFAST, arcfast, write_json
from tests.support.staged import candidate, mirror_tasks, result, stage_every_verdict, stage_run

TASK = {"train": [{"input": [[1, 2], [0, 3]], "output": [[4]]}], "test": [{"input": [[5]]}]}
PLAIN = """\
small: 1 example, 1 test input

Example 1
1 2         4
0 3         output 1x1
input 2x2

Test 1
5
input 1x1
"""


@pytest.fixture
def small(tmp_path):
    return write_json(tmp_path / "small.json", TASK)


def on_terminal(*arguments, **variables):
    near, far = pty.openpty()
    inherited = {k: v for k, v in os.environ.items() if "COLOR" not in k}
    env = inherited | {"TERM": "xterm-256color", "COLORTERM": "truecolor", "COLUMNS": "80"}
    process = subprocess.Popen([*ARCFAST, *map(str, arguments)], stdout=far, env=env | variables)
    os.close(far)
    output = b""
    with suppress(OSError):  # Linux ends a terminal's output with an error
        while chunk := os.read(near, 65536):
            output += chunk
    os.close(near)
    assert process.wait() == 0
    return output.decode().replace("\r\n", "\n")


def test_a_pipe_and_no_color_get_plain_digits(small):
    assert arcfast("show", small).stdout == PLAIN
    assert on_terminal("show", small, NO_COLOR="1") == PLAIN


def test_a_terminal_gets_arc_colours(small):
    backgrounds = re.findall(r"48;2;([\d;]+)m", on_terminal("show", small))
    assert backgrounds[:3] == ["0;116;217", "255;65;54", "255;220;0"]
    indexed = re.findall(r"48;5;(\d+)m", on_terminal("show", small, TERM="xterm", COLORTERM=""))
    assert len(set(indexed)) == 6


def test_large_grids_shrink_to_the_terminal(tmp_path):
    pair = {"input": [[1] * 30] * 29, "output": [[2] * 30] * 29}
    task = Task.from_dict({"train": [pair], "test": [pair]}, "large")
    stage_run(tmp_path, [task], [result(task, [candidate(task, np.fliplr)])])
    text = re.sub(r"\x1b\[[\d;]*m", "", on_terminal("show", tmp_path))
    pictures = [line for line in text.splitlines() if "▀" in line]
    assert (len(pictures), max(map(len, pictures))) == (5 * 15, 63)
    assert "870 wrong" in text


def test_a_result_marks_its_wrong_cells(tmp_path):
    stage_every_verdict(tmp_path)
    text = show_text(str(tmp_path), "t4", digits=False)
    assert text == show_text(f"{tmp_path}:t4", None, digits=False)
    assert text.count("1 wrong (*)") == 5  # three examples and two tests
    first_row = text.splitlines()[1]
    assert (first_row.count("*"), first_row.index("*")) == (1, 2 * (10 + 3) + 1)
    assert "t4: near miss. The best program gets 95.0% of the examples' cells right." in text
    assert "The program fails: ZeroDivisionError" in show_text(str(tmp_path), "t6", digits=False)
    assert "t3  fits but wrong" in show_text(str(tmp_path), None, digits=False).splitlines()


def test_copying_the_input_is_no_near_miss(tmp_path):
    given, wanted = np.zeros((2, 10, 10), int)
    wanted[0, :4] = 1
    pair = {"input": given.tolist(), "output": wanted.tolist()}
    task = Task.from_dict({"train": [pair], "test": [pair]}, "t")
    with RunView(stage_run(tmp_path, [task], [result(task, [candidate(task, np.copy)])])) as run:
        view = replace(run.task("t"), attempts=())
    assert (view.accuracy, verdict_of(view)) == (0.96, Verdict.MISS)
    assert verdict_of(replace(view, accuracy=0.99)) is Verdict.NEAR_MISS


def test_ids_and_model_text_cannot_steer_the_terminal(tmp_path):
    hostile = "\x1b[2J[red]\x9b\r\nscore 100%"
    task, other = mirror_tasks(2)
    task = replace(task, puzzle=replace(task.puzzle, id=hostile))
    written = candidate(task, np.fliplr, program=hostile, explanation=hostile)
    stage_run(tmp_path, [task, other], [result(task, [written], detail=hostile)])
    for task_id in (None, hostile):
        text = show_text(str(tmp_path), task_id, digits=False)
        assert r"\x1b[2J[red]\x9b\r\nscore 100%" in text
        assert not set(text) & set("\x1b\x9b\r")


def test_an_unknown_id_gets_a_suggestion(small):
    with pytest.raises(InputError, match="has no task 'smal'; did you mean 'small'"):
        show_text(str(small), "smal", digits=False)


def test_every_stop_reason_has_words():
    assert set(STOP_CAUSES) >= set(StopReason)


@pytest.mark.parametrize(
    ("accuracy", "shown"), [(0.93759, "93.7%"), (0.29, "29.0%"), (0.99996, "99.9%")]
)
def test_accuracy_is_rounded_down_as_in_the_task_list(accuracy, shown):
    view = TaskView(None, Spend(), None, StopReason.TIME, programs=("",), accuracy=accuracy)
    assert f"gets {shown} of" in describe_result(view)


def test_a_stop_is_not_put_down_to_the_search_which_may_never_have_run():
    view = TaskView(None, Spend(), None, StopReason.CALLS, programs=("",), accuracy=0.5)
    assert describe_result(view).endswith("The solver stopped because it used up its model calls.")
