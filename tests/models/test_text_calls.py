import json
import random

import pytest
from arcfast.models import Tool
from arcfast.models.text_calls import arguments, extract

TOOLS = [Tool("python", "Runs code.", {"type": "object", "properties": {"code": {}}})]
CODE = 'if x:\n    print({"a": "}"})'
ARGUMENTS = json.dumps({"code": CODE})
CALL = f'{{"name": "python", "arguments": {ARGUMENTS}}}'


@pytest.mark.parametrize(
    "written",
    [
        f"<tool_call>\n{CALL}\n</tool_call>",
        f"<tool_call>{CALL}",
        f"<tool_call>\n{CALL}\n</tool_call>\n</think>\nAn invented result.",
        CALL,
        CALL.replace("\\n", "\n"),
        CALL.replace("arguments", "parameters"),
        CALL.replace('"python"', '"functions.python"'),
        f"```json\n{CALL}\n```",
        f"```json\n{CALL}\n```\n<tool_call>{CALL}</tool_call>",
        f"[TOOL_CALLS][{CALL}]",
        f"[TOOL_CALLS]python[ARGS]{ARGUMENTS}",
        f'<|python_tag|>{{"type": "function", "function": {CALL}}}',
        json.dumps({"arguments": ARGUMENTS, "name": "python"}, indent=2),
        json.dumps({"name": "python", "code": CODE}),
        f"<tool_call>\n<function=python>\n<parameter=code>\n{CODE}\n</parameter>\n</function>\n</tool_call>",
        f"<function=python>{ARGUMENTS}</function>",
        f'<function_calls><invoke name="python"><parameter name="code">{CODE}</parameter>'
        "</invoke></function_calls>",
        f"<tool_call>python\n<arg_key>code</arg_key>\n<arg_value>{CODE}</arg_value>\n</tool_call>",
    ],
)
def test_a_call_is_taken_from_the_text(written):
    text, [call] = extract(f"I look.\n{written}", TOOLS)
    assert (text, call.name, call.arguments) == ("I look.", "python", {"code": CODE})


@pytest.mark.parametrize(
    "text",
    [
        f"<think>I could write {CALL}</think>But no.",
        f"{CALL}</think>But no.",
        f"<think><tool_call>{CALL}</tool_call></think>But no.",
        f"<think>I could write {CALL}",
        '```python\nshape = {"name": "square", "arguments": {}}\n```',
        json.dumps(TOOLS[0]._asdict()),
        'A sentence with {"name": and no more.',
    ],
)
def test_thoughts_and_data_are_no_calls(text):
    assert extract(text, TOOLS) == (text, [])


@pytest.mark.parametrize(
    ("before", "after"), [("<tool_call>", "</tool_call>"), ("```json\n", "\n```")]
)
def test_a_plain_call_counts_even_if_it_is_wrong_so_that_the_model_is_told(before, after):
    broken = before + '{"name": "python", "arguments": {"code": "a "b""}}' + after
    unknown = before + '{"name": "show", "arguments": {"grid": 1}}' + after
    _, calls = extract(f"</think>{broken}{unknown}", TOOLS)
    assert [call[1:] for call in calls] == [("python", {}), ("show", {"grid": 1})]


def test_invented_results_are_dropped_with_all_that_builds_on_them():
    invented = f"So. {CALL}<tool_response>4</tool_response> Then {CALL.replace('x', 'y')}"
    text, [call] = extract(invented, TOOLS)
    assert (text, call.arguments) == ("So.", {"code": CODE})


def test_bare_code_is_the_only_parameter():
    assert arguments("print(1)", "python", TOOLS) == {"code": "print(1)"}
    assert arguments('{"code": "pri', "python", TOOLS) == {}


def test_no_text_raises_or_gives_calls_without_end():
    chance = random.Random(0)
    bits = [CALL, "<tool_call>", "</tool_call>", '{"name":', '"python"', "[", "]", "}", "</think>"]
    bits += [
        "<function=python>",
        "<parameter=code>",
        "[TOOL_CALLS]python[ARGS]",
        '{"function":',
        "1",
    ]
    texts = ["".join(chance.choices(bits, k=chance.randrange(12))) for _ in range(2000)]
    for text in [*texts, *(bit * 20_000 for bit in bits)]:
        _, calls = extract(text, TOOLS)
        assert len(calls) <= 64 and all(isinstance(call.arguments, dict) for call in calls)
