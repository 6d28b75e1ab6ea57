"""Our own stored files: a zip of arrays plus JSON, with a kind and a format version. Never pickle."""

import json
import math
import tokenize
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.types import Array
from sinewy.io import limits

DAMAGED_ARRAY = (ValueError, EOFError, SyntaxError, TypeError, tokenize.TokenError)


def write_store(
    path: Path, kind: str, version: int, arrays: Mapping[str, Any], header: Mapping[str, Any]
) -> None:
    text = json.dumps({**header, "kind": kind, "format_version": version}, default=lambda item: item.tolist())
    with path.open("wb") as file:
        np.savez(file, allow_pickle=False, sinewy=np.array(text), **arrays)


def read_arrays(path: Path) -> dict[str, Array]:
    """All arrays of any `.npz` file."""
    limits.check_file(path)
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            limits.within(
                limits.UNPACKED_BYTES, sum(m.file_size for m in members), "bytes unpacked", path.name
            )
            return {
                m.filename.removesuffix(".npy"): read_array(archive.open(m), m.file_size) for m in members
            }
    except (*DAMAGED_ARRAY, zipfile.BadZipFile, zlib.error, RuntimeError, OSError) as error:
        raise SinewyError(f"{path.name} is damaged, or is not a file of plain arrays") from error


def read_array(file: IO[bytes], size: int) -> Array:
    """The `.npy` array in a file of `size` bytes. NumPy would allocate whatever shape its header claims."""
    with file:
        short = np.lib.format.read_magic(file) == (1, 0)
        shape, _, dtype = (
            np.lib.format.read_array_header_1_0 if short else np.lib.format.read_array_header_2_0
        )(file)
        if math.prod(shape) * max(dtype.itemsize, 1) > size:
            raise EOFError
        file.seek(0)
        return np.lib.format.read_array(file, allow_pickle=False)


def read_store(path: Path, kind: str, version: int) -> tuple[dict[str, Array], dict[str, Any]]:
    """The arrays and header of a file of this kind, in format `version` or older."""
    arrays = read_arrays(path)
    return arrays, take_header(arrays, path, kind, version)


def take_header(arrays: dict[str, Array], path: Path, kind: str, version: int) -> dict[str, Any]:
    """Remove the header from a stored file's arrays, and check its kind and version."""
    try:
        header: dict[str, Any] = json.loads(str(arrays.pop("sinewy")))
        found, newer = header["kind"], header["format_version"] > version
    except (KeyError, TypeError, ValueError) as error:
        raise SinewyError(f"{path.name} is not a sinewy {kind}") from error
    if found != kind:
        raise SinewyError(f"{path.name} is a {found}, not a {kind}")
    if newer:
        raise SinewyError(f"{path.name} was written by a newer sinewy; upgrade to open it")
    return header
