"""Results in the form that the page's scripts read."""

import base64
import io
import json
from typing import Any

import numpy as np
from PIL import Image

from sinewy.core.summary import Table, as_text
from sinewy.core.types import Array, Summary

MOST_FRAMES = 40_000
"""A longer curve is thinned to this for the screen. Downloads keep every frame."""


def _plain(item: Any) -> Any:
    if isinstance(item, Table):
        return {"title": item.title, "columns": item.columns, "rows": item.cells(), "note": item.note}
    if isinstance(item, bytes):
        return {"packed": "u1", "as": base64.b64encode(item).decode()}
    if isinstance(item, np.ndarray):
        # Bytes are quicker than text on both sides, and can say NaN.
        kind = "f8" if item.dtype == np.float64 else "f4"
        return _plain(item.astype(f"<{kind}").tobytes()) | {"packed": kind}
    return item.item()


def to_json(value: Summary) -> str:
    return json.dumps(value, default=_plain, allow_nan=False)


def thinned(values: Array) -> Array:
    """(frames, ...) values or times, of at most MOST_FRAMES."""
    return values[:: 1 + len(values) // MOST_FRAMES]


def curve(values: Array) -> Array:
    """Values at the `thinned` times, in the precision that a screen needs."""
    return thinned(values).astype(np.float32)


def facts(**named: Any) -> list[tuple[str, str]]:
    """Headline figures, each with its label. Empty ones are left out."""
    return [(name.replace("_", " "), text) for name, value in named.items() if (text := as_text(value))]


def jpeg(picture: Array) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, "JPEG", quality=90)
    return buffer.getvalue()
