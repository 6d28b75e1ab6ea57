"""A skeleton drawn over a picture."""

import numpy as np
from PIL import Image, ImageDraw

from sinewy.core.skeleton import BODY
from sinewy.core.types import Array
from sinewy.render.style import PAPER, side_colour

_BONES = [(*BODY.index(parent, child), side_colour(child)) for parent, child in BODY.bones if child != "nose"]


def draw_skeleton(picture: Array, points: Array, colour: str | None = None) -> Array:
    """A copy of the (height, width, 3) picture with (BODY joints, 2) pixels drawn, by side or in one colour."""
    image = Image.fromarray(picture)
    draw = ImageDraw.Draw(image)
    width = max(2, round(len(picture) / 180))
    seen = (np.abs(points) < 1e5).all(axis=1)
    for parent, child, side in _BONES:
        if seen[parent] and seen[child]:
            ends = points[[parent, child]].ravel().tolist()
            draw.line(ends, PAPER, width + 2)
            draw.line(ends, colour or side, width)
    for _, child, side in _BONES:
        if seen[child]:
            draw.circle(points[child].tolist(), width + 1, colour or side, PAPER)
    return np.asarray(image)
