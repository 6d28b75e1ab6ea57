"""Muscles from the last few seconds of poses, by the models that read a whole recording."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.signal import Signal
from sinewy.core.types import Array
from sinewy.muscles.estimate import Activation
from sinewy.pose.blazepose import Pose
from sinewy.pose.reconstruct import pack, reconstruct

_SECONDS = 2.5
# The filters and networks look both ways in time, so the window is continued by a guess.
_AHEAD = np.arange(1, 9) / 20
_COASTING = 0.1  # seconds: the pace over this long is kept, and dies away in as long


def continued(poses: Array) -> Array:
    """Packed poses, followed by those of a body that glides to a stop."""
    last = poses[-1]
    earlier = poses[np.searchsorted(poses["time"], last["time"] - 1.05 * _COASTING)]
    pace = (last["landmarks"] - earlier["landmarks"]) / max(last["time"] - earlier["time"], 1e-3)
    guess = np.empty(len(_AHEAD), poses.dtype)
    guess["time"] = last["time"] + _AHEAD
    guess["landmarks"] = last["landmarks"] - _COASTING * np.expm1(-_AHEAD / _COASTING)[:, None, None] * pace
    return np.concatenate([poses, guess])


class Window:
    """Takes one person's poses as they come, in a picture of `size`."""

    def __init__(
        self, size: tuple[int, int], height: float | None, estimate: Callable[[Motion], Activation]
    ) -> None:
        self._size, self._height, self._estimate = size, height, estimate
        self._poses: deque[Array] = deque()

    def add(self, pose: Array) -> tuple[Motion, Signal] | None:
        """The motion and the muscles up to one more packed pose, unless too little of the body is in view."""
        self._poses.append(pose)
        while pose["time"][0] - self._poses[0]["time"][0] > _SECONDS:
            self._poses.popleft()
        poses, known = continued(np.concatenate(self._poses)), slice(len(self._poses))
        with suppress(SinewyError):
            motion = reconstruct(poses["time"], poses, self._size, self._height)
            muscles = self._estimate(motion).values
            return motion.frames(known), Signal(muscles.time[known], muscles.values[known], muscles.names)
        return None

    def warm_up(self) -> None:
        """Load the models on a made-up pose, which would otherwise cost the first second of frames."""
        points = np.random.default_rng(0).uniform(0.2, 0.8, (35, 3))
        self.add(pack([Pose(0, points[:, :2] * self._size, points[:33], np.ones(33), np.empty(0), 1)]))
        self._poses.clear()
