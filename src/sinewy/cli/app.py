"""The command `app`."""

import signal
import sys
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import TYPE_CHECKING, Annotated

import typer

from sinewy.cli.options import app
from sinewy.core.errors import SinewyError

if TYPE_CHECKING:
    from sinewy.app.server import Served

NoBrowser = Annotated[
    bool, typer.Option("--no-browser", help="Print the page's address, and do not open it.")
]


def port_option(flag: str) -> typer.models.OptionInfo:
    return typer.Option(flag, min=0, max=65535, help="The page's port. Default: 8642, or any that is free.")  # type: ignore[no-any-return]


@contextmanager
def page_until_stopped(port: int | None) -> Iterator[tuple["Served", Event]]:
    """The page, and an event that Ctrl-C, a kill or a closed terminal sets in place of ending the process."""
    try:
        from sinewy.app.server import serving
    except ModuleNotFoundError as error:
        raise SinewyError(f"the page needs {error.name}: install sinewy with its `app` extra") from error
    stopped = Event()
    signals = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    before = {number: signal.signal(number, lambda *_: stopped.set()) for number in signals}
    try:
        with serving(port) as served:
            yield served, stopped
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def open_browser(address: str) -> None:
    # Some browsers do not return until they are closed.
    Thread(target=webbrowser.open, args=(address,), daemon=True).start()


@app.command("app")
def app_command(
    port: Annotated[int | None, port_option("--port")] = None, no_browser: NoBrowser = False
) -> None:
    """Open a page, on this computer alone, for muscles, music and sleeves."""
    with page_until_stopped(port) as (served, stopped):
        from sinewy.app.rehearsal import rehearse

        rehearse()
        print(f"sinewy is at {served.address}", flush=True)
        print("Ctrl-C closes it, and deletes its uploads and results.", file=sys.stderr)
        if not no_browser:
            open_browser(served.address)
        while not stopped.wait(0.2):  # Windows does not interrupt an endless wait
            pass
