"""Checking outputs before the work, and writing them after it."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from sinewy.core.errors import SinewyError
from sinewy.core.files import atomic
from sinewy.core.types import Paths, Summary

Result = TypeVar("Result")


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]


def plan_outputs(outputs: Paths, extensions: Collection[str], inputs: Iterable[object]) -> list[Path]:
    """The outputs as paths, once each has one of the extensions and none is among the input files."""
    sources = [Path(source) for source in inputs if isinstance(source, str | os.PathLike)]
    planned = as_paths(outputs)
    for path in planned:
        if path.suffix.lower() not in extensions:
            raise SinewyError(
                f"cannot write {path.name}: the extension must be one of {' '.join(extensions)}"
            )
        if path.is_dir():
            raise SinewyError(f"cannot write {path}: it is a folder")
        target = path.resolve()
        folder = next(parent for parent in target.parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise SinewyError(f"cannot write {path}: {folder} is not a folder that you may write to")
        if target.exists() and any(source.exists() and target.samefile(source) for source in sources):
            raise SinewyError(f"{path} is an input, and is never overwritten; choose another output")
    return planned


def bind(
    writers: Mapping[str, Callable[[Path, Result], object]], result: Result
) -> dict[str, Callable[[Path], object]]:
    """Writers of any result, as writers of this one."""
    return dict.fromkeys(writers, lambda path: writers[path.suffix](path, result))


def write_outputs(planned: Iterable[Path], writers: Mapping[str, Callable[[Path], object]]) -> Summary:
    """Write each output, atomically, by the writer for its extension.

    A writer returns text to say what its format could not hold. Those remarks are returned for the summary,
    apart from its notes, which later results inherit.
    """
    remarks = []
    for path in planned:
        with atomic(path) as draft:
            remark = writers[draft.suffix](draft)
        if isinstance(remark, str):
            remarks.append(f"{path.name} {remark}")
    return {"format_limits": remarks} if remarks else {}
