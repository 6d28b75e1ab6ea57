"""Cutting a turned square out of a picture, straight from its YUV planes."""

from typing import NamedTuple

import numpy as np
from PIL import Image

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


def crop(picture: Picture, region: Region, side: int) -> Array:
    """(side, side, 3) 8-bit RGB; black outside the picture."""
    linear, shift = picture.to_stored[:, :2], picture.to_stored[:, 2]
    corner = linear @ region.to_picture(np.zeros(2)) + shift
    affine = np.column_stack([linear @ region.turn * region.side / side, corner])
    width, height = picture.stored_size

    def sample(plane: Array, coarseness: int, black: int) -> Image.Image:
        size = (-(-width // coarseness), -(-height // coarseness))
        whole = Image.frombuffer("L", size, plane, "raw", "L", plane.shape[1], 1)
        # Colour is coarse already, and its nearest pixel is found eight times as fast.
        method = Image.Resampling.BILINEAR if coarseness == 1 else Image.Resampling.NEAREST
        course = (affine / coarseness).ravel().tolist()
        return whole.transform((side, side), Image.Transform.AFFINE, course, method, fillcolor=black)

    yuv = Image.merge("RGB", list(map(sample, picture.planes, (1, 2, 2), picture.black)))
    return np.asarray(yuv.convert("RGB", tuple(picture.to_rgb.ravel().tolist())))
