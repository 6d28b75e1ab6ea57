"""What motions and signals have in common."""

from dataclasses import dataclass

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.types import Array


@dataclass(frozen=True, eq=False)
class Timeline:
    time: Array

    def __post_init__(self) -> None:
        if self.time.ndim != 1 or not len(self.time):
            raise SinewyError("the recording has no frames")
        if not (np.isfinite(self.time).all() and (np.diff(self.time) > 0).all()):
            raise SinewyError("the recording's timestamps must be numbers that increase")

    def __len__(self) -> int:
        return len(self.time)

    @property
    def rate(self) -> float:
        """The usual number of frames a second; NaN for a single frame."""
        return 1 / usual_step(self.time)

    @property
    def duration(self) -> float:
        """Seconds from the first frame to the last."""
        return float(self.time[-1] - self.time[0])


def usual_step(time: Array) -> float:
    """Seconds between frames, unswayed by dropped frames or by rounded timestamps."""
    steps = np.diff(time)
    if not len(steps):
        return float("nan")
    median = np.quantile(steps, 0.5, method="lower")
    return float(steps[np.abs(steps - median) <= 0.5 * median].mean())


def climbs(values: Array) -> bool:
    """Whether (rows,) values go up as a timer or a counter does, but for overflowing now and then."""
    steps = np.diff(values)
    return bool(np.sum(steps > 0) > 10 * np.sum(steps < 0))
