"""The real SDKs against a scripted server."""

import math
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from arcfast.models import (
    Abandoned,
    Caller,
    CallFailed,
    Embedder,
    Model,
    ModelSettings,
    Prompt,
    RunStopped,
    SpendMeter,
    Usage,
)
from arcfast.models.providers.openai import request_body

from tests.support.model_server import PROVIDERS, Fault, ModelServer, Say, in_turn

PROMPT = Prompt("The task. ", "The question.", temperature=0.7)
CALLER = Caller("task", lambda: math.inf)
everywhere = pytest.mark.parametrize("provider", PROVIDERS)


def settings_for(server, provider, **more):
    given = {"model": f"{provider}:scripted", "price": (1, 10), "backoff": 0.001} | more
    return ModelSettings(base_url=server.url(provider), **given)


def ask(provider, *answers, **more):
    """The reply, the calls that the server saw, and the totals."""
    with ModelServer(in_turn(*answers)) as server:
        meter = SpendMeter()
        reply = Model(settings_for(server, provider, **more), meter).ask(PROMPT, CALLER)
        return reply, server.calls, meter.totals


@everywhere
def test_a_reply_comes_without_its_thinking_and_is_charged(provider):
    reply, calls, totals = ask(provider, Say("An answer.", tokens=(20, 300)))
    assert (reply.text, reply.finish, reply.usage) == ("An answer.", "complete", Usage(20, 300))
    assert [call.prompt for call in calls] == ["The task. The question."]
    assert totals == (1, 20, 300, pytest.approx(3020 / 1e6))


@pytest.mark.parametrize(
    ("provider", "finish"),
    [*((p, "cut_off") for p in PROVIDERS), ("anthropic", "refused"), ("openai", "refused")],
)
def test_cut_offs_and_refusals_without_content_are_replies(provider, finish):
    reply, calls, _ = ask(provider, Say(None, finish))
    assert (reply.text, reply.finish, len(calls)) == ("", finish, 1)


def test_half_a_surrogate_pair_is_replaced():
    assert ask("openai", "a\ud83db")[0].text == "a?b"


@everywhere
def test_every_passing_fault_is_retried_and_only_refusals_are_free(provider):
    free = [Fault(429), Fault(503), Fault(529), Fault(409)]
    unknown = [Fault(500), Fault(408), Fault("cut"), Fault("junk"), Fault("inside")]
    done = Say("Done.", tokens=(1, 0))
    reply, calls, totals = ask(provider, *free, *unknown, done, retries=9, max_tokens=100_000)
    assert (reply.text, len(calls), totals.calls) == ("Done.", 10, 10)
    assert totals.dollars == pytest.approx(len(unknown), rel=0.01)  # a dollar each, at worst


@everywhere
def test_retries_are_bounded_and_the_sdk_adds_none(provider):
    with ModelServer(in_turn(Fault(429, "slow down"))) as server:
        meter = SpendMeter()
        with pytest.raises(CallFailed, match=r"failed 3 times.*429.*slow down.*resume"):
            Model(settings_for(server, provider, retries=2), meter).ask(PROMPT, CALLER)
        assert (len(server.calls), meter.failure, meter.totals.dollars) == (3, None, 0)


@everywhere
def test_a_hang_times_out_and_stays_charged(provider):
    with ModelServer(in_turn(Fault("hang"), "Done.")) as server:
        meter = SpendMeter()
        model = Model(settings_for(server, provider, timeout=0.3, max_tokens=100_000), meter)
        assert model.ask(PROMPT, CALLER).text == "Done."
        assert meter.totals.dollars > 1


@pytest.mark.parametrize("fault", [Fault("hang"), Fault(429, headers={"Retry-After": "86400"})])
def test_an_interrupt_ends_a_call_or_a_pause(fault):
    with ModelServer(in_turn(fault)) as server:
        model = Model(settings_for(server, "openai"), SpendMeter())
        polls = iter(range(6, -100, -1))
        caller = Caller("task", lambda: 60.0 * (not server.calls or next(polls) > 0))
        with pytest.raises(Abandoned):
            model.ask(PROMPT, caller)
        assert len(server.calls) == 1


@everywhere
def test_retry_after_is_obeyed(provider):
    _, (refused, repeated), _ = ask(provider, Fault(429, headers={"Retry-After": "0.3"}), "Done.")
    assert repeated.arrived - refused.arrived >= 0.3


@pytest.mark.parametrize(
    ("provider", "fault", "remedy"),
    [
        ("anthropic", Fault(401), "export ANTHROPIC_API_KEY"),
        ("openai", Fault(401), "export OPENAI_API_KEY"),
        ("openai", Fault(400, "API key not valid."), "export OPENAI_API_KEY"),
        ("ollama", Fault(401), "ollama signin"),
        ("anthropic", Fault(400, "Your credit balance is too low"), "no credit"),
        ("anthropic", Fault("inside", code="billing_error"), "no credit"),
        ("openai", Fault(429, code="insufficient_quota"), "no credit"),
        ("openai", Fault(402), "no credit"),
        ("openai", Fault("inside", code=402), "no credit"),
        ("openai", Fault(404), "check --model"),
        ("openai", Fault(400, "Unsupported\nparameter"), r"Unsupported.*\[calls\]"),
        ("ollama", Fault(500, "model requires more system memory"), "arcfast doctor"),
    ],
)
def test_a_fault_that_needs_the_user_stops_every_call(provider, fault, remedy):
    with ModelServer(in_turn(fault)) as server:
        meter = SpendMeter()
        model = Model(settings_for(server, provider), meter)
        for _ in range(2):
            with pytest.raises(RunStopped, match=remedy):
                model.ask(PROMPT, CALLER)
        assert len(server.calls) == 1
        assert "\n" not in str(meter.failure)


def test_a_key_that_the_server_repeats_stays_out_of_messages(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up-for-this-test")
    with pytest.raises(RunStopped, match=r"what is \[key\]"):
        ask("openai", Fault(400, "what is sk-made-up-for-this-test?"))


@pytest.mark.parametrize(
    ("provider", "message", "finish"),
    [
        ("ollama", "the input length exceeds the context length", "too_long"),
        ("anthropic", "prompt is too long: 300000 tokens > 200000 maximum", "too_long"),
        ("openai", "This model's maximum context length is 8192 tokens", "too_long"),
        ("openai", "your prompt was flagged", "refused"),
    ],
)
def test_a_declined_prompt_is_a_free_reply(provider, message, finish):
    reply, calls, totals = ask(provider, Fault(400, message))
    assert (reply.finish, len(calls), totals.dollars) == (finish, 1, 0)


@everywhere
def test_a_server_that_is_down_is_named_at_once(provider):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        settings = ModelSettings(model=f"{provider}:x", base_url=address, price=(1, 1), backoff=999)
        with pytest.raises(RunStopped, match=f"nothing answers at {address}") as stopped:
            Model(settings, SpendMeter()).connect(CALLER)
    assert ("ollama serve" in str(stopped.value)) == (provider == "ollama")


def test_a_missing_ollama_model_gives_the_command():
    with ModelServer(in_turn("")) as server:
        server.missing.add("scripted")
        with pytest.raises(RunStopped, match="run `ollama pull scripted`"):
            Model(settings_for(server, "ollama"), SpendMeter()).connect(CALLER)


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
        Model(settings_for(server, "ollama"), SpendMeter(), 10_000).ask(PROMPT, CALLER)
    body = server.calls[0].body
    assert body["options"] == {"num_ctx": window, "num_predict": max_tokens, "temperature": 0.7}
    assert (body["truncate"], body["shift"], body.get("think")) == (False, False, think)


def test_anthropic_streams_thinks_and_caches_the_shared_part():
    cache = {"cache_read_input_tokens": 1000, "cache_creation_input_tokens": 200}
    reply, calls, _ = ask("anthropic", Say("", tokens=(30, 5), usage=cache), effort="high")
    body = calls[0].body
    assert reply.usage == Usage(1230, 5, 1000, 200)
    assert (body["stream"], body["max_tokens"], "temperature" in body) == (True, 32_000, False)
    assert (body["thinking"], body["output_config"]) == ({"type": "adaptive"}, {"effort": "high"})
    assert ["cache_control" in block for block in body["messages"][0]["content"]] == [True, False]


def test_anthropic_keeps_to_what_the_model_record_allows():
    with ModelServer(in_turn("")) as server:
        thinking = {"types": {"adaptive": {"supported": False}}}
        record = {"max_tokens": 8192, "capabilities": {"thinking": thinking}}
        server.pages["/v1/models/scripted"] = record
        Model(settings_for(server, "anthropic"), SpendMeter()).ask(PROMPT, CALLER)
    assert (server.calls[0].max_tokens, "thinking" in server.calls[0].body) == (8192, False)


def test_anthropic_calls_wait_for_the_first_to_fill_the_cache_then_run_together():
    together = threading.Barrier(3, timeout=10)

    def script(call):
        if call.number:
            together.wait()
            return "later"
        time.sleep(0.2)
        return f"first of {len(server.calls)}"

    with ModelServer(script) as server, ThreadPoolExecutor(4) as pool:
        model = Model(settings_for(server, "anthropic"), SpendMeter())
        replies = pool.map(lambda _: model.ask(PROMPT, CALLER).text, range(4))
        assert sorted(replies) == ["first of 1", "later", "later", "later"]


def test_openai_gets_only_what_is_configured():
    def extras(address, **more):
        body = request_body(ModelSettings(model="openai:x", base_url=address, **more), PROMPT, 9)
        return {name: body[name] for name in body.keys() - {"model", "messages"}}

    assert extras("https://api.openai.com/v1") == {"max_completion_tokens": 9}
    assert extras("http://localhost/v1") == {"max_tokens": 9}
    assert extras(
        "localhost", token_field="max_completion_tokens", effort="low", send_temperature=True
    ) == {"max_completion_tokens": 9, "reasoning_effort": "low", "temperature": 0.7}


def test_openai_thinking_counted_only_in_the_total_is_charged():
    usage = {"total_tokens": 1000, "prompt_tokens_details": {"cached_tokens": 64}}
    assert ask("openai", Say("", tokens=(100, 10), usage=usage))[0].usage == Usage(100, 900, 64)


@pytest.mark.parametrize("usage", [{"prompt_tokens": None}, {"prompt_tokens": 0}])
def test_a_reply_without_usage_stays_charged(usage):
    assert ask("openai", Say("Done.", usage=usage), max_tokens=100_000)[2].dollars > 1


def test_concurrency_is_limited():
    inside, most = [], []

    def script(call):
        inside.append(call)
        most.append(len(inside))
        time.sleep(0.05)
        inside.pop()
        return ""

    with ModelServer(script) as server, ThreadPoolExecutor(6) as pool:
        model = Model(settings_for(server, "ollama", concurrency=2), SpendMeter())
        list(pool.map(lambda _: model.ask(PROMPT, CALLER), range(6)))
    assert max(most) == 2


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
