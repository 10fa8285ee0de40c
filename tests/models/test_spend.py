import math
import random
import threading
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from arcfast import InputError
from arcfast.models import (
    Caller,
    CapReached,
    Model,
    ModelSettings,
    Prompt,
    SpendMeter,
    Totals,
    Usage,
)
from arcfast.models.spend.prices import find_pricing, worst_case

from tests.support.asking import CALLER, PROMPT, ask, connected, everywhere
from tests.support.model_server import Fault, ModelServer, Say, in_turn


def caller(task):
    return Caller(task, lambda: math.inf)


class ListLedger:
    def __init__(self):
        self.charges, self.highest = [], 0

    def totals(self):
        return Totals(len(self.charges), dollars=sum(self.charges))

    def reserve(self, task, model, dollars):
        self.charges.append(dollars)
        self.highest = max(self.highest, sum(self.charges))
        return len(self.charges) - 1

    def settle(self, charge, usage, dollars):
        self.charges[charge] = dollars


def test_eight_tasks_on_a_failing_server_spend_most_of_a_cap_and_no_more():
    ledger, chance = ListLedger(), random.Random(0)

    def script(call):
        assert len(ledger.charges) > call.number  # stored before it was sent
        say = Say("", tokens=(len(call.prompt), chance.randrange(call.max_tokens)))
        return chance.choice([say] * 4 + [Fault(429), Fault(500), Fault("cut"), Fault("junk")])

    def spend(task):
        with pytest.raises(CapReached, match=r"needs --max-cost 1\.\d\d"):
            while True:
                model.ask(Prompt("task", "question"), caller(task))

    with ModelServer(script) as server, ThreadPoolExecutor(8) as pool:
        calls = {"max_tokens": 1000, "retries": 99, "backoff": 0, "price": (10, 100)}
        settings = ModelSettings(model="ollama:x", base_url=server.url(), **calls)
        meter = SpendMeter(1, ledger)
        model = Model(settings, meter)
        list(pool.map(spend, "abcdefgh"))
    billed = sum(10 * read + 100 * written for read, written in server.billed) / 1e6
    assert 0 < billed <= meter.totals.dollars == pytest.approx(sum(ledger.charges))
    assert 0.85 < meter.totals.dollars <= ledger.highest <= 1 < meter.needed


def test_earlier_spend_and_unsettled_reservations_count():
    ledger = ListLedger()
    SpendMeter(1, ledger).reserve(caller("a"), "m", 0.75)
    with pytest.raises(CapReached, match=r"--max-cost 1\.25"):
        SpendMeter(1, ledger).reserve(caller("a"), "m", 0.5)


def test_calls_wait_for_room_and_the_older_task_goes_first():
    meter, order = SpendMeter(1), []
    held = meter.reserve(caller("old"), "m", 0.9)

    def call(task):
        reservation = meter.reserve(caller(task), "m", 0.6)
        order.append(task)
        meter.settle(reservation, Usage(), 0.01)

    threads = [threading.Thread(target=call, args=(task,)) for task in ("new", "old")]
    for count, thread in enumerate(threads, 1):
        thread.start()
        while len(meter._waiting) < count:
            time.sleep(0.001)
    assert meter.has_waiters and not order
    meter.settle(held, Usage(), 0.01)
    for thread in threads:
        thread.join()
    assert (order, meter.has_waiters, meter.headroom) == (
        ["old", "new"],
        False,
        pytest.approx(0.97),
    )


@pytest.mark.parametrize(
    ("model", "address", "hosted"),
    [
        ("anthropic:x", "http://127.0.0.1:1", True),
        ("openai:x", "https://openrouter.ai/api/v1", True),
        ("openai:x", "http://192.168.1.5:8000/v1", True),
        ("openai:x", "http://localhost.example.com/v1", True),
        ("openai:x", "localhost:8000/v1", False),
        ("openai:x", "http://[::1]:8000/v1", False),
        ("ollama:qwen3:8b", "192.168.1.5", False),
        ("ollama:gpt-oss:120b-cloud", "127.0.0.1", True),
        ("ollama:glm-4.6:cloud", "127.0.0.1", True),
        ("ollama:gpt-oss:120b", "https://ollama.com", True),
    ],
)
def test_a_hosted_model_needs_a_price(model, address, hosted):
    settings = ModelSettings(model=model, base_url=address)  # nothing is sent
    assert settings.hosted == hosted
    if hosted:
        with pytest.raises(InputError, match="--price IN,OUT"):
            find_pricing(settings, capped=True)
    else:
        assert find_pricing(settings, capped=True)(Usage(1000, 1000)) == 0


def test_listed_prices_count_the_cache_and_bound_the_worst_case():
    settings = ModelSettings(model="anthropic:claude-sonnet-5-6", base_url="127.0.0.1")
    cost = find_pricing(settings, capped=True)
    assert cost(Usage(30_000, 10_000, 10_000, 10_000)) == pytest.approx(0.146)
    prompt = Prompt("é" * 5000, "")
    assert worst_case(cost, prompt, 500) > cost(Usage(10_000, 500, cache_write=10_000))


def test_a_cap_holds_for_a_listed_model_behind_a_local_proxy():
    settings = ModelSettings(model="openai:gpt-5", base_url="http://127.0.0.1:4000/v1")
    assert find_pricing(settings, capped=True)(Usage(1000, 1000)) > 0


@pytest.mark.parametrize(
    ("usage", "dollars"),
    [
        (
            {"cost": 0.011, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.22}},
            0.231,
        ),
        ({"cost": 0.22, "is_byok": False, "cost_details": {"upstream_inference_cost": 0.2}}, 0.22),
        ({"cost": 0.011}, 0.101),
        ({"cost": {"total": 9}}, 0.101),
    ],
)
def test_a_reported_cost_can_raise_the_known_price_but_not_lower_it(usage, dollars):
    totals = ask("openai", Say("", tokens=(1000, 10_000), usage=usage))[2]
    assert totals.dollars == pytest.approx(dollars)


@pytest.mark.parametrize("price", [(1, 10), (0, 0)])
def test_the_cap_holds_when_a_server_reports_more_than_the_price(price):
    usage = {"cost": 0.011, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.22}}
    script = in_turn(Say("", tokens=(5, 1000), usage=usage))
    with connected("openai", script, cap=1, price=price, max_tokens=1000) as (model, server):
        with pytest.raises(CapReached):
            for _ in range(9):
                model.ask(PROMPT, CALLER)
        assert len(server.calls) == 4


def test_an_overload_before_any_output_costs_only_the_prompt():
    totals = ask("anthropic", Fault("inside"), Say("Done.", tokens=(1, 0)))[2]
    assert totals.dollars == pytest.approx((len(PROMPT.text) // 4 + 10 + 1) / 1e6)


@everywhere
@pytest.mark.parametrize("kind", ["inside", "midway"])
def test_a_server_that_gives_up_is_paid_for_what_it_used(protocol, kind):
    script = in_turn(Fault(kind, "overloaded"), Say("Done.", tokens=(1, 0)))
    with connected(protocol, script, max_tokens=100_000) as (model, server):
        assert model.ask(PROMPT, CALLER).text == "Done."
    written = sum(output for _, output in server.billed)
    assert 10 * written / 1e6 < server.meter.totals.dollars < 0.5  # the reservation was a dollar


@pytest.mark.parametrize("name", ["opus-5-6", "fable-5-2"])
def test_the_default_cap_lets_the_dearest_models_start_at_length(name):
    settings = {"model": f"anthropic:claude-{name}", "price": None, "cap": 5}
    with connected("anthropic", in_turn(Say("", tokens=(10, 30_000))), **settings) as (
        model,
        server,
    ):
        with pytest.raises(CapReached):
            while True:
                model.ask(PROMPT, CALLER)
        limits = [call.max_tokens for call in server.calls]
        assert limits[0] > 120_000 > limits[-1] >= 32_000 and server.meter.totals.dollars < 5
    rate = model.cost(Usage(0, 1000)) / 1000
    assert all(rate * (30_000 * done + limit) < 5 for done, limit in enumerate(limits))


@pytest.mark.parametrize("protocol", ["openai", "responses"])
def test_flex_is_half_price_only_when_the_server_used_it(protocol):
    def cost(**more):
        listed = {"model": "openai:gpt-6.1-terra", "price": None, "cap": 5}
        return ask(protocol, Say("", tokens=(1000, 1000)), **listed, **more)[2].dollars

    assert cost(tier="flex") == pytest.approx(cost() / 2) != 0


def test_thinking_counted_only_in_the_total_is_charged():
    usage = {"total_tokens": 1000, "prompt_tokens_details": {"cached_tokens": 64}}
    assert ask("openai", Say("", tokens=(100, 10), usage=usage))[0].usage == Usage(100, 900, 64)


@pytest.mark.parametrize("usage", [{"prompt_tokens": None}, {"prompt_tokens": 0}])
def test_a_reply_without_usage_stays_charged(usage):
    assert ask("openai", Say("Done.", usage=usage), max_tokens=100_000)[2].dollars > 1


def test_the_oldest_price_list_allowed_has_the_models_of_the_docs():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    [floor] = [n.partition(">=")[2] for n in project["dependencies"] if "genai-prices" in n]
    assert tuple(map(int, floor.split("."))) >= (0, 4, 2)
