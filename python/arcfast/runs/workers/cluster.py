"""The workers of an existing Dask scheduler."""

import asyncio
import logging
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from arcfast.errors import ArcfastError, InputError
from arcfast.runs.workers.crash import WorkerCrashed
from arcfast.runs.workers.futures import in_thread

T = TypeVar("T")

CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 1  # between counts of the workers
_CLOSE_SECONDS = 0.5

log = logging.getLogger(__name__)


class ClusterLost(ArcfastError):
    """The scheduler is out of reach, so no job can run."""


class Cluster:
    """Dask runs a lost worker's jobs again elsewhere. Workers may come and go during a run."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._client: Any = None
        self._slots = 0
        self._closed = threading.Event()

    @property
    def slots(self) -> int:
        """Connects when first asked, so that a run's files do not wait for Dask."""
        if self._client is None:
            self._client = _connect(self._address)
            self._count_slots()
            if not self._slots:
                log.warning("the scheduler at %s has no workers yet; waiting", self._address)
            threading.Thread(target=self._keep_count, daemon=True).start()
        return self._slots

    def submit(self, job: Callable[..., T], /, *arguments: Any) -> Future[T]:
        # Bound here, or Dask would search the arguments for tasks and keys.
        return in_thread(partial(self._call, partial(job, *arguments)))

    def close(self) -> None:
        self._closed.set()
        if self._client is not None:
            # Closing while it tries to reconnect makes Dask log a long, harmless traceback.
            logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
            with suppress(TimeoutError):
                self._client.close(timeout=_CLOSE_SECONDS)

    def _call(self, job: Callable[[], T]) -> T:
        from distributed import KilledWorker

        remote = None
        try:
            remote = self._client.submit(job, key=f"arcfast-{uuid.uuid4().hex}")
            value: T = remote.result()
        except KilledWorker:
            raise WorkerCrashed("it crashed every worker that Dask gave it to") from None
        except (Exception, asyncio.CancelledError):
            if remote is not None and remote.status == "error":  # the job's own
                raise
            raise ClusterLost(f"lost the Dask scheduler at {self._address}") from None
        return value

    def _count_slots(self) -> None:
        self._slots = sum(self._client.nthreads().values())

    def _keep_count(self) -> None:
        while not self._closed.wait(_RECOUNT_SECONDS):
            with suppress(OSError, RuntimeError):  # a lost scheduler is for the jobs to report
                self._count_slots()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise InputError("--cluster needs Dask: pip install distributed") from None
    try:
        get_address_host_port(address)  # a Client given a bad address hangs at exit
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except ValueError:
        raise InputError(f"--cluster {address} is not an address like tcp://HOST:PORT") from None
    except OSError:
        raise ClusterLost(
            f"no Dask scheduler answers at {address}; start one with `dask scheduler`"
        ) from None
