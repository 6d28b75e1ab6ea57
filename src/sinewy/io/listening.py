"""The listening test's key, and the answers that its page saves."""

import json
from pathlib import Path
from typing import Any

from sinewy.core.errors import SinewyError
from sinewy.io import limits

LETTERS = ("A", "B", "C")
FORMAT_VERSION = 1


def _read(path: Path, *fields: str) -> list[Any]:
    limits.check_file(path, 10**6)
    try:
        stored = json.loads(path.read_bytes())
        newer, values = stored["format_version"] > FORMAT_VERSION, [stored[field] for field in fields]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise SinewyError(f"{path.name} does not hold a listening test's {fields[-1]}") from error
    if newer:
        raise SinewyError(f"{path.name} was written by a newer sinewy; upgrade to open it")
    return values


def write_key(path: Path, test: str, orders: list[list[str]]) -> None:
    """For each video, the soundtracks behind its LETTERS."""
    path.write_text(json.dumps({"format_version": FORMAT_VERSION, "test": test, "key": orders}), "utf-8")


def read_key(path: Path) -> tuple[str, list[list[str]]]:
    test, orders = _read(path, "test", "key")
    return test, orders


def read_answers(path: Path, test: str, videos: int) -> tuple[str, list[int]]:
    """The listener's random name, and the index in LETTERS chosen for each video."""
    taken, listener, letters = _read(path, "test", "listener", "answers")
    if taken != test:
        raise SinewyError(f"{path.name} answers another test; name that test's folder with -o")
    if not isinstance(letters, list) or len(letters) != videos or any(one not in LETTERS for one in letters):
        raise SinewyError(
            f"{path.name} must have one of {', '.join(LETTERS)} for each of the {videos} videos"
        )
    return str(listener), list(map(LETTERS.index, letters))
