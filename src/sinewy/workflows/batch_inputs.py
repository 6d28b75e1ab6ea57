"""The recordings in some folders, and the name of each one's outputs."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sinewy.core.errors import SinewyError
from sinewy.io.formats import EXTENSIONS
from sinewy.io.keypoints import is_openpose_folder
from sinewy.io.logs import distinct

LEDGER, TABLE = ".sinewy", "summary.csv"


def is_collection(path: Path) -> bool:
    """Whether this is a folder of recordings. OpenPose's folder of frames is one recording."""
    return path.is_dir() and not is_openpose_folder(path)


def recordings(path: Path) -> Iterator[Path]:
    """The path itself, or what has a known extension in it and below it. Hidden files are passed over."""
    if not is_collection(path):
        yield path
        return
    for entry in sorted(path.iterdir()):
        ours = entry.name.endswith("-metadata.json") or (entry.name == TABLE and (path / LEDGER).exists())
        if entry.name.startswith((".", "~$")) or ours:
            continue
        if not entry.is_dir():
            yield from [entry] * (entry.suffix.lower() in EXTENSIONS)
        elif not (entry.is_symlink() and path.resolve().is_relative_to(entry.resolve())):
            yield from recordings(entry)


def labels(sources: list[Path], given: list[Path]) -> list[str]:
    """Each source's path from the folder that all the given paths share."""
    if len({path.drive.lower() for path in given}) > 1:
        raise SinewyError("the inputs are on different drives; run each drive's by itself")
    root = os.path.commonpath([path if is_collection(path) else path.parent for path in given])
    return [source.relative_to(root).as_posix() for source in sources]


def stems(names: list[str]) -> list[str]:
    """The names without extensions, except where that would give two the same: `a.trc` beside `a.c3d`."""
    short = [re.sub(r"(\.tar)?\.\w+$", "", name) for name in names]
    counts = Counter(name.casefold() for name in (*short, Path(TABLE).stem))
    counts.update(name.casefold() for name, stem in zip(names, short, strict=True) if name != stem)
    chosen = [stem if counts[stem.casefold()] == 1 else name for name, stem in zip(names, short, strict=True)]
    return list(distinct(chosen))
