"""Holding Ctrl+C back until the step under way has ended, so that it can be saved."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def held_interrupts() -> Iterator[threading.Event]:
    """Yield an event that the first signal to stop sets, in place of raising. A second one stops at once."""
    asked, first = threading.Event(), math.inf

    def hold(*_: object) -> None:
        nonlocal first
        first = min(first, time.monotonic())
        # Launchers pass a signal on, so the same one can arrive twice.
        if time.monotonic() - first > 1:
            raise KeyboardInterrupt
        asked.set()

    # Only the main thread gets signals, and a program's own handlers are left alone.
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    held = [number for number in numbers if signal.getsignal(number) is signal.default_int_handler]
    for number in held:
        signal.signal(number, hold)
    try:
        yield asked
    finally:
        for number in held:
            signal.signal(number, signal.default_int_handler)
