"""What the Anthropic and OpenAI SDKs have in common.

They build and send the requests. The answers are read here, since the SDKs drop the pings that
show a server to be alive, and take no answer in another form than the one that was asked for.
"""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from types import ModuleType
from typing import Any

import httpx2

from arcfast.models.errors import Malformed, ServerError, Transient
from arcfast.models.exchange import Exchange
from arcfast.models.providers.base import CONNECT_SECONDS, Provider
from arcfast.models.providers.stream import Event, Reader, read_document, read_reply
from arcfast.models.transport import remedies, server_errors

PendingResponse = AbstractAsyncContextManager[Any]  # from an SDK's `with_streaming_response`

NO_KEY = "none"  # for a server of the user's own, since the SDKs insist on one
TIMEOUT = httpx2.Timeout(None, connect=CONNECT_SECONDS)
# Anthropic's cache mark. An entry lasts from the start of the request that used it, and a reply can
# outlast the default of five minutes.
HOUR_CACHE = {"cache_control": {"type": "ephemeral", "ttl": "1h"}}


class SdkProvider(Provider):
    sdk: ModuleType

    async def _read(self, request: PendingResponse, exchange: Exchange, reader: Reader) -> None:
        async with self._answer(request) as chunks:
            await read_reply(chunks, exchange, reader)

    async def _look_up(self, request: PendingResponse, *keys: str) -> Event | ServerError:
        """For a page about models, with some of these keys. Many servers lack it, or guard it."""
        try:
            async with self._answer(request) as chunks:
                page = await read_document(chunks)
        except Malformed as error:
            self._note_wrong_api(str(error))
            return {}
        except ServerError as error:
            bad_key = error.status == 401 and "scope" not in str(error.body)
            if bad_key or server_errors.is_busy(error) or server_errors.is_wrong_address(error):
                raise
            if error.status < 300:
                self._note_wrong_api(str(error.body))
            return error
        if not page.keys() & keys:
            self._note_wrong_api(str(page))
        return page

    @asynccontextmanager
    async def _answer(self, request: PendingResponse) -> AsyncIterator[AsyncIterator[bytes]]:
        try:
            async with request as response:
                yield response.http_response.aiter_bytes()
        except self.sdk.APIStatusError as error:
            body = error.body or error.message
            raise ServerError(error.status_code, body, error.response.headers) from None
        except self.sdk.APIConnectionError as error:
            if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
                raise remedies.unreachable(self.settings) from None
            raise Transient(
                remedies.summarise(f"the connection broke ({error.__cause__})")
            ) from None
