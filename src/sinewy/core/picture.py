"""A video frame as the tracker takes it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sinewy.core.types import Array


@dataclass(frozen=True, eq=False)
class Picture:
    """A frame as it was decoded, so that only the pixels that are looked at get turned and coloured.

    Attributes:
        time: seconds.
        size: (width, height) of the upright picture.
        planes: 8-bit Y, and U and V at half the size. Rows may be padded.
        to_stored: (2, 3), the affine map from upright (x, y) to the Y plane's (column, row).
        full_range: whether the planes run from 0 to 255, and not from 16 to 235 or 240.
        luma_shares: red's and blue's shares of Y.
    """

    time: float
    size: tuple[int, int]
    planes: tuple[Array, Array, Array]
    to_stored: Array
    full_range: bool
    luma_shares: tuple[float, float]

    @property
    def stored_size(self) -> tuple[int, int]:
        """(width, height) of the Y plane, without its padding."""
        width, height = np.abs(self.to_stored[:, :2]) @ self.size
        return round(width), round(height)

    @property
    def black(self) -> tuple[int, int, int]:
        return 0 if self.full_range else 16, 128, 128

    @property
    def to_rgb(self) -> Array:
        """(3, 4), the affine map from (Y, U, V) to 8-bit RGB."""
        red, blue = self.luma_shares
        from_v, from_u, green = 2 - 2 * red, 2 - 2 * blue, 1 - red - blue
        linear = np.array(
            [[1, 0, from_v], [1, -from_u * blue / green, -from_v * red / green], [1, from_u, 0]]
        )
        linear *= 1 if self.full_range else 255 / np.array([219, 224, 224])
        return np.column_stack([linear, -linear @ self.black])

    def mirrored(self) -> Self:
        return replace(
            self, to_stored=self.to_stored @ np.array([[-1, 0, self.size[0]], [0, 1, 0], [0, 0, 1]])
        )
