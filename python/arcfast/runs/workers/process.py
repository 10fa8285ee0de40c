"""A local worker process: runs pickled jobs, one at a time, for as long as its parent lives."""

import fcntl
import gc
import os
import pickle
import signal
import sys
import traceback
from importlib import import_module
from multiprocessing.connection import Connection


def serve(connection: Connection, lifeline: int) -> None:
    _die_with_parent(lifeline)
    gc.disable()  # imports make many objects and no garbage
    import_module("arcfast.runs.workers.jobs")  # while the parent is still reading its tasks
    gc.freeze()
    gc.enable()
    while True:
        try:
            connection.send_bytes(_answer(connection.recv_bytes()))
        except (EOFError, ConnectionError):
            return


def _die_with_parent(lifeline: int) -> None:
    """Has the kernel kill this process when the pipe's only writer goes, even in native code."""
    if sys.platform == "linux":
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
        try:
            os.read(lifeline, 1)
        except BlockingIOError:
            return
        sys.exit()  # the parent had gone already


def _answer(request: bytes) -> bytes:
    try:
        return pickle.dumps((pickle.loads(request)(), None))
    except Exception as error:
        error.add_note(traceback.format_exc())
        return pickle.dumps((None, error))


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), int(sys.argv[2]))
