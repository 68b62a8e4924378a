"""Running slow work off the event loop, one job at a time, so that memory does not grow with the requests."""

import asyncio
import json
import logging
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from mwpgen.errors import InputError
from mwpgen.web.errors import UNEXPECTED, Abandoned, for_page

T = TypeVar("T")
Json = dict[str, Any]
Report = Callable[[Json], None]
"""Sends an event to the client. It raises once nobody wants the job, which ends the job."""


class Lane:
    """A queue of jobs and the one thread that does them. Once `stopping` is set, no job starts or goes on."""

    def __init__(self, name: str, stopping: threading.Event) -> None:
        self._thread, self._stopping = ThreadPoolExecutor(1, name), stopping

    async def run(self, job: Callable[[], T]) -> T:
        def work() -> T:
            if self._stopping.is_set():
                raise Abandoned
            return job()

        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    async def events(self, job: Callable[[Report], Json]) -> AsyncIterator[Json]:
        """What the job reports, between a `started` event and a `done` event with its result. Leaving ends the job."""
        loop = asyncio.get_running_loop()
        queue: asyncio.Queue[Json | None] = asyncio.Queue()
        left = threading.Event()

        def report(event: Json) -> None:
            if left.is_set() or self._stopping.is_set():
                raise Abandoned
            loop.call_soon_threadsafe(queue.put_nowait, event)

        def work() -> Json:
            report({"event": "started"})
            return job(report)

        result = loop.run_in_executor(self._thread, work)
        result.add_done_callback(lambda _: queue.put_nowait(None))
        try:
            while event := await queue.get():
                yield event
            yield {"event": "done", **result.result()}
        finally:
            left.set()
            result.cancel()


async def json_lines(events: AsyncIterator[Json]) -> AsyncIterator[str]:
    """The status line has gone by the time a job fails, so the failure is the last event."""
    try:
        async for event in events:
            yield json.dumps(event) + "\n"
    except (InputError, Abandoned) as error:
        yield json.dumps({"event": "error", "error": for_page(str(error))}) + "\n"
    except Exception:
        logging.getLogger("uvicorn.error").exception("A job failed.")
        yield json.dumps({"event": "error", "error": UNEXPECTED}) + "\n"
