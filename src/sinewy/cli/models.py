"""The command that lists and fetches assets."""

from typing import Annotated

import typer

import sinewy
from sinewy.cli.display import progress_bar, show_tables
from sinewy.cli.options import Json, app


@app.command()
def models(
    fetch: Annotated[
        bool, typer.Option("--fetch", help="Download all that is missing, to work offline.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List the models and assets, or fetch them."""
    with progress_bar():
        tables = sinewy.list_models(fetch=fetch)
    show_tables(tables, as_json)
