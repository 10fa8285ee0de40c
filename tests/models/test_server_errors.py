"""What a server's errors mean. The wordings are model-written, after those of real servers."""

import socket
import time
from email.utils import formatdate

import pytest
from arcfast.models import CallFailed, Model, ModelSettings, Prompt, RunStopped, SpendMeter

from tests.support.asking import CALLER, PROMPT, ask, connected, everywhere
from tests.support.model_server import PROVIDERS, Fault, Raw, Say, in_turn

NO_LIST = {"/v1/models": Raw("no such page", 404)}
GRIDS = Prompt("1 2 " * 1331, "")  # 1,331 tokens to the scripted server


@everywhere
def test_every_passing_fault_is_retried_and_only_refusals_are_free(protocol):
    free = [Fault(429), Fault(503), Fault(529), Fault(409)]
    unknown = [Fault(500), Fault(408), Fault("cut"), Fault("junk")]
    done = Say("Done.", tokens=(1, 0))
    reply, calls, totals = ask(protocol, *free, *unknown, done, retries=8, max_tokens=100_000)
    assert (reply.text, len(calls), totals.calls) == ("Done.", 9, 9)
    assert totals.dollars == pytest.approx(len(unknown), rel=0.01)  # a dollar each, at worst


@everywhere
def test_retries_are_bounded_and_the_sdk_adds_none(protocol):
    with connected(protocol, in_turn(Fault(429, "slow down")), retries=2) as (model, server):
        with pytest.raises(CallFailed, match=r"failed 3 times.*429.*slow down.*resume"):
            model.ask(PROMPT, CALLER)
        assert (len(server.calls), server.meter.failure, server.meter.totals.dollars) == (
            3,
            None,
            0,
        )


@pytest.mark.parametrize(("protocol", "status"), [*((p, 429) for p in PROVIDERS), ("openai", 402)])
def test_retry_after_is_obeyed(protocol, status):
    busy = Fault(status, "Calls in flight hold the credits", {"Retry-After": "0.2"})
    _, (refused, repeated), _ = ask(protocol, busy, "Done.")
    assert repeated.arrived - refused.arrived >= 0.2


def test_retry_after_may_be_a_date():
    then = int(time.time()) + 2
    ask("ollama", Fault(503, headers={"Retry-After": formatdate(then, usegmt=True)}), "Done.")
    assert time.time() >= then


@pytest.mark.parametrize(
    "answer",
    [
        Raw({"error": {"code": 502, "message": "Provider returned error"}}),
        Raw({"choices": [{"error": {"code": 429, "message": "Slow down"}, "message": {}}]}),
        Raw({"choices": [{"message": {"content": "Hal"}, "finish_reason": "error"}]}),
        Raw({"choices": None}),
        Raw('error: {"code": 500, "message": "Context size has been exceeded."}\n\n'),
        Fault(400, "Failed to call a function", code="tool_use_failed"),
        Fault(500, "stream error: image of the worker went away"),
    ],
)
def test_these_pass_and_change_nothing(answer):
    reply, (first, second), _ = ask("openai", answer, "Done.")
    assert (reply.text, second.body) == ("Done.", first.body)


@pytest.mark.parametrize(
    ("protocol", "fault", "remedy"),
    [
        ("anthropic", Fault(401), "export ANTHROPIC_API_KEY"),
        ("openai", Fault(401), "export OPENAI_API_KEY"),
        ("openai", Fault(400, "API key not valid."), "export OPENAI_API_KEY"),
        ("openai", Raw({"error": {"code": "401", "message": "No"}}), "export OPENAI_API_KEY"),
        ("ollama", Fault(401), "ollama signin"),
        ("anthropic", Fault(400, "Your credit balance is too low"), "no credit"),
        ("anthropic", Fault("inside", code="billing_error"), "no credit"),
        ("openai", Fault(429, code="insufficient_quota"), "no credit"),
        ("responses", Fault("inside", code="insufficient_quota"), "no credit"),
        ("openai", Fault(402), "no credit"),
        ("openai", Fault(402, "Or fewer max_tokens: you can only afford 900"), "no credit"),
        ("openai", Fault("inside", code=402), "no credit"),
        ("openai", Fault(404), "check --model"),
        ("openai", Fault("inside", "No such model", code="model_not_found"), "check --model"),
        ("openai", Raw({"detail": "Method Not Allowed"}, 405), "check --base-url"),
        ("openai", Raw({"error": "Unexpected endpoint or method."}), "check --base-url"),
        ("ollama", Raw("404 page not found", 404), "check --base-url"),
        ("openai", Fault(400, "Unsupported\nparameter"), r"Unsupported.*\[calls\]"),
        ("openai", Raw({"object": "error", "message": "Bad seed", "code": 400}), "Bad seed"),
        ("ollama", Fault(500, "model requires more system memory"), "arcfast doctor"),
    ],
)
def test_a_fault_that_needs_the_user_stops_every_call(protocol, fault, remedy):
    with connected(protocol, in_turn(fault)) as (model, server):
        for _ in range(2):
            with pytest.raises(RunStopped, match=remedy):
                model.ask(PROMPT, CALLER)
        assert len(server.calls) == 1
        assert "\n" not in str(server.meter.failure)


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(
    "page",
    [
        {"error": "Unexpected endpoint"},
        {"error": "What?"},
        {"hello": "world"},
        Raw("<html>A chat</html>"),
    ],
)
def test_a_server_that_answers_everything_alike_is_a_wrong_address(provider, page):
    paths = ["/v1/models", "/v1/models/scripted", "/api/show"]
    script = in_turn(page if isinstance(page, Raw) else Raw(page))
    with connected(provider, script, pages=dict.fromkeys(paths, page)) as (model, server):
        with pytest.raises(RunStopped, match="check --base-url"):
            model.ask(PROMPT, CALLER)
        assert len(server.calls) <= 1 and server.meter.totals.dollars == 0


def test_a_key_that_the_server_repeats_stays_out_of_messages(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up-for-this-test")
    with pytest.raises(RunStopped, match=r"what is \[key\]"):
        ask("openai", Fault(400, "what is sk-made-up-for-this-test?"))


@pytest.mark.parametrize(
    ("protocol", "fault", "finish"),
    [
        ("ollama", Fault(400, "the input length exceeds the context length"), "too_long"),
        ("anthropic", Fault(400, "prompt is too long: 300000 tokens > 200000 maximum"), "too_long"),
        ("anthropic", Fault(413), "too_long"),
        ("responses", Fault("inside", "Your input exceeds the context window"), "too_long"),
        (
            "openai",
            Fault(400, "context length is 8192 tokens, messages resulted in 9000"),
            "too_long",
        ),
        (
            "openai",
            Raw(
                {
                    "error": {
                        "message": "exceeds the context size",
                        "n_prompt_tokens": 5000,
                        "n_ctx": 4096,
                    }
                },
                400,
            ),
            "too_long",
        ),
        ("openai", Fault(400, "your prompt was flagged"), "refused"),
        ("anthropic", Fault(400, "Output blocked by content filtering policy"), "refused"),
    ],
)
def test_a_declined_prompt_is_a_free_reply(protocol, fault, finish):
    reply, calls, totals = ask(protocol, fault)
    assert (reply.finish, len(calls), totals.dollars) == (finish, 1, 0)


def test_output_that_is_blocked_midway_loses_that_reply_alone():
    blocked = Fault(
        "midway", "Output blocked by content filtering policy", code="invalid_request_error"
    )
    with connected("anthropic", in_turn(blocked, "Done.")) as (model, server):
        assert model.ask(PROMPT, CALLER).finish == "refused"
        assert 0 < server.meter.totals.dollars < 0.001
        assert model.ask(PROMPT, CALLER).text == "Done."


def test_a_listed_window_is_asked_within_from_the_first_call():
    reply, [call], _ = ask("openai", "Done.", prompt=GRIDS, server={"context": 16384})
    assert reply.text == "Done." and 10_000 < call.max_tokens <= 16384 - 1331


@pytest.mark.parametrize(
    ("status", "said", "exact"),
    [
        (
            400,
            "maximum context length is 16384 tokens. You requested {total} tokens "
            "(1331 in the messages, {asked} in the completion)",
            True,
        ),
        (
            400,
            "'max_tokens' is too large: {asked}. This model's maximum context length is "
            "16384 tokens and your request has 1331 input tokens",
            True,
        ),
        (
            400,
            "exceeds the model's maximum context length of 16384 tokens: 1331 tokens "
            "from the input messages",
            True,
        ),
        (
            422,
            "`inputs` tokens + `max_new_tokens` must be <= 16384. Given: 1331 `inputs` tokens",
            True,
        ),
        (400, "input length and `max_tokens` exceed context limit: 1331 + {asked} > 16384", True),
        (
            400,
            "maximum context length is 16,384 tokens, and the prompt has at least 1 input tokens",
            False,
        ),
        (
            413,
            "Request too large on tokens per minute (TPM): Limit 16384, Requested {total}",
            False,
        ),
        (500, "Context length exceeded", False),
    ],
)
def test_a_refusal_for_the_window_gets_a_request_that_fits(status, said, exact):
    def script(call):
        total = 1331 + call.max_tokens
        words = said.format(asked=call.max_tokens, total=total)
        return Fault(status, words) if total > 16384 else "Done."

    with connected("openai", script, pages=NO_LIST) as (model, server):
        assert model.ask(GRIDS, CALLER).text == "Done."
    _, fitting = server.calls
    assert fitting.max_tokens == 16384 - 1331 if exact else fitting.max_tokens >= 8192


def test_a_prompt_that_no_limit_helps_is_too_long():
    reply, calls, totals = ask("openai", Fault(400, "Context length exceeded"), pages=NO_LIST)
    assert (reply.finish, calls[-1].max_tokens, totals.dollars) == ("too_long", 256, 0)


@pytest.mark.parametrize(
    "said",
    [
        "max_tokens is too large: 16384. This model supports at most 8192 completion tokens",
        "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]",
        "max_tokens: 16384 > 8192, which is the maximum allowed for model-2024-10-22",
        "`max_completion_tokens` must be less than or equal to `8192`, the maximum value for "
        "`max_completion_tokens` is less than the `context_window` for this model",
    ],
)
def test_a_models_longest_reply_is_learnt_once(said):
    def script(call):
        return Fault(400, said) if call.max_tokens > 8192 else "Done."

    with connected("openai", script) as (model, server):
        assert [model.ask(PROMPT, CALLER).text for _ in range(2)] == ["Done."] * 2
    assert [call.max_tokens for call in server.calls] == [16384, 8192, 8192]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_server_that_is_down_is_named_at_once(provider):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        settings = ModelSettings(model=f"{provider}:x", base_url=address, price=(1, 1), backoff=999)
        with pytest.raises(RunStopped, match=f"nothing answers at {address}") as stopped:
            Model(settings, SpendMeter()).connect(CALLER)
    assert ("ollama serve" in str(stopped.value)) == (provider == "ollama")


def test_a_missing_ollama_model_gives_the_command():
    with connected("ollama", in_turn("")) as (model, server):
        server.missing.add("scripted")
        with pytest.raises(RunStopped, match="run `ollama pull scripted`"):
            model.connect(CALLER)
