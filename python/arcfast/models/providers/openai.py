"""OpenAI and compatible servers: OpenRouter, Gemini, vLLM, llama.cpp and others."""

import os
from contextlib import suppress
from datetime import date
from typing import Any

import openai

from arcfast.models import features
from arcfast.models.errors import ServerError
from arcfast.models.exchange import Exchange, encodable
from arcfast.models.providers import chat_completions, responses, sdk
from arcfast.models.providers.openai_common import family_of
from arcfast.models.providers.stream import Event
from arcfast.models.settings import ModelSettings
from arcfast.models.transport import remedies

# What servers call the window in their lists of models.
_WINDOW_KEYS = ("max_model_len", "context_length", "context_window", "max_context_length", "n_ctx")
_TEMPLATE_SERVERS = ("llamacpp", "vllm", "sglang")  # which pass arguments to a chat template
_LISTED_NAMES = 5  # in the message for a name that is not among them


class Chat(sdk.SdkProvider):
    sdk = openai

    def __init__(self, settings: ModelSettings, prompt_tokens: int) -> None:
        super().__init__(settings)
        key = os.environ.get("OPENAI_API_KEY")
        if not key and settings.host == "api.openai.com":
            raise remedies.missing_key(settings)
        self._client = openai.AsyncOpenAI(
            base_url=settings.address, api_key=key or sdk.NO_KEY, max_retries=0, timeout=sdk.TIMEOUT
        )
        self._family = family_of(settings.name)
        self.pays_to_cache = self._family.marks_cache or self._family.is_claude

    async def open(self) -> None:
        listing = await self._look_up(self._client.models.with_streaming_response.list(), "data")
        if isinstance(listing, ServerError):
            listing = {}
            await self._check_for_missing_version()
        records = [r for r in listing.get("data") or () if isinstance(r, dict) and "id" in r]
        record = self._own_record(records) if "data" in listing else {}
        record = record | (record.get("meta") or {})
        for key in _WINDOW_KEYS:
            self.limit(window=record.get(key))
        self.limit(max_tokens=record.get("max_completion_tokens"))
        self.limit(max_tokens=(record.get("top_provider") or {}).get("max_completion_tokens"))
        self._note_support(features.THINKING_SWITCH, record.get("owned_by") in _TEMPLATE_SERVERS)
        if record.get("owned_by") == "llamacpp":
            await self._learn_from_llama_cpp()
        else:
            self._learn(record)
        if (shutdown := record.get("shutdown_date")) and str(shutdown) < date.today().isoformat():
            self.warning = f"{self.settings.model} was retired on {shutdown}"

    async def close(self) -> None:
        await self._client.close()

    async def _check_for_missing_version(self) -> None:
        address = self.settings.address.rstrip("/")
        if not address.endswith("/v1"):
            client = self._client.with_options(base_url=f"{address}/v1")
            listing = await self._look_up(client.models.with_streaming_response.list(), "data")
            if not isinstance(listing, ServerError) and "data" in listing:
                self.warning = remedies.wrong_address(
                    self.settings, "its models are listed under /v1"
                )

    def _own_record(self, records: list[Event]) -> Event:
        name = self.settings.name
        # Gemini's prefix, Ollama's default tag, and the name without one of OpenRouter's suffixes.
        for spelling in (name, f"models/{name}", f"{name}:latest", name.rpartition(":")[0]):
            for record in records:
                if spelling == record["id"] or spelling in (record.get("aliases") or ()):
                    return record
        if len(records) == 1 and records[0].get("owned_by") == "llamacpp":
            return records[0]  # it serves its one model under any name
        if not self.settings.host.endswith(".azure.com"):  # whose list lacks the user's names
            listed = ", ".join(str(record["id"]) for record in records[:_LISTED_NAMES]) or "none"
            more = ", ..." * (len(records) > _LISTED_NAMES)
            self._note_unknown_model(
                f"{self.settings.host} lists no model {name} (it has {listed}{more})"
            )
        return {}

    async def _learn_from_llama_cpp(self) -> None:
        """It takes tools whatever the model's template does with them, even if that is nothing."""
        self.stops_at_window, facts = True, dict[str, Any]()
        root = self.settings.address.rstrip("/").removesuffix("/v1")
        with suppress(openai.APIStatusError, ValueError, TypeError):
            facts |= await self._client.get(f"{root}/props", cast_to=dict[str, Any])
        template = facts.get("chat_template_caps") or {}
        self._note_support(features.TOOLS, template.get("supports_tools", True))
        self._note_support(features.PAST_CALLS, template.get("supports_tool_calls", True))
        self._note_support(features.PICTURES, (facts.get("modalities") or {}).get("vision"))
        self.limit(window=(facts.get("default_generation_settings") or {}).get("n_ctx"))

    def _learn(self, record: Event) -> None:
        """From the fields of OpenRouter and Mistral, or else from the name."""
        takes_pictures: object = self._family.takes_pictures
        if modalities := (record.get("architecture") or {}).get("input_modalities"):
            takes_pictures = "image" in modalities
        if parameters := record.get("supported_parameters"):
            self._note_support(features.TOOLS, "tools" in parameters)
        if isinstance(capabilities := record.get("capabilities"), dict):
            takes_pictures = capabilities.get("vision", takes_pictures)
            self._note_support(features.TOOLS, capabilities.get("function_calling", True))
        self._note_support(features.PICTURES, takes_pictures)

    async def _request(self, exchange: Exchange) -> None:
        exchange.thinks_unseen = True
        create: Any
        if self._uses_responses(exchange):
            create = self._client.responses.with_streaming_response.create
            body = responses.request_body(self.settings, self._family, exchange)
            reader = responses.Reading(exchange).take
        else:
            create = self._client.chat.completions.with_streaming_response.create
            body = chat_completions.request_body(self.settings, self._family, exchange)
            reader = chat_completions.Reading(exchange).take
        await self._read(create(**encodable(body)), exchange, reader)

    def _uses_responses(self, exchange: Exchange) -> bool:
        settings, family = self.settings, self._family
        if settings.api:
            return settings.api == "responses"
        thinks_with_tools = exchange.prompt.tools and settings.effort != "none"
        needed = family.only_responses or thinks_with_tools or settings.effort == "max"
        if needed and family.reasons and "/" not in settings.name:  # a gateway translates itself
            return exchange.tries(features.RESPONSES)
        return not exchange.tries(features.CHAT) and exchange.tries(features.RESPONSES)
