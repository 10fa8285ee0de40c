"""What the Anthropic and OpenAI SDKs have in common.

They build and send the requests. The answers are read here, since the SDKs drop the pings that
show a server to be alive, and take no answer in another form than the one that was asked for.
"""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from types import ModuleType
from typing import Any

import httpx2

from arcfast.models import faults
from arcfast.models.attempt import Attempt
from arcfast.models.errors import Garbled, ServerError, Transient
from arcfast.models.providers.base import Provider
from arcfast.models.providers.stream import Event, Reader, read_document, read_reply

Request = AbstractAsyncContextManager[Any]  # from an SDK's `with_streaming_response`

NO_KEY = "none"  # for a server of the user's own, since the SDKs insist on one
TIMEOUT = httpx2.Timeout(None, connect=20)  # silence is timed above the SDK

_BUSY = (429, 503, 529)


class SdkProvider(Provider):
    sdk: ModuleType

    async def _read(self, request: Request, attempt: Attempt, reader: Reader) -> None:
        async with self._answer(request) as chunks:
            await read_reply(chunks, attempt, reader)

    async def _look_up(self, request: Request, *keys: str) -> Event | ServerError:
        """For a page about models, with some of these keys. Many servers lack it, or guard it."""
        try:
            async with self._answer(request) as chunks:
                page = await read_document(chunks)
        except Garbled as garbled:
            self._is_foreign(str(garbled))
            return {}
        except ServerError as error:
            bad_key = error.status == 401 and "scope" not in str(error.body)
            if bad_key or error.status in _BUSY or faults.is_wrong_address(error):
                raise
            if error.status < 300:
                self._is_foreign(str(error.body))
            return error
        if not page.keys() & keys:
            self._is_foreign(str(page))
        return page

    @asynccontextmanager
    async def _answer(self, request: Request) -> AsyncIterator[AsyncIterator[bytes]]:
        try:
            async with request as response:
                yield response.http_response.aiter_bytes()
        except self.sdk.APIStatusError as error:
            body = error.body or error.message
            raise ServerError(error.status_code, body, error.response.headers) from None
        except self.sdk.APIConnectionError as error:
            if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
                raise faults.unreachable(self.settings) from None
            raise Transient(faults.summarise(f"the connection broke ({error.__cause__})")) from None
