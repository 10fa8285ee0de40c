"""Conversations with tools, against a server that checks each request as a real one does."""

import json
from dataclasses import replace

import pytest
from arcfast.models import CapReached, Message, Prompt, Reply, RunStopped, Tool, ToolResult

from tests.support.asking import CALLER, ask, connected, everywhere
from tests.support.model_replies import sse
from tests.support.model_server import EVERYTHING, Fault, Raw, Say, by_turn, in_turn

PYTHON = Tool(
    "python", "Runs code.", {"type": "object", "properties": {"code": {"type": "string"}}}
)
PICTURE = b"\x89PNG of a grid"
OPENING = Prompt("The task. " * 200, "Solve it.", pictures=(PICTURE,), tools=(PYTHON,))
ABLE = {"capabilities": EVERYTHING}


def talk(model, turns, prompt=OPENING):
    """The replies. Each goes through JSON before it is sent back, as on a resume."""
    replies = []
    for _ in range(turns):
        reply = model.ask(prompt, CALLER)
        replies.append(Reply.from_dict(json.loads(json.dumps(reply.to_dict()))))
        assert replies[-1] == reply
        results = [ToolResult(c, f"ran {c.arguments.get('code')}", (PICTURE,)) for c in reply.calls]
        prompt = prompt.then(replies[-1], Message("" if results else "Audit.", (), tuple(results)))
    return replies


def codes(reply):
    return [call.arguments.get("code") for call in reply.calls]


@everywhere
def test_calls_results_pictures_and_reasoning_travel_and_stay_cached(protocol):
    script = by_turn(
        Say("I look.", code="a = 1", thinking="First."),
        Say(None, calls=[("python", {"code": "b"}), ("python", {"code": "c"})], thinking="Second."),
        Say("Done.", thinking="Third."),
        "Sure.",
    )
    with connected(protocol, script, server=ABLE) as (model, server):
        replies = talk(model, 4)
    assert list(map(codes, replies)) == [["a = 1"], ["b", "c"], [], []]
    assert [reply.text for reply in replies] == ["I look.", "", "Done.", "Sure."]
    calls = server.calls
    assert [call.results for call in calls] == [[], ["ran a = 1"], ["ran b", "ran c"], []]
    assert (calls[3].last, calls[3].tools, calls[3].pictures) == (
        "Audit.",
        ["python"],
        [PICTURE] * 4,
    )
    assert calls[3].thoughts == ["First.", "Second.", "Third."]
    assert [call.cached for call in calls[1:]] == [call.size for call in calls[:-1]]


@pytest.mark.parametrize("name", ["gpt-6.1-terra", "anthropic/claude-opus-5-6"])
def test_models_that_need_marks_get_them_through_chat_too(name):
    settings = {"model": f"openai:{name}", "api": "chat", "server": ABLE}
    with connected("openai", in_turn(Say("", code="1")), **settings) as (model, server):
        talk(model, 6)
    assert [call.cached for call in server.calls[1:]] == [call.size for call in server.calls[:-1]]
    marks = sum(part.marked for part in server.calls[-1].parts)
    assert marks == (2 if "claude" in name else 7)


@everywhere
@pytest.mark.parametrize(
    "untidy",
    [
        Say(None, "cut_off", thinking="I am not done"),
        Say("I call", "cut_off", calls=[("python", '{"code": "pri')]),
        Say(None, thinking="Only a thought."),
        Say(" \n", thinking=""),
        Say(None, calls=[("python", '{"code": broken')]),
        Say('So:\n<tool_call>{"name": "python", "arguments": {"code": "1"}}</tool_call>'),
    ],
)
def test_a_conversation_goes_on_after_an_untidy_reply(protocol, untidy):
    with connected(protocol, by_turn(untidy, "Done."), server=ABLE) as (model, server):
        first, second = talk(model, 2)
    assert (second.text, len(server.calls)) == ("Done.", 2)
    assert codes(first) == (
        [None] if untidy.calls and not untidy.text else ["1"] * ("So" in first.text)
    )


@pytest.mark.parametrize("protocol", ["ollama", "openai", "responses"])
def test_a_model_without_tools_or_eyes_gets_words(protocol):
    script = by_turn('{"name": "python", "arguments": {"code": "1"}}', "Done.")
    with connected(protocol, script, pictures=False) as (model, server):
        assert model.abilities(CALLER)[2:] == (False, False)
        assert list(map(codes, talk(model, 2))) == [["1"], []]
    last = server.calls[-1]
    assert "Runs code." in last.prompt and "ran 1" in last.last and '"code": "1"' in last.transcript


@pytest.mark.parametrize(
    ("fault", "abilities"),
    [
        (Fault(400, '"auto" tool choice requires --enable-auto-tool-choice'), (False, True)),
        (Fault(500, "tools param requires --jinja flag"), (False, True)),
        (Fault(404, "No endpoints found that support tool use."), (False, True)),
        (Fault(400, "library/smol does not support tools"), (False, True)),
        (Fault(500, "image input is not supported - hint: provide the mmproj"), (True, False)),
        (Fault(400, "qwen is not a multimodal model"), (True, False)),
    ],
)
def test_what_a_server_rejects_is_left_out(fault, abilities):
    with connected("openai", in_turn(fault, "Done."), server=ABLE) as (model, server):
        assert model.ask(OPENING, CALLER).text == "Done."
        assert model.abilities(CALLER)[2:] == abilities
    assert (bool(server.calls[1].tools), bool(server.calls[1].pictures)) == abilities


def test_llama_cpp_shows_the_model_its_calls_even_if_the_template_drops_them():
    pages = {
        "/v1/models": {"data": [{"id": "any.gguf", "owned_by": "llamacpp"}]},
        "/props": {
            "chat_template_caps": {"supports_tools": True, "supports_tool_calls": False},
            "default_generation_settings": {"n_ctx": 4096},
        },
    }
    script = by_turn(Say("", code="look()"), "Done.")
    with connected("openai", script, server=ABLE, pages=pages, effort="none") as (model, server):
        talk(model, 2)
        assert model.abilities(CALLER) == (16384, 4096, True, False)
    body = server.calls[1].body
    _, said, told = body["messages"]
    assert "look()" in said["content"] and "ran look()" in told["content"] and body["tools"]
    assert body["chat_template_kwargs"] == {"enable_thinking": False}


def test_a_call_that_is_cut_off_in_the_text_stays_there():
    begun = '```json\n{"name": "python", "arguments": {"code": "import'
    reply, _, _ = ask("ollama", Say(begun, "cut_off"), prompt=OPENING, server=ABLE)
    assert (reply.text, reply.calls) == (begun, ())


def test_a_tools_name_is_freed_of_a_templates_marks():
    say = Say("", calls=[("functions.python<|channel|>commentary", "print(1)")])
    [call] = ask("openai", say, prompt=OPENING, server=ABLE)[0].calls
    assert (call.name, call.arguments) == ("python", {"code": "print(1)"})


def test_reasoning_stays_behind_for_a_server_that_rejects_it():
    def script(call):
        rejected = Fault(400, "'messages.1': property 'reasoning' is unsupported")
        return rejected if call.thoughts else Say("", code="1")

    with connected("openai", script, server=ABLE) as (model, server):
        assert list(map(codes, talk(model, 3))) == [["1"]] * 3
    assert len(server.calls) == 4


def test_gateways_get_their_signed_reasoning_back():
    def call(identifier, code, **more):
        function = {"name": "python", "arguments": {"code": code}}
        return {"tool_calls": [{"index": 0, "id": identifier, "function": function, **more}]}

    detail, signed = {"type": "reasoning.text", "index": 0}, {"google": {"thought_signature": "g"}}
    deltas = [
        {"reasoning": "A", "reasoning_details": [detail | {"text": "A"}]},
        {"reasoning": "B", "reasoning_details": [detail | {"text": "B"}]},
        {"reasoning_details": [detail | {"text": "", "signature": "s"}]},
        call("one", "1", extra_content=signed),
        call("two", "2"),
    ]
    stream = [*(sse({"choices": [{"delta": delta}]}) for delta in deltas), "data: [DONE]\n\n"]
    with connected("openai", by_turn(Raw(stream), "Done."), server=ABLE) as (model, server):
        assert list(map(codes, talk(model, 2))) == [["1", "2"], []]
    said = server.calls[1].body["messages"][1]
    assert said["reasoning_details"] == [detail | {"text": "AB", "signature": "s"}]
    assert [made.get("extra_content") for made in said["tool_calls"]] == [signed, None]


@pytest.mark.parametrize(
    ("settings", "pages", "protocol"),
    [
        ({}, {}, "responses"),
        ({"effort": "none"}, {}, "openai"),
        ({}, {"/v1/responses": Raw({"detail": "Not Found"}, 404)}, "openai"),
    ],
)
def test_openai_reasoning_models_take_tools_through_responses(settings, pages, protocol):
    more = {"model": "openai:gpt-6.1-terra", "server": ABLE, "pages": pages, **settings}
    reply, [call], _ = ask("openai", Say("", code="1"), prompt=OPENING, **more)
    assert (codes(reply), call.protocol) == (["1"], protocol)


@pytest.mark.parametrize("protocol", ["anthropic", "responses"])
def test_the_scripted_server_rejects_an_edited_history(protocol):
    with connected(protocol, in_turn("Done."), server=ABLE) as (model, server):
        edited = replace(OPENING, question="Else.").then(model.ask(OPENING, CALLER), Message("On."))
        with pytest.raises(RunStopped, match="a bad signature"):
            model.ask(edited, CALLER)
        server.invalid.clear()


@everywhere
def test_the_cap_holds_as_a_conversation_grows(protocol):
    script = in_turn(Say("", code="x" * 4000))
    settings = {"server": ABLE, "cap": 1, "price": (20, 20), "max_tokens": 1100, "window": 99_999}
    with connected(protocol, script, **settings) as (model, server), pytest.raises(CapReached):
        talk(model, 99)
    assert (
        0.3 < 20 * sum(map(sum, server.billed)) / 1e6 == pytest.approx(server.meter.totals.dollars)
    )
    assert server.meter.totals.dollars <= 1


def test_a_reply_of_format_1_is_read():
    stored = {"text": "Yes.", "finish": "cut_off", "model": "ollama:x"}
    assert Reply.from_dict(stored) == Reply("Yes.", "cut_off")


def test_a_call_cannot_go_unanswered():
    reply = ask("ollama", Say("", code="1", tokens=(700, 50)), prompt=OPENING, server=ABLE)[0]
    with pytest.raises(ValueError, match="one result each"):
        OPENING.then(reply, Message("Go on."))
    answered = OPENING.then(reply, Message(results=(ToolResult(reply.calls[0], "1 2 3"),)))
    assert answered.tokens == 755
