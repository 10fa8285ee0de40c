"""What the Anthropic and OpenAI SDKs have in common: the shape of their errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

import httpx2

from arcfast.models.errors import Transient
from arcfast.models.providers import faults
from arcfast.models.settings import ModelSettings

NO_KEY = "none"  # for a server of the user's own, since the SDKs insist on one


@contextmanager
def translated(sdk: ModuleType, settings: ModelSettings) -> Iterator[None]:
    """Raises the SDK's errors as ModelErrors."""
    try:
        yield
    except sdk.APIStatusError as error:
        said = str(error.body or error.message)
        raise faults.from_status(
            settings, error.status_code, said, error.response.headers
        ) from None
    except sdk.APIConnectionError as error:
        if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
            raise faults.unreachable(settings) from None
        raise Transient(faults.summarise(f"the connection broke ({error.__cause__})")) from None


@contextmanager
def probing(sdk: ModuleType, settings: ModelSettings) -> Iterator[None]:
    """For a look at the list of models, which many servers lack and some keys may not read."""
    with translated(sdk, settings):
        try:
            yield
        except sdk.APIStatusError as error:
            if error.status_code == 401 and "scope" not in error.message:
                raise
        except (ValueError, AttributeError):  # it answered with something else
            pass
