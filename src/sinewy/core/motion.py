"""A moving body."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.signal import Signal
from sinewy.core.skeleton import BODY, Skeleton
from sinewy.core.sketch import draw_poses
from sinewy.core.summary import Summarised
from sinewy.core.timeline import Timeline
from sinewy.core.types import Array, Summary


@dataclass(frozen=True, eq=False)
class Motion(Timeline, Summarised):
    """Joint positions over time. Missing is NaN.

    Attributes:
        time: (frames,) seconds, increasing.
        positions: (frames, joints, 2 or 3). In metres, Y is up and the axes are right-handed.
            In pixels they are the picture's own: x to the right, y down.
        unit: "m" or "px".
        confidence: (frames, joints) from 0 to 1, where the source gives it.
        pixels: (frames, joints, 2), where the joints of a 3D motion lie in the upright picture.
    """

    positions: Array
    skeleton: Skeleton = BODY
    unit: Literal["m", "px"] = "m"
    confidence: Array | None = None
    pixels: Array | None = None
    summary: Summary = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        expected = (len(self), len(self.skeleton.joints))
        if self.positions.shape not in ((*expected, 2), (*expected, 3)):
            raise SinewyError(f"positions have shape {self.positions.shape}, not {expected} by 2 or 3")
        if self.confidence is not None and self.confidence.shape != expected:
            raise SinewyError(f"confidence has shape {self.confidence.shape}, not {expected}")
        if self.pixels is not None and self.pixels.shape != (*expected, 2):
            raise SinewyError(f"pixels have shape {self.pixels.shape}, not {expected} by 2")

    def __getitem__(self, joint: str) -> Array:
        """One joint's (frames, 2 or 3) positions."""
        return self.positions[:, self.skeleton.joints.index(joint)]

    @property
    def dims(self) -> int:
        return int(self.positions.shape[2])

    @property
    def seen(self) -> Array:
        """(frames, joints), true where a position is known."""
        return np.asarray(np.isfinite(self.positions).all(axis=2))

    @property
    def y_up(self) -> Array:
        """The positions with Y up and right-handed axes, whatever the unit."""
        return self.positions * np.array([1, -1, -1])[: self.dims] if self.unit == "px" else self.positions

    def frames(self, which: slice | Array) -> Self:
        """The frames that a slice, a mask or increasing indices pick."""
        return replace(
            self,
            time=self.time[which],
            positions=self.positions[which],
            confidence=None if self.confidence is None else self.confidence[which],
            pixels=None if self.pixels is None else self.pixels[which],
        )

    def as_signal(self) -> Signal:
        """The positions as channels named `<joint>_x`, `<joint>_y` and, in 3D, `<joint>_z`."""
        names = tuple(f"{joint}_{axis}" for joint in self.skeleton.joints for axis in "xyz"[: self.dims])
        return Signal(self.time, self.positions.reshape(len(self), -1), names, (self.unit,) * len(names))

    def to_dataframe(self) -> Any:
        """A pandas table with a `time` column, then `<joint>_x` and so on."""
        return self.as_signal().to_dataframe()

    def _repr_svg_(self) -> str:
        return draw_poses(self.time, self.y_up, self.skeleton)
