"""Where each muscle lies on the figure."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from sinewy.core.types import Array
from sinewy.muscles.names import MUSCLES

EDGE_TEXELS = 12
"""How far into a muscle the map still tells the distance from its edge."""


class Belly(NamedTuple):
    """A prism through the resting mesh, in centimetres.

    `outline` is "x,y" pairs seen from the front: x from the midline, y from the floor.
    `depth` is the range of z, which points forwards.
    """

    group: str
    depth: tuple[float, float]
    outline: str


_BELLIES = (
    Belly("pectorals", (4, 30), "0.5,133 6,133.5 11,133.5 16.5,128.5 14.5,122 12,117 5,116 0.5,117 0.5,124"),
    Belly("abdominals", (5, 30), "0.4,115.8 3,115.6 7,115.4 7,109.5 3,109.9 0.4,110"),
    Belly("abdominals", (5, 30), "0.4,109.6 3,109.5 7,109 6.8,103.2 3,103.4 0.4,103.4"),
    Belly("abdominals", (5, 30), "0.4,103 3,103 6.8,102.8 6.6,97 3,96.9 0.4,96.8"),
    Belly("abdominals", (5, 30), "0.4,96.4 3,96.5 6.6,96.6 5.6,90 3,84.5 0.4,84.5 0.4,90"),
    Belly("abdominals", (4.5, 30), "7.4,115.5 13,116.5 14,108 17,100 13,96 6.8,90 7.2,102"),
    Belly("back_extensors", (-30, 1), "0.5,91 5.5,96 6.2,103 4.6,113 4,126 2.4,134 0.5,134 0.5,112"),
    Belly(
        "latissimus", (-30, 3.5), "4.2,123 10,123.5 15,128 16,124 14.5,114 12,105 6.3,98.5 6.3,105 4.8,114"
    ),
    Belly("biceps", (1.8, 30), "17,128 22,127.5 27,126 31.5,119.5 31,116 27,115.5 20,121"),
    Belly("triceps", (-30, 0.9), "16.3,128.5 20,128.5 25,126 29.5,129 34,120 31.5,117.5 27,116 19,121"),
    Belly("deltoids", (-30, 30), "11,134 13,141 20,142 27,135 27,126 23.5,125.8 17.5,129.2"),
    Belly("glutes", (-30, 0.5), "0.5,91 6,96 13,98 18.5,94 20,84 15.5,77.5 8,77 0.5,79.5"),
    Belly("hamstrings", (-30, 1.5), "11.6,77 17,77.5 21,69 20.5,55 19.4,46 16.2,47 13.2,58"),
    Belly("hamstrings", (-30, 1.5), "4,77.5 11.4,76.8 12.9,58 14,47.5 10.5,45 7,58 4.5,68"),
    Belly("quadriceps", (2, 30), "15,85 20.5,83 23,68 22,53 17.5,47.5 16,52 16.4,68"),
    Belly("quadriceps", (3.5, 30), "9.8,76 11,63 14.4,52 14,47 10,46 6.5,55 6.5,65"),
    Belly("quadriceps", (5, 30), "12,88 15.4,81 16.6,68 16.3,56 15,48.5 12.8,55 9.8,68 9.4,80"),
    Belly("calves", (-30, 0), "17.2,44 18.7,36 19.6,23 17.5,18 12.5,25 11,36 12.5,42.5"),
    Belly("calves", (-30, -0.3), "17.5,44 22,43 26.5,34 26,24 21.8,19 19.7,24 19,36"),
    Belly("tibialis", (0.6, 30), "18,41 21.8,41 24.2,33 23.8,22 22.4,10 20.4,10 19.2,24 17.8,33"),
)
_PER_CM = 12


def _rounded(outline: str) -> Array:
    """The outline's points with their corners cut, by Chaikin's rule."""
    points = np.array([pair.split(",") for pair in outline.split()], float)
    for _ in range(3):
        step = (np.roll(points, -1, axis=0) - points) / 4
        points = np.stack([points + step, points + 3 * step], axis=1).reshape(-1, 2)
    return points


def muscle_map(surface: Array) -> Array:
    """A texture that says which muscle is where.

    Args:
        surface: (rows, columns, 3), the resting mesh's point at each texel in metres; NaN off the mesh.

    Returns:
        (rows, columns, 2) bytes: the muscle's place in MUSCLES, and the distance from its edge,
        where 255 is EDGE_TEXELS and 0 is bare skin.
    """
    from scipy import ndimage

    # Texels off the mesh copy their neighbours, so that the texture's seams are no edges.
    nearest = ndimage.distance_transform_edt(
        np.isnan(surface[..., 0]), return_distances=False, return_indices=True
    )
    x, y, z = np.moveaxis(100 * surface[tuple(nearest)], -1, 0)
    spot = (y * _PER_CM).astype(int), (np.abs(x) * _PER_CM).astype(int)
    belly, muscle = np.zeros((2, *x.shape), np.uint8)
    for number, (group, (back, front), outline) in enumerate(_BELLIES, start=1):
        stencil = Image.new("1", (60 * _PER_CM, 180 * _PER_CM))
        ImageDraw.Draw(stencil).polygon((_rounded(outline) * _PER_CM).ravel().tolist(), fill=1)
        inside = np.asarray(stencil)[spot] & (z > back) & (z < front)
        left, right = (MUSCLES.index(group if group in MUSCLES else f"{group}_{side}") for side in "lr")
        belly[inside], muscle[inside] = number, np.where(x[inside] > 0, left, right)
    within = (belly > 0) & (ndimage.maximum_filter(belly, 2) == ndimage.minimum_filter(belly, 2))
    depth = ndimage.gaussian_filter(ndimage.distance_transform_edt(within), 1.0) * (belly > 0)
    return np.stack([muscle, np.minimum(255 * depth / EDGE_TEXELS, 255).astype(np.uint8)], axis=-1)
