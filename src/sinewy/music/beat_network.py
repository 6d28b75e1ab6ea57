"""Video2Rhythm's network, which says where in the beat each frame lies."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from sinewy.core.threads import WORKERS
from sinewy.core.types import Array
from sinewy.kinematics.geometry import length
from sinewy.runtime.models import load_network
from sinewy.runtime.windows import cross_faded, overlapping

WEIGHTS = "beats.onnx"
PHASES = 12
"""The network's classes are this many places in a beat. The first is the beat's own probability."""
WINDOW = 300
_OVERLAP = 60

Network = Callable[[Array], Array]
"""From (windows, frames, 18, 4) features to (windows, frames, PHASES) log probabilities."""


def shipped_network(features: Array) -> Array:
    return np.asarray(load_network(WEIGHTS, 1).run(None, {"features": features})[0])


def features_of(velocity: Array) -> Array:
    """(frames, 18, 4) from (frames, 18, 2) velocities: both components, the speed, and 1 where seen."""
    speed = length(velocity)
    seen = np.isfinite(speed)
    values = np.where(seen[..., None], np.dstack([velocity, speed]), 0)
    scale = values[..., 2].sum() / max(seen.sum(), 1) + 0.03
    return np.dstack([np.arcsinh(values / scale), seen]).astype(np.float32)


def phase_probabilities(velocity: Array, network: Network = shipped_network) -> Array:
    """(frames, PHASES) from (frames, 18, 2 or 3) velocities. A 3D body is watched from two sides."""
    views = [velocity[..., [across, 1]] for across in (0, 2)[: velocity.shape[2] - 1]]
    windows = overlapping(len(velocity), WINDOW, WINDOW - _OVERLAP)
    fade = np.hanning(windows.shape[1] + 2)[1:-1]

    def watch(view: Array, window: Array) -> Array:
        return np.asarray(np.exp(network(features_of(view[window])[None])[0]))

    # One window fits a core's cache, and whole windows share cores better than layers do.
    with ThreadPoolExecutor(WORKERS) as pool:
        answers = [pool.map(partial(watch, view), windows) for view in views]
        return np.asarray(np.mean([cross_faded(windows, each, fade) for each in answers], axis=0))
