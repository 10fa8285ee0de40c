"""Messages that tell the user what to do about a server, and that never hold a key."""

import os
import re

from arcfast.models.errors import RunStopped, Unreachable
from arcfast.models.settings import ModelSettings

LONGEST_ERROR = 2000  # characters of a server's error that are read
_LONGEST_SUMMARY = 300
_SHORTEST_KEY = 8  # shorter ones are placeholders
_KEYS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "OLLAMA_API_KEY")
_NEW_KEY = {
    "ollama": "run `ollama signin`, or `export OLLAMA_API_KEY=...`",
    "anthropic": "run `export ANTHROPIC_API_KEY=...`",
    "openai": "run `export OPENAI_API_KEY=...`",
}


def unreachable(settings: ModelSettings) -> Unreachable:
    remedy = {
        "ollama": "run `ollama serve`, or give its address with --base-url",
        "anthropic": "check the network and --base-url",
        "openai": "start the server, or check the network and --base-url",
    }[settings.provider]
    return Unreachable(f"nothing answers at {summarise(settings.address)}; {remedy}")


def wrong_address(settings: ModelSettings, evidence: str) -> str:
    ending = "usually ends in /v1" if settings.provider == "openai" else "does not end in /v1"
    return (
        f"{summarise(settings.address)} does not serve the API of {settings.model} "
        f"({summarise(evidence)}); check --base-url, which for this provider {ending}"
    )


def missing_key(settings: ModelSettings) -> RunStopped:
    return RunStopped(f"{settings.model} needs a key; {_NEW_KEY[settings.provider]}")


def rejected_key(settings: ModelSettings) -> str:
    return f"the key for {settings.model} was rejected; {_NEW_KEY[settings.provider]}"


def summarise(said: str) -> str:
    """One short line with no key in it: messages are printed and stored."""
    for key in filter(None, map(os.environ.get, _KEYS)):
        if len(key := key.strip()) >= _SHORTEST_KEY:
            said = said.replace(key, "[key]")
    without_passwords = re.sub(r"//[^/\s]*@", "//", said[:LONGEST_ERROR])
    return " ".join(without_passwords.split())[:_LONGEST_SUMMARY]
