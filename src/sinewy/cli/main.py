"""The entry point."""

import atexit
import gc
import io
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

from sinewy import cli
from sinewy.cli.options import app
from sinewy.core.errors import SinewyError, one_line
from sinewy.version import __version__

# Each module adds its own commands.
for _module in pkgutil.iter_modules(cli.__path__):
    import_module(f"{cli.__name__}.{_module.name}")

# Or the collector would walk every library's objects, as they load and at exit: a fifth of a short command.
gc.set_threshold(20_000)
atexit.register(gc.freeze)


def _print_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(arguments, prog_name="sinewy")
    except (SinewyError, OSError) as error:
        print(f"sinewy: {one_line(error)}", file=sys.stderr)
        sys.exit(1)
