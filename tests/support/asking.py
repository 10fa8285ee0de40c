"""Calls to the scripted server through the real SDKs."""

import math
from contextlib import closing, contextmanager

import pytest
from arcfast.models import Caller, Model, ModelSettings, Prompt, SpendMeter

from tests.support.model_server import PROTOCOLS, ModelServer, in_turn

PROMPT = Prompt("The task. ", "The question.", temperature=0.7)
CALLER = Caller("task", lambda: math.inf)
everywhere = pytest.mark.parametrize("protocol", PROTOCOLS)


def settings_for(server, protocol, **more):
    options = server.options(protocol)
    given = {"model": options["model"], "base_url": options["base_url"], "price": (1, 10)}
    return ModelSettings(**given | options["calls"] | more)


@contextmanager
def connected(protocol, script, *, cap=None, pages=(), server=(), **more):
    """A model, and its server, which also holds the meter."""
    with ModelServer(script, **dict(server)) as scripted:
        scripted.pages |= dict(pages)
        scripted.meter = SpendMeter(cap)
        with closing(Model(settings_for(scripted, protocol, **more), scripted.meter)) as model:
            yield model, scripted


def ask(protocol, *answers, prompt=PROMPT, **more):
    """The reply, the calls that the server saw, and the totals."""
    with connected(protocol, in_turn(*answers), **more) as (model, server):
        return model.ask(prompt, CALLER), server.calls, server.meter.totals


def claude_record(thinking, efforts="", **more):
    """The page of an Anthropic model that takes these types of thinking and levels of effort."""

    def table(names, supported):
        return {name: {"supported": name in supported.split()} for name in names.split()}

    capabilities = {
        "thinking": {"types": table("adaptive enabled disabled between_tools", thinking)},
        "effort": {"supported": bool(efforts)} | table("low medium high xhigh max", efforts),
    }
    return {"/v1/models/scripted": {"id": "scripted", "capabilities": capabilities, **more}}
