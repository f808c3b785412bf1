"""Errors that the user can act on, which the command line shows as one sentence; and Ctrl-C."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something the user gave is wrong; the message names the cause."""


class UnavailableError(RuntimeError):
    """The input is fine, but something it needs (the network, a server, an extra) is not there."""


_interrupted = threading.Event()


@contextmanager
def watching_for_ctrl_c() -> Iterator[None]:
    """Remember a Ctrl-C: compiled code can swallow one, and an import can turn it into another error."""

    def interrupt(*_: object) -> None:
        _interrupted.set()
        raise KeyboardInterrupt

    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except Exception:
        stop_if_interrupted()
        raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        _interrupted.clear()


def stop_if_interrupted() -> None:
    """Raise the Ctrl-C that `watching_for_ctrl_c` saw, if it saw one."""
    if _interrupted.is_set():
        raise KeyboardInterrupt
