"""The demo command."""

from pathlib import Path
from typing import Annotated

import typer

import sinewy
from sinewy.cli.display import progress_bar, show_tables
from sinewy.cli.options import Json, app


@app.command()
def demo(
    folder: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")] = Path(
        "sinewy-demo"
    ),
    as_json: Json = False,
) -> None:
    """Run all three systems on a clip of a dancer."""
    with progress_bar():
        written = sinewy.demo(folder)
    show_tables([written], as_json)
