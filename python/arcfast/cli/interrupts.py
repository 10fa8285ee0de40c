"""Makes Ctrl-C, SIGTERM and SIGHUP end any command promptly, with exit status 130."""

import os
import select
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

INTERRUPTED = 130
_SECONDS_TO_TIDY_UP = 1.7  # so that a command ends within 2 s of the signal


@contextmanager
def interruptible() -> Iterator[None]:
    received = False

    def interrupt(*_: object) -> None:
        nonlocal received
        if not received:
            received = True
            # A library may swallow the exception or be slow to close. A run's files survive this.
            if hasattr(signal, "SIGALRM"):
                signal.signal(signal.SIGALRM, lambda *_: os._exit(INTERRUPTED))
                signal.setitimer(signal.ITIMER_REAL, _SECONDS_TO_TIDY_UP)
                _mute_closed_outputs()
            raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        signal.signal(signal.SIGHUP, interrupt)
    try:
        yield
    finally:
        if received:  # whatever became of the exception: an extension's import makes it another
            with suppress(OSError):
                sys.stdout.flush()
            os._exit(INTERRUPTED)


def _mute_closed_outputs() -> None:
    """When the terminal has gone, a failed message must not keep the results from being saved."""
    outputs = select.poll()
    for descriptor in (1, 2):
        outputs.register(descriptor, 0)  # so only a hang-up or an error is reported
    for descriptor, _ in outputs.poll(0):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
