"""Reproducing weights and figures."""

from importlib import import_module
from typing import Any

from sinewy.core.errors import SinewyError
from sinewy.core.summary import Table
from sinewy.train.settings import Settings


def research(module: str, action: str, settings: Settings, **options: Any) -> list[Table]:
    """Run the `train` or `evaluate` function of a module of `sinewy.train`."""
    try:
        tables: list[Table] = getattr(import_module(f"sinewy.train.{module}"), action)(settings, **options)
    except ModuleNotFoundError as error:
        raise SinewyError(f"this needs {error.name}: install sinewy with its `train` extra") from error
    return tables
