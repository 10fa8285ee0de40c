"""How long a server is waited for, and what ends the wait."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, repeat

import pytest
from arcfast.models import Abandoned, Caller, CallFailed

from tests.support.asking import CALLER, PROMPT, ask, connected, everywhere
from tests.support.model_replies import render, sse
from tests.support.model_server import Fault, Raw, Say, in_turn

TIMEOUT = 0.5  # far above a scripted server's own delays


@everywhere
@pytest.mark.parametrize("silence", ["hang", "stall"])
def test_silence_is_retried_stays_charged_and_names_the_setting(protocol, silence):
    settings = {"timeout": 0.1, "retries": 1, "max_tokens": 100_000}
    with connected(protocol, in_turn(Fault(silence)), **settings) as (model, server):
        with pytest.raises(CallFailed, match=r"failed 2 times.*`timeout`"):
            model.ask(PROMPT, CALLER)
        assert server.meter.totals.dollars > 2
        assert all(call.hung_up.wait(10) for call in server.calls)


def test_a_reply_that_is_still_coming_is_not_timed_out():
    slow = Say("Done.", pause=TIMEOUT / 4)
    reply, calls, _ = ask("openai", slow, timeout=TIMEOUT, retries=0)
    assert (reply.text, len(calls)) == ("Done.", 1)


def test_time_in_which_the_client_is_held_up_is_no_silence(monkeypatch):
    with connected("ollama", in_turn(Say("Done.", pause=0.03)), timeout=TIMEOUT, retries=0) as (
        model,
        _,
    ):
        provider = model.connect(CALLER)
        send = provider.send
        monkeypatch.setattr(provider, "send", lambda a: time.sleep(1.2 * TIMEOUT) or send(a))
        assert model.ask(PROMPT, CALLER).text == "Done."


def test_pings_keep_a_call_alive_but_not_for_ever():
    def script(call):
        opening, *rest = render(call, Say("Done."), 1, 1)
        pings = (time.sleep(TIMEOUT / 10) or sse({"type": "ping"}) for _ in range(15))
        return Raw(chain([opening], pings, rest))

    with connected("anthropic", script, timeout=TIMEOUT, retries=0) as (model, _):
        assert model.ask(PROMPT, CALLER).text == "Done."
    with pytest.raises(CallFailed, match="`timeout`"):
        ask("openai", Fault("pings"), timeout=0.06, retries=0)


def test_time_in_a_servers_queue_does_not_count():
    one_at_a_time = threading.Lock()

    def script(call):
        with one_at_a_time:
            time.sleep(0.45 * TIMEOUT)
        return "Done."

    with (
        connected("ollama", script, timeout=TIMEOUT, retries=0) as (model, server),
        ThreadPoolExecutor(8) as pool,
    ):
        replies = pool.map(lambda _: model.ask(PROMPT, CALLER).text, range(8))
        assert (list(replies), len(server.calls)) == (["Done."] * 8, 8)


def test_a_finished_reply_is_kept_when_its_counts_never_come():
    def script(call):
        yield sse({"choices": [{"delta": {"content": "Done."}, "finish_reason": "stop"}]})
        server.closing.wait()

    with connected("openai", lambda call: Raw(script(call)), timeout=TIMEOUT) as (model, server):
        assert (model.ask(PROMPT, CALLER).text, len(server.calls)) == ("Done.", 1)


@everywhere
def test_a_stream_that_never_ends_is_cut_off_soon_after_its_limit(protocol):
    reply, [call], totals = ask(protocol, Fault("endless"), max_tokens=200)
    assert reply.finish == "cut_off" and 200 < reply.text.count("on") < 600
    assert call.hung_up.wait(10) and totals.dollars > 200 * 10 / 1e6


@pytest.mark.parametrize(
    "piece", ["x" * 65536, ": " + "x" * 65536 + "\n"], ids=["line", "comments"]
)
def test_endless_bytes_that_hold_no_reply_are_bounded(piece):
    with pytest.raises(CallFailed, match=r"never ended|went on"):
        ask("openai", Raw(repeat(piece)), max_tokens=10, retries=0)


@everywhere
@pytest.mark.parametrize("thinking", ["hang", "pings"])
def test_an_abandoned_call_hangs_up(protocol, thinking):
    with connected(protocol, in_turn(Fault(thinking))) as (model, server):
        with pytest.raises(Abandoned):
            model.ask(PROMPT, Caller("task", lambda: 60.0 * (not server.calls)))
        assert server.calls[0].hung_up.wait(10)


def test_an_interrupt_ends_a_pause():
    with connected("openai", in_turn(Fault(429, headers={"Retry-After": "86400"}))) as (
        model,
        server,
    ):
        polls = iter(range(6, -100, -1))
        with pytest.raises(Abandoned):
            model.ask(PROMPT, Caller("task", lambda: 60.0 * (not server.calls or next(polls) > 0)))
        assert len(server.calls) == 1


def test_calls_that_overfill_a_shared_window_go_one_by_one():
    together, inside = threading.Barrier(4, timeout=10), []

    def script(call):
        if call.number < 4:
            together.wait()
        inside.append(call)
        time.sleep(0.02)
        alone = inside == [call] and call.number >= 4
        inside.remove(call)
        return "Done." if alone else Fault(500, "Context size has been exceeded.")

    with connected("openai", script, concurrency=4) as (model, _), ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: model.ask(PROMPT, CALLER).text, range(4))) == ["Done."] * 4
        assert model._in_flight._limit == 1


def test_concurrency_is_limited():
    inside, most = [], []

    def script(call):
        inside.append(call)
        most.append(len(inside))
        time.sleep(0.05)
        inside.pop()
        return ""

    with connected("ollama", script, concurrency=2) as (model, _), ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: model.ask(PROMPT, CALLER), range(6)))
    assert max(most) == 2
