"""Cutting a turned square out of a picture, straight from its YUV planes."""

from typing import NamedTuple

import numba
import numpy as np

from sinewy.core.picture import Picture
from sinewy.core.types import Array


class Region(NamedTuple):
    """A square in the upright picture: centre and side in pixels, turned clockwise by `angle` radians."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    @classmethod
    def around(cls, hips: Array, above_head: Array) -> "Region":
        """The square that BlazePose expects, from its two alignment points."""
        across, down = above_head - hips
        return cls(hips[0], hips[1], 2.5 * float(np.hypot(across, down)), float(np.arctan2(across, -down)))

    @property
    def centre(self) -> Array:
        return np.array([self.x, self.y])

    @property
    def turn(self) -> Array:
        """(2, 2) rotation from the square's axes to the picture's."""
        cos, sin = np.cos(self.angle), np.sin(self.angle)
        return np.array([[cos, -sin], [sin, cos]])

    def to_picture(self, points: Array) -> Array:
        """(..., 2) pixels from points that run from 0 to 1 across the square."""
        return np.asarray((points - 0.5) * self.side @ self.turn.T + self.centre)


def crop(picture: Picture, region: Region, out: Array) -> None:
    """Fill the (side, side, 3) float32 `out` with RGB from 0 to 1; black outside the picture."""
    step = region.turn * region.side / len(out)
    corner = region.to_picture(np.full(2, 0.5 / len(out)))
    linear, shift = picture.to_stored[:, :2], picture.to_stored[:, 2]
    width, height = np.abs(linear) @ picture.size
    _sample(
        *picture.planes, np.column_stack([linear @ step, linear @ corner + shift - 0.5]), width, height, out
    )


@numba.njit(cache=True, nogil=True, fastmath=True)  # type: ignore[untyped-decorator]
def _sample(luma: Array, u: Array, v: Array, affine: Array, width: float, height: float, out: Array) -> None:
    for row in range(out.shape[0]):
        for column in range(out.shape[1]):
            x = affine[0, 0] * column + affine[0, 1] * row + affine[0, 2]
            y = affine[1, 0] * column + affine[1, 1] * row + affine[1, 2]
            red = green = blue = 0.0
            if 0 <= x < width - 1.001 and 0 <= y < height - 1.001:
                left, top = int(x), int(y)
                upper = luma[top, left] * (1 - x + left) + luma[top, left + 1] * (x - left)
                lower = luma[top + 1, left] * (1 - x + left) + luma[top + 1, left + 1] * (x - left)
                light = (upper + (lower - upper) * (y - top) - 16) / 219
                bluish = (u[top >> 1, left >> 1] - 128.0) / 224
                reddish = (v[top >> 1, left >> 1] - 128.0) / 224
                red, green, blue = (
                    light + 1.402 * reddish,
                    light - 0.344 * bluish - 0.714 * reddish,
                    light + 1.772 * bluish,
                )
            out[row, column, 0] = min(max(red, 0.0), 1.0)
            out[row, column, 1] = min(max(green, 0.0), 1.0)
            out[row, column, 2] = min(max(blue, 0.0), 1.0)
