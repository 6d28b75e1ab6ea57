"""Serving the page on this computer alone, and cleaning up afterwards."""

import mimetypes
import socket
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from threading import Thread
from typing import NamedTuple

import uvicorn

from sinewy.app.guard import Guard
from sinewy.app.jobs import Jobs
from sinewy.app.live import Live
from sinewy.app.routes import page
from sinewy.app.workspace import Workspace
from sinewy.core.errors import SinewyError

USUAL_PORT = 8642


class Served(NamedTuple):
    """A running page. `origin` is its address without the camera's key."""

    origin: str
    space: Workspace
    live: Live

    @property
    def address(self) -> str:
        return f"{self.origin}/?key={self.live.key}"


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise SinewyError(f"port {port} is in use or not allowed; choose another, or 0 for any") from error


@contextmanager
def serving(port: int | None = None) -> Iterator[Served]:
    """The page, on `port` or else on a free one. Uploads and results are deleted when the block ends."""
    # Windows may call scripts plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(port))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = listener.getsockname()[1]
        space = stack.enter_context(closing(Workspace()))
        jobs, live = Jobs(space), Live(space)
        config = uvicorn.Config(
            Guard(page(space, jobs, live), port),
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        server = uvicorn.Server(config)
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield Served(f"http://127.0.0.1:{port}", space, live)
        finally:
            server.should_exit = True
            live.close()
            jobs.close()
            thread.join()
