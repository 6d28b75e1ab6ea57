"""A skeleton drawn over a picture."""

import numpy as np
from PIL import Image, ImageDraw

from sinewy.core.skeleton import BODY
from sinewy.core.types import Array
from sinewy.render.style import PAPER, side_colour

_BONES = [(BODY.index(*bone), side_colour(bone[1])) for bone in BODY.bones if "nose" not in bone]


def draw_skeleton(picture: Array, points: Array, colour: str | None = None) -> Array:
    """A copy of an RGB picture with (BODY joints, 2) pixels drawn on it, by side or in one colour."""
    image = Image.fromarray(picture)
    draw = ImageDraw.Draw(image)
    width = max(2, round(len(picture) / 180))
    seen = np.abs(points).max(axis=1) < 1e5
    for (parent, child), side in _BONES:
        if seen[parent] and seen[child]:
            ends = points[[parent, child]].ravel().tolist()
            draw.line(ends, PAPER, width + 2)
            draw.line(ends, colour or side, width)
    for (_, child), side in _BONES:
        if seen[child]:
            draw.circle(points[child].tolist(), width + 1, colour or side, PAPER)
    return np.asarray(image)
