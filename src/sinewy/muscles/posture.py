"""Motion made ready for the teacher and the network, and what of it can be seen."""

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.types import Array
from sinewy.kinematics.filters import fill_gaps, resample
from sinewy.kinematics.geometry import UP, by_name, dot, length, stature, unit
from sinewy.muscles.names import ARM_COLUMNS, LEG_COLUMNS, MUSCLES

MODEL_HEIGHT = 1.72
"""Metres: the person whose strengths and levers the muscle models have."""
_SLOWEST_RATE, _LONGEST_HOURS = 0.9, 12
Joints = dict[str, Array]


def known(*points: Array) -> Array:
    """(...,) true where all of some (..., 3) points are."""
    return np.asarray(np.isfinite(sum(point[..., 0] for point in points)))


def otherwise(vectors: Array, fallback: Array) -> Array:
    return np.where(np.isfinite(vectors), vectors, fallback)


def level(vectors: Array) -> Array:
    """The horizontal part."""
    return np.asarray(vectors * (1 - UP))


def at_model_height(positions: Array) -> Array:
    """(frames, BODY joints, 3) scaled to MODEL_HEIGHT, since strength and levers grow together."""
    height = stature(positions[:: max(1, len(positions) // 500)])
    return positions * (MODEL_HEIGHT / height if height > 0 else 1.0)


def even_positions(motion: Motion, rate: float) -> tuple[Array, Array]:
    """Times at `rate` Hz and the positions there, at MODEL_HEIGHT. Only long gaps are still NaN."""
    if motion.dims != 3 or motion.unit != "m":
        raise SinewyError("muscles need 3D motion in metres, and this recording is 2D or in pixels")
    if motion.duration > _LONGEST_HOURS * 3600 or motion.rate < _SLOWEST_RATE:
        raise SinewyError(
            f"muscles need a frame a second or more, over {_LONGEST_HOURS} hours at most; "
            f"this has {motion.rate:.3g} over {motion.duration:.0f} s"
        )
    time, positions = resample(motion.time, motion.positions, rate)
    return time, at_model_height(positions)


def trunk_lines(at: Joints) -> tuple[Array, Array, Array]:
    """Unit hip line and shoulder line, both to the left, and spine. Each stands in for a missing other."""
    hips, shoulders = unit(at["hip_l"] - at["hip_r"]), unit(at["shoulder_l"] - at["shoulder_r"])
    spine = otherwise(unit(at["neck"] - at["pelvis"]), UP)
    return otherwise(hips, shoulders), otherwise(shoulders, hips), spine


def facing(left: Array, spine: Array) -> Array:
    """The level direction that the body faces, or would if it stood up from lying."""
    return unit(np.cross(left, UP) + 0.3 * level(np.cross(left, spine)))


def bend(upper: Array, lower: Array, usual_axis: Array) -> tuple[Array, Array]:
    """A hinge's flexion axis and radians, from its unit bones. A straight one has the usual axis."""
    normal = np.cross(upper, lower)
    axis = unit(normal + 0.25 * usual_axis)
    return axis, np.arctan2(np.abs(dot(normal, axis)), dot(upper, lower))


def knowable(positions: Array) -> Array:
    """(frames, MUSCLES), true where the joints that a muscle moves are seen."""
    at = by_name(positions)
    oriented = np.fmax(*(length(at[f"{joint}_l"] - at[f"{joint}_r"]) for joint in ("hip", "shoulder"))) > 0
    seen = np.repeat(known(at["pelvis"], at["neck"])[:, None], len(MUSCLES), axis=1)
    for limb, joints in (
        (LEG_COLUMNS, ("hip", "knee", "ankle")),
        (ARM_COLUMNS, ("shoulder", "elbow", "wrist")),
    ):
        for side in ("_l", "_r"):
            own = [column for column in limb if MUSCLES[column].endswith(side)]
            seen[:, own] = known(*(at[joint + side] for joint in joints))[:, None]
    return np.asarray(seen & oriented[:, None])


def unknowable_frames(motion: Motion) -> Array:
    """(frames, MUSCLES), true in the long gaps, to the very frame."""
    return ~knowable(fill_gaps(motion.time, motion.positions))


def on_timestamps(time: Array, values: Array, at: Array) -> Array:
    """(frames, channels) values at even times, read off at other times; NaN where a channel is."""
    result = np.full((len(at), values.shape[1]), np.nan)
    present = np.isfinite(values)
    for column in np.flatnonzero(present.any(axis=0)):
        rows = present[:, column]
        result[:, column] = np.interp(at, time[rows], values[rows, column])
        if not rows.all():
            result[np.interp(at, time, rows) < 1e-6, column] = np.nan
    return result
