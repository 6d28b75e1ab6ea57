"""Our own stored files: a zip of arrays plus JSON, with a kind and a format version. Never pickle."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.types import Array


def write_store(
    path: Path, kind: str, version: int, arrays: Mapping[str, Any], header: Mapping[str, Any]
) -> None:
    text = json.dumps({**header, "kind": kind, "format_version": version})
    with path.open("wb") as file:
        np.savez(file, allow_pickle=False, sinewy=np.array(text), **arrays)


def read_arrays(path: Path) -> dict[str, Array]:
    """All arrays of any `.npz` file."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            return {name: np.asarray(archive[name]) for name in archive.files}
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise SinewyError(f"{path.name} is damaged, or is not a file of plain arrays") from error


def read_store(path: Path, kind: str, version: int) -> tuple[dict[str, Array], dict[str, Any]]:
    """The arrays and header of a file of this kind, in format `version` or older."""
    arrays = read_arrays(path)
    try:
        header = json.loads(str(arrays.pop("sinewy")))
        found, newer = header["kind"], header["format_version"] > version
    except (KeyError, TypeError, ValueError) as error:
        raise SinewyError(f"{path.name} is not a sinewy {kind}") from error
    if found != kind:
        raise SinewyError(f"{path.name} is a {found}, not a {kind}")
    if newer:
        raise SinewyError(f"{path.name} was written by a newer sinewy; upgrade to open it")
    return arrays, header
