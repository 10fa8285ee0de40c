"""What each protocol sends, and the shapes of reply that it reads."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from arcfast import InputError
from arcfast.models import Embedder, Model, ModelSettings, Prompt, RunStopped, SpendMeter, Usage

from tests.support.asking import (
    CALLER,
    PROMPT,
    ask,
    claude_record,
    connected,
    everywhere,
    settings_for,
)
from tests.support.model_replies import sse
from tests.support.model_server import PROTOCOLS, Fault, ModelServer, Raw, Say, in_turn

ALL_EFFORTS = "low medium high xhigh max"
ADAPTIVE = {"type": "adaptive", "display": "summarized"}


def chunk(finish=None, **delta):
    return sse({"choices": [{"delta": delta, "finish_reason": finish}]})


def completion(finish="stop", **message):
    return {"choices": [{"message": message, "finish_reason": finish}]}


@everywhere
def test_a_reply_comes_apart_from_its_thinking_and_is_charged(protocol):
    reply, calls, totals = ask(protocol, Say("An answer.", tokens=(20, 300)))
    assert (reply.text, reply.thinking, reply.finish) == ("An answer.", "Let me see.", "complete")
    assert [call.prompt for call in calls] == ["The task. The question."]
    assert (reply.usage, totals) == (Usage(20, 300), (1, 20, 300, pytest.approx(3020 / 1e6)))


@pytest.mark.parametrize(
    ("protocol", "finish"),
    [*((p, "cut_off") for p in PROTOCOLS), *((p, "refused") for p in PROTOCOLS[1:])],
)
def test_unfinished_thinking_is_no_answer(protocol, finish):
    reply, calls, _ = ask(protocol, Say(None, finish, thinking="Perhaps"))
    assert (reply.text, reply.finish, len(calls)) == ("", finish, 1)


@everywhere
def test_a_finished_answer_that_is_filed_as_thinking_is_the_text(protocol):
    reply, _, _ = ask(protocol, Say(None, thinking="The answer."))
    assert (reply.text, reply.thinking) == ("The answer.", "")


@pytest.mark.parametrize(
    "answer",
    [
        completion(content="é\u2028b"),
        completion(None, content="é\u2028b"),
        completion(content=None, reasoning="é\u2028b"),
        completion(content="\n\n", reasoning_content="é\u2028b", reasoning="é\u2028b"),
        completion(
            content=None, reasoning_details=[{"type": "reasoning.text", "text": "é\u2028b"}]
        ),
        completion(
            content=[
                {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]},
                {"type": "text", "text": "é\u2028b"},
            ]
        ),
        "\n \n" + json.dumps(completion(content="é\u2028b"), indent=2, ensure_ascii=False),
        [
            ": PROCESSING\n\n",
            sse({"choices": []}),
            chunk(content="é\u2028"),
            chunk("eos", content="b"),
        ],
        [
            chunk(content="é\u2028b").replace("\n", "\r\n").replace("data: ", "data:"),
            "data: [DONE]",
        ],
        list(chunk("stop", content="é\u2028b")),
        [
            'data: {"choices": [{"delta": {"content": "é\u2028b"},\n',
            'data: "finish_reason": "stop"}]}\n\n',
        ],
    ],
)
def test_each_shape_of_a_compatible_reply_is_read(answer):
    reply, calls, _ = ask("openai", Raw(answer))
    assert (reply.text, reply.finish, len(calls)) == ("é\u2028b", "complete", 1)


def test_answers_that_are_not_streamed_are_read():
    usage = {"input_tokens": 5, "output_tokens": 2}
    whole = {"type": "message", "content": [{"type": "text", "text": "Yes."}], "usage": usage}
    assert ask("anthropic", Raw(whole | {"stop_reason": "end_turn"}))[0].text == "Yes."
    unverified = Fault(400, "Your organization must be verified to stream this model.")
    for protocol in ("openai", "responses"):
        reply, calls, _ = ask(protocol, unverified, Say("Yes.", tokens=(5, 2)))
        assert (reply.text, reply.usage, "stream" in calls[1].body) == ("Yes.", Usage(5, 2), False)


def test_surrogates_are_joined_or_replaced_in_both_directions():
    reply, calls, _ = ask("openai", "a\ud83d\ude00b", prompt=Prompt("a\ud83db", ""))
    assert (reply.text, calls[0].prompt) == ("a😀b", "a?b")
    assert ask("openai", "a\ud83db")[0].text == "a?b"


@pytest.mark.parametrize(
    ("capabilities", "context", "max_tokens", "window", "think"),
    [
        (["completion"], 131072, 4096, 14336, None),
        (["completion", "thinking"], 131072, 16384, 26624, True),
        (["completion"], 8192, 4096, 8192, None),
    ],
)
def test_ollama_gets_a_window_for_the_prompt_and_the_thinking(
    capabilities, context, max_tokens, window, think
):
    with ModelServer(in_turn(""), context=context, capabilities=capabilities) as server:
        model = Model(settings_for(server, "ollama"), SpendMeter(), 10_000)
        model.ask(PROMPT, CALLER)
        assert model.abilities(CALLER) == (max_tokens, window, False, False)
    body = server.calls[0].body
    assert body["options"] == {"num_ctx": window, "num_predict": max_tokens, "temperature": 0.7}
    assert (body["truncate"], body["shift"], body.get("think")) == (False, False, think)


def test_ollama_gets_the_nearest_level_that_it_takes():
    def script(call):
        level = call.body["think"]
        return Fault(400, f'invalid think value: "{level}"') if level == "max" else str(level)

    thinker = {"capabilities": ["completion", "thinking"]}
    for effort, level in [("none", "False"), ("minimal", "low"), ("max", "high")]:
        with connected("ollama", script, server=thinker, effort=effort) as (model, _):
            assert model.ask(PROMPT, CALLER).text == level


@pytest.mark.parametrize(
    ("thinking", "efforts", "effort", "sent_thinking", "sent_effort"),
    [
        ("adaptive disabled", ALL_EFFORTS, "none", {"type": "disabled"}, None),
        ("adaptive between_tools", ALL_EFFORTS, "none", {"type": "between_tools"}, None),
        ("adaptive", ALL_EFFORTS, "none", ADAPTIVE, "low"),
        ("adaptive", ALL_EFFORTS, None, ADAPTIVE, None),
        ("adaptive", "low medium high max", "xhigh", ADAPTIVE, "high"),
        (
            "enabled disabled",
            "",
            "high",
            ADAPTIVE | {"type": "enabled", "budget_tokens": 6144},
            None,
        ),
        ("enabled disabled", "", "none", {"type": "disabled"}, None),
        ("disabled", "", "high", None, None),
    ],
)
def test_claude_gets_what_its_record_allows(thinking, efforts, effort, sent_thinking, sent_effort):
    pages = claude_record(thinking, efforts, max_tokens=8192)
    _, [call], _ = ask("anthropic", "", pages=pages, effort=effort)
    assert (call.body.get("thinking"), call.max_tokens) == (sent_thinking, 8192)
    assert call.body.get("output_config", {}).get("effort") == sent_effort


def test_without_a_record_claude_is_followed_from_its_refusals():
    def script(call):
        if call.body["thinking"]["type"] == "adaptive":
            return Fault(400, "adaptive thinking is not supported on this model")
        rejected = Fault(400, "This model does not support the effort parameter.")
        return rejected if "output_config" in call.body else "Done."

    pages = {"/v1/models/scripted": Raw("404 page not found", 404)}
    with connected("anthropic", script, pages=pages, effort="high") as (model, server):
        assert [model.ask(PROMPT, CALLER).text for _ in range(2)] == ["Done."] * 2
    assert len(server.calls) == 4 and server.calls[-1].body["thinking"]["type"] == "enabled"


def test_claude_may_think_at_length_and_keeps_the_shared_part_for_an_hour():
    cache = {"cache_read_input_tokens": 1000, "cache_creation_input_tokens": 200}
    reply, [call], totals = ask("anthropic", Say("", tokens=(30, 5), usage=cache))
    assert reply.usage == Usage(1230, 5, 1000, 200, 200)
    assert totals.dollars == pytest.approx((1230 + 200 + 50) / 1e6)
    assert (call.max_tokens, "temperature" in call.body) == (128_000, False)
    marks = [block.get("cache_control") for block in call.body["messages"][0]["content"]]
    assert marks == [{"type": "ephemeral", "ttl": "1h"}, None]


@pytest.mark.parametrize("protocol", ["anthropic", "responses"])
def test_calls_wait_for_the_first_to_fill_the_cache_then_run_together(protocol):
    together = threading.Barrier(3, timeout=10)

    def script(call):
        if call.number:
            together.wait()
            return "later"
        time.sleep(0.2)
        return f"first of {len(server.calls)}"

    with connected(protocol, script) as (model, server), ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda _: model.ask(PROMPT, CALLER).text, range(4))
        assert sorted(replies) == ["first of 1", "later", "later", "later"]


@pytest.mark.parametrize(
    ("name", "settings", "protocol", "extras"),
    [
        ("x", {}, "openai", {}),
        ("gpt-4.1", {}, "openai", {}),
        ("gpt-5.2-chat-latest", {}, "openai", {}),
        ("gpt-oss-120b", {"effort": "max"}, "openai", {"reasoning_effort": "max"}),
        ("gpt-5.4", {}, "openai", {"reasoning_effort": "medium"}),
        ("o3", {"effort": "low"}, "openai", {"reasoning_effort": "low"}),
        ("x", {"send_temperature": True}, "openai", {"temperature": 0.7}),
        ("x", {"tier": "flex"}, "openai", {"service_tier": "flex"}),
        ("gpt-5.5-pro", {}, "responses", {"reasoning": {"effort": "medium", "summary": "auto"}}),
    ],
)
def test_openai_gets_only_what_the_model_needs(name, settings, protocol, extras):
    _, [call], _ = ask("openai", "", model=f"openai:{name}", **settings)
    usual = {"model", "messages", "input", "store", "stream", "stream_options"}
    limits = {"max_tokens", "max_output_tokens"}
    assert {key: call.body[key] for key in call.body.keys() - usual - limits} == extras
    assert (call.protocol, call.body["stream"]) == (protocol, True)


@pytest.mark.parametrize("name", ["gpt-5.6-sol", "gpt-6.1-terra", "openai/gpt-6-luna"])
def test_newer_openai_models_get_the_shared_part_marked(name):
    with connected("openai", in_turn(""), model=f"openai:{name}") as (model, server):
        for prompt in (PROMPT, Prompt(PROMPT.shared, "Another."), Prompt("Other task", "?")):
            model.ask(prompt, CALLER)
    assert [call.cached for call in server.calls] == [0, len(PROMPT.shared), 0]
    assert server.calls[0].body["prompt_cache_options"] == {"mode": "explicit"}
    first, second, third = (call.body["prompt_cache_key"] for call in server.calls)
    assert first == second != third


@pytest.mark.parametrize(
    ("said", "settings", "gone", "instead"),
    [
        ("Unrecognized request argument supplied: stream_options", {}, "stream_options", {}),
        (
            "Unsupported parameter: 'max_tokens' is not supported with this model. "
            "Use 'max_completion_tokens' instead.",
            {},
            "max_tokens",
            {"max_completion_tokens": 16384},
        ),
        ('"smol" does not support thinking', {"effort": "low"}, "reasoning_effort", {}),
        (
            "Unsupported value: 'reasoning_effort' does not support 'none' with this model.",
            {"effort": "none"},
            None,
            {"reasoning_effort": "minimal"},
        ),
        (
            "Unknown parameter: prompt_cache_options",
            {"model": "openai:gpt-6"},
            "prompt_cache_key",
            {},
        ),
        ("This model is only supported in v1/responses", {}, "messages", {"store": False}),
    ],
)
def test_a_rejected_feature_is_done_without_from_then_on(said, settings, gone, instead):
    with connected("openai", in_turn(Fault(400, said), "Done."), **settings) as (model, server):
        assert [model.ask(PROMPT, CALLER).text for _ in range(2)] == ["Done."] * 2
    _, second, third = (call.body for call in server.calls)
    assert second == third and gone not in second and instead.items() <= second.items()


@pytest.mark.parametrize(
    ("record", "abilities"),
    [
        ({"max_model_len": 16384}, (16384, 16384, True, False)),
        (
            {"id": "any.gguf", "owned_by": "llamacpp", "meta": {"n_ctx": 4096}},
            (16384, 4096, True, False),
        ),
        ({"id": "models/scripted"}, (16384, None, True, False)),
        ({"context_window": 8192, "max_completion_tokens": 999}, (999, 8192, True, False)),
        (
            {
                "context_length": 200_000,
                "top_provider": {"max_completion_tokens": 4000},
                "supported_parameters": ["seed"],
                "architecture": {"input_modalities": ["text", "image"]},
            },
            (4000, 200_000, False, True),
        ),
        ({"capabilities": {"vision": True, "function_calling": True}}, (16384, None, True, True)),
    ],
)
def test_abilities_come_from_the_list_of_models(record, abilities):
    pages = {"/v1/models": {"data": [{"id": "scripted"} | record]}}
    with connected("openai", in_turn(""), pages=pages) as (model, _):
        assert (model.abilities(CALLER), model.connect(CALLER).warning) == (abilities, None)


def test_claude_has_no_flex_tier():
    settings = ModelSettings(model="anthropic:x", base_url="127.0.0.1", price=(1, 1), tier="flex")
    with pytest.raises(InputError, match="no flex tier"):
        Model(settings, SpendMeter())


def test_embeddings_cover_the_whole_of_a_long_text():
    texts = ["", "x = 1\n" * 200 + "one ending", "x = 1\n" * 200 + "another close"]
    with ModelServer(in_turn(""), context=512) as server:
        settings = settings_for(server, "ollama", model="ollama:nomic-embed-text")
        vectors = Embedder(settings, SpendMeter()).embed(texts, CALLER)
    (sent,) = server.embedded
    assert sent["truncate"] is False
    assert all(text.startswith("clustering: ") and len(text) <= 510 for text in sent["input"])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 1, 1])
    assert not np.allclose(vectors[1], vectors[2])


def test_a_chat_model_is_refused_as_an_embedder():
    with ModelServer(in_turn(""), capabilities=["completion"]) as server:
        embedder = Embedder(settings_for(server, "ollama"), SpendMeter())
        with pytest.raises(RunStopped, match="no embedding capability"):
            embedder.connect(CALLER)
