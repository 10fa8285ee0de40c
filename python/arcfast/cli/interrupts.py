"""Makes Ctrl-C and SIGTERM end any command promptly, with exit status 130."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

INTERRUPTED = 130
_SECONDS_TO_TIDY_UP = 1.7


@contextmanager
def interruptible() -> Iterator[None]:
    received = False

    def interrupt(*_: object) -> None:
        nonlocal received
        if not received:
            received = True
            # A library may swallow the exception or be slow to close. A run's files survive this.
            signal.signal(signal.SIGALRM, lambda *_: os._exit(INTERRUPTED))
            signal.setitimer(signal.ITIMER_REAL, _SECONDS_TO_TIDY_UP)
            raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        if received:  # whatever became of the exception: an extension's import makes it another
            with suppress(OSError):
                sys.stdout.flush()
            os._exit(INTERRUPTED)
