"""The root command, and the arguments that commands share."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

app = typer.Typer(
    help="Muscles, music and sensor angles from a person's movement.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Inputs = Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Videos, motion files or a folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")]


def outputs_option(extensions: str) -> Any:
    """For `outputs: Annotated[list[Path] | None, outputs_option(".csv .png")] = None`."""
    return typer.Option("--output", "-o", help=f"A file to write: {extensions}. May be repeated.")


def group(name: str, help: str) -> typer.Typer:
    commands = typer.Typer(help=help, no_args_is_help=True, rich_markup_mode=None)
    app.add_typer(commands, name=name)
    return commands


def spread(command: Callable[..., None]) -> Callable[..., None]:
    """Offer the fields of a command's dataclass parameters as options of their own."""
    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters, bundles = [], {}
    for name, parameter in inspect.signature(command).parameters.items():
        if not dataclasses.is_dataclass(parameter.annotation):
            parameters.append(parameter.replace(kind=keyword))
            continue
        bundles[name] = parameter.annotation
        for field in dataclasses.fields(parameter.annotation):
            flag = typer.Option(f"--{field.name.replace('_', '-')}", help=field.metadata["help"])
            annotation = Annotated[field.type, flag]  # type: ignore[name-defined]
            parameters.append(
                inspect.Parameter(field.name, keyword, default=field.default, annotation=annotation)
            )

    @functools.wraps(command)
    def gather(**given: Any) -> None:
        for name, bundle in bundles.items():
            given[name] = bundle(
                **{field.name: given.pop(field.name) for field in dataclasses.fields(bundle)}
            )  # type: ignore[operator]
        command(**given)

    gather.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gather.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gather
