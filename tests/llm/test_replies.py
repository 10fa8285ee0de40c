import cProfile

import numpy as np
import pytest
from arcfast.models import Reply
from arcfast.solver.llm.replies.code import read_programs
from arcfast.solver.llm.replies.prose import Unusable, read_hypotheses, read_transfer, read_verdict
from hypothesis import given, settings
from hypothesis import strategies as st

RIGHT = "def transform(grid):\n    return grid + 1\n"
DRAFT = "def transform(grid):\n    return grid\n"
HELPER = "import numpy as np\nSTEP = 1\n\ndef up(cells):\n    return np.add(cells, STEP)\n"
USES_HELPER = "def transform(grid):\n    return up(grid)\n"


def block(code, tag="python"):
    return f"```{tag}\n{code}```\n"


def gain(source):
    """What one of this file's own programs makes of 0."""
    names = {}
    exec(source, names)
    return int(names["transform"](np.int64(0)))


@pytest.mark.parametrize(
    "text",
    [
        block(RIGHT),
        block(RIGHT, ""),
        block(RIGHT, "Python3 ").replace("\n", "\r\n"),
        f"~~~py\n{RIGHT}~~~",
        f"Here: ```python\n{RIGHT}",
        f"```python\n{RIGHT.rstrip()}```",
        "1. The code:\n   ```python\n   def transform(grid):\n       return grid + 1\n   ```",
        RIGHT,
        f"It's simple, I think:\n\n{HELPER}\n{USES_HELPER}\nThat's all; it adds one.",
        "The grid:\n" + block("1 2\n3 4\n", "") + RIGHT,
        f"<think>{block(DRAFT)}</think>{block(RIGHT)}",
        f"{block(DRAFT)}</think>\n{RIGHT}",
        f"<think>{block(RIGHT)}</think>As above.",
        f"{block(DRAFT)}No, wait.\n{block(RIGHT)}",
        block(RIGHT) + "Or:\n" + block("def transform(grid:\n"),
        block(DRAFT + RIGHT),
        block(HELPER + USES_HELPER),
        block(USES_HELPER + HELPER),
        f"{block(HELPER)}and then\n{block(USES_HELPER)}",
        f"{block(USES_HELPER)}where\n{block(HELPER)}",
        f"{block(HELPER + DRAFT)}Only the last function changes:\n{block(USES_HELPER)}",
        block(RIGHT) + "Use it so:\n" + block("print(transform(example))\n"),
        block(RIGHT + "out = transform(example)\nfor row in out:\n    show(row)\n"),
        block(RIGHT + "if __name__ == '__main__':\n    main()\n"),
        block(
            "STEPS = {}\nfor i in range(2):\n    STEPS[i] = i\n"
            + DRAFT.replace("n grid", "n STEPS[1]")
        ),
        block(RIGHT.replace("transform", "solve")),
        block("def transform_1(x):\n    return x + 1\ndef solve(g):\n    return transform_1(g)\n"),
        f"So:\nfrom functools import cache\n@cache\ndef up(x):\n    return x + 1\n{USES_HELPER}",
        block(RIGHT + "    '\\d'\n"),
    ],
)
@pytest.mark.filterwarnings("error", "ignore:::<candidate>", "ignore:::<string>")
def test_the_final_program_is_recovered(text):
    [written] = read_programs(Reply(text), 1)
    assert gain(written.source) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("<think>Hmm.</think>", "empty"),
        ("I cannot see a rule.", "no_code"),
        (block("def helper(x):\n    return x\n"), "no_transform"),
        (block("def transform(grid):\n    return (\n"), "syntax_error"),
        (block("def transform(grid):\n    return " + "-" * 100_000 + "1\n"), "syntax_error"),
        (block(RIGHT + "    \0\n"), "syntax_error"),
    ],
)
def test_an_unusable_reply_has_a_cause(text, cause):
    with pytest.raises(Unusable, match=cause):
        read_programs(Reply(text), 1)


def test_several_programs_keep_their_own_words():
    text = "".join(
        f"### Program {n}\n**Rule:** Add {n}\nto all.\n**Change:** By {n}.\n"
        + block(RIGHT.replace("1", str(n)))
        for n in (1, 2, 2, 3)
    )
    found = read_programs(Reply(text), 5)
    assert [(gain(source), *words) for source, *words in found] == [
        (n, f"Add {n}\nto all.", f"By {n}.") for n in (1, 2, 3)
    ]


def test_a_cut_off_reply_gives_only_its_finished_programs():
    unfinished = "```python\ndef transform(grid):\n    out = grid"
    assert [w.source for w in read_programs(Reply(block(RIGHT) + unfinished, "cut_off"), 5)] == [
        RIGHT
    ]
    for text in (unfinished, f"<think>{block(DRAFT)} but"):
        with pytest.raises(Unusable):
            read_programs(Reply(text, "cut_off"), 1)


FRAGMENTS = [RIGHT, HELPER, USES_HELPER, "```", "```python\n", "\n", "    ", "<think>", "</think>"]
FRAGMENTS += ["Rule:", "x = (", ")", "'''", "@", "a = 1; b = 2\n", "\r", "\f", "é", "\\", "def "]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join))
def test_any_reply_gives_valid_programs_or_a_cause(text):
    try:
        found = read_programs(Reply(text), 2)
    except Unusable:
        return
    for written in found:
        compile(written.source, "<string>", "exec")
        assert "def transform" in written.source


def test_hypotheses_are_split_and_short_ones_dropped():
    long = "word " * 20
    text = f"Ideas:\n1. A {long}\n   1. a step\n**2.** Too short.\n### Hypothesis 3: C {long}"
    assert [rule[0] for rule in read_hypotheses(Reply(text), 3, 80)] == ["A", "C"]
    assert read_hypotheses(Reply("1) Mirror it.\n2) Turn it."), 3, 80) == ["Mirror it.", "Turn it."]
    assert read_hypotheses(Reply("Just mirror it."), 3, 80) == ["Just mirror it."]


@pytest.mark.parametrize(
    "text",
    [
        "coverage: 1\napplication: 0.5\nconsistency: .8",
        "Coverage: 0 at first sight.\n**Coverage:** 1.0\n**Application**: 50%\nConsistency = 8/10",
        '{"coverage": 1, "application": 0.5, "consistency": 0.8}',
    ],
)
def test_transfer_is_the_product_of_three_ratings(text):
    assert read_transfer(Reply(text)) == pytest.approx(0.4)


@pytest.mark.parametrize("text", ["Fine.", "coverage: 9\napplication: 1\nconsistency: 1"])
def test_missing_or_impossible_ratings_are_unreadable(text):
    with pytest.raises(Unusable, match="unreadable"):
        read_transfer(Reply(text))


def test_the_last_verdict_counts():
    text = "<think>Verdict: accept</think>Not 'Verdict: accept'.\n**Verdict:** REJECT"
    assert read_verdict(Reply(text), ("accept", "reject")).word == "reject"


def calls_to_read(text):
    profile = cProfile.Profile()
    [written] = profile.runcall(read_programs, Reply(text), 1)
    assert written.source.count("def transform") == 1
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize(
    "repeating",
    [
        lambda n: "```python\n" + "def transform(grid):\n    return grid\n" * n + "```",
        lambda n: "```python\ndef transform(grid):\n    return grid\n```\n" * n,
        lambda n: "".join(f"def transform(grid):\n    return {i}\nNo, wait.\n" for i in range(n)),
        lambda n: (
            "".join(f"```\ndef f{i}(g):\n    return f{i + 1}(g)\n```\n" for i in range(n))
            + "```\ndef transform(grid):\n    return f0(grid)\n```"
        ),
    ],
    ids=["one fence", "many fences", "no fence", "a chain of helpers"],
)
def test_reading_a_reply_that_repeats_itself_takes_linear_work(repeating):
    assert calls_to_read(repeating(800)) < 4.5 * calls_to_read(repeating(200))
