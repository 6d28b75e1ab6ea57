"""Running a workflow for as long as the page waits for it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor

from pydantic import ValidationError

from sinewy.app.wire import to_json
from sinewy.app.workspace import Workspace
from sinewy.core import progress
from sinewy.core.errors import SinewyError
from sinewy.core.types import Summary
from sinewy.workflows.tracking import track_folder


class _Cancelled(Exception):
    pass


class Jobs:
    """A job's answer is a stream of JSON lines: its progress, then its result. Hanging up cancels it."""

    def __init__(self, space: Workspace) -> None:
        self._space, self._pool, self._closing = space, ThreadPoolExecutor(4), False

    def close(self) -> None:
        self._closing = True
        self._pool.shutdown(cancel_futures=True)

    async def stream(self, work: Callable[[], Summary]) -> AsyncIterator[str]:
        state: Summary = {"stage": "Working", "done": None}
        abandoned = False

        def listen(stage: str, done: float) -> None:
            if abandoned or self._closing:
                raise _Cancelled
            state.update(stage=stage, done=done or None)

        running = asyncio.wrap_future(self._pool.submit(self._run, work, listen))
        try:
            while not (await asyncio.wait([running], timeout=0.15))[0]:
                yield to_json(state) + "\n"
            yield running.result() + "\n"
        finally:
            abandoned = True
            running.cancel()

    def _run(self, work: Callable[[], Summary], listen: progress.Listener) -> str:
        track_folder.set(self._space.folder / "tracks")
        try:
            with progress.listening(listen):
                return to_json({"result": work()})
        except _Cancelled:
            return to_json({"error": "the job was cancelled"})
        except Exception as error:
            return to_json({"error": explain(error, self._space)})


def explain(error: Exception, space: Workspace) -> str:
    """One line for the page. A fault of our own also goes to the terminal, in full."""
    if isinstance(error, SinewyError | OSError):
        return space.message(error)
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{first['loc'][-1] if first['loc'] else 'the request'}: {first['msg'].lower()}"
    logging.getLogger(__name__).error("A job failed", exc_info=error)
    return f"this failed unexpectedly ({type(error).__name__}); the terminal has the details"
