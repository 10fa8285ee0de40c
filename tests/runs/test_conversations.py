"""The `repl` strategy through the command: killed at any turn, and resumed."""

from collections import Counter

from arcfast.runs.view import RunView

from tests.support import command
from tests.support.model_server import EVERYTHING, Fault, ModelServer, Say, by_turn
from tests.support.runs import write_config

# The last cell needs what the first defined, so a resumed interpreter must have its state back.
WORK = by_turn(
    Say("", code="import random\nmirror = np.fliplr\nprint(random.random())"),
    Say("", code="show(mirror(test_inputs[0]))"),
    Say("", code="submit(lambda grid: mirror(grid))"),
    "Rule: Mirror it.",
)


def test_a_command_that_is_killed_at_each_turn_pays_for_no_reply_twice(tmp_path, out):
    tasks = command.write_tasks(tmp_path / "tasks.json", 1)
    answered, hanging, fatal_turn = Counter(), [], None

    def script(call):
        if call.turn == fatal_turn:
            hanging.append(call)
            return Fault("hang")
        answered[call.prompt, call.turn] += 1
        return WORK(call)

    with ModelServer(script, capabilities=EVERYTHING) as server:
        config = write_config(tmp_path / "c.toml", strategy="repl", **server.options("openai"))
        solve = ("solve", tasks, "--out", out, "--config", config)
        for turn in (1, 2, 3):
            hanging.clear()
            fatal_turn = turn
            with command.start(*solve) as process:
                command.wait_until(lambda: len(hanging) == 2)
                process.kill()
        fatal_turn = None
        command.arcfast(*solve)
    assert list(answered.values()) == [1] * 8
    with RunView(out) as view:
        assert view.task("t0").marks == [True] and view.task("t0").sure
