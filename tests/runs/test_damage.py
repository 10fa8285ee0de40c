"""A damaged run is refused in plain words, and no result is lost."""

import json
import random
import shutil
from contextlib import suppress

import pytest
from arcfast import InputError, load_tasks
from arcfast.report.html.document import write_report
from arcfast.runs.run import open_run
from arcfast.runs.view import RunView
from arcfast.solver import load_settings
from arcfast.tasks import load_submission

from tests.support.command import arcfast, write_tasks
from tests.support.runs import QUICK, contents, solve_all, write_config


@pytest.fixture(scope="module")
def finished(workers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    solve_all(workers, write_tasks(folder / "tasks.json", 12), folder, **QUICK)
    return folder


@pytest.fixture
def run(finished, out):
    return shutil.copytree(finished, out)


def resume(folder):
    with open_run(folder, load_tasks(folder / "tasks.json")[:2], load_settings(**QUICK)):
        pass


def report(folder):
    with RunView(folder) as view:
        write_report(view, view.tasks())


@pytest.mark.parametrize("kept", [0, 1, 100, 4096, -4096, -100, -1])
def test_an_emptied_or_truncated_database_is_refused_untouched(run, kept):
    (run / "run.db").write_bytes((run / "run.db").read_bytes()[:kept])
    before = contents(run)
    for use in (resume, report):
        with pytest.raises(InputError, match=r"run\.db is damaged"):
            use(run)
    assert contents(run) == before


def test_the_command_says_so_and_fresh_starts_anew(run):
    (run / "run.db").write_bytes(b"")
    config = write_config(run / "quick.toml", **QUICK)
    command = ["solve", run / "tasks.json", "--out", run, "--limit", 2, "--config", config]
    assert "run.db is damaged" in arcfast(*command, status=2).stderr
    arcfast(*command, "--fresh")
    assert len(load_submission(run)) == 12


def test_a_kill_before_the_first_commit_does_not_block_the_folder(workers, source, out):
    out.mkdir()
    (out / "run.db").touch()
    assert solve_all(workers, source, out, **QUICK).tasks["t0"].attempts


def test_damage_anywhere_is_harmless_or_named(run):
    whole, submission = (run / "run.db").read_bytes(), (run / "submission.json").read_text()
    places, refused = random.Random(0), 0
    for _ in range(60):
        at, filler = places.randrange(len(whole) - 200), places.choice([b"\0", b"\xff"])
        for log in run.glob("run.db-*"):
            log.unlink()
        (run / "run.db").write_bytes(whole[:at] + filler * 200 + whole[at + 200 :])
        with suppress(InputError):
            report(run)
        try:
            resume(run)
        except InputError:
            refused += 1
        assert (run / "submission.json").read_text() == submission
    assert refused > 10


def test_attempts_that_an_older_database_lacks_are_kept(workers, source, out, caplog):
    with open_run(out, load_tasks(source), load_settings(**QUICK)):
        pass
    older = (out / "run.db").read_bytes()
    submission = solve_all(workers, source, out, **QUICK).submission
    assert not list(out.glob("submission-kept*"))
    (out / "run.db").write_bytes(older)
    with open_run(out, load_tasks(source), load_settings(**QUICK)):
        assert json.loads((out / "submission-kept-1.json").read_text()) == json.loads(submission)
    assert "lacks the results of 4 tasks" in caplog.text
