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
    """

    time: float
    size: tuple[int, int]
    planes: tuple[Array, Array, Array]
    to_stored: Array

    def mirrored(self) -> Self:
        return replace(
            self, to_stored=self.to_stored @ np.array([[-1, 0, self.size[0]], [0, 1, 0], [0, 0, 1]])
        )
