"""How much of a body a motion holds."""

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.timeline import usual_step
from sinewy.core.types import Summary
from sinewy.kinematics.filters import LONGEST_FILLED_GAP


def tracking_quality(motion: Motion) -> Summary:
    """The share of frames with a body in them, and the gaps too long to fill, as [start, end] seconds."""
    tracked = motion.seen.any(axis=1)
    step = np.nan_to_num(usual_step(motion.time))
    edges = np.r_[motion.time[0] - step, motion.time[tracked], motion.time[-1] + step]
    long = np.flatnonzero(np.diff(edges) > step + LONGEST_FILLED_GAP + 1e-6)
    gaps = np.column_stack([edges[long] + step, edges[long + 1] - step])
    return {"tracked_share": round(float(tracked.mean()), 3), "gaps_s": gaps.round(2).tolist()}


def missing_joints(motion: Motion, *joints: str) -> list[str]:
    """Those of the BODY joints that are never seen."""
    return [joint for joint in joints if not np.isfinite(motion[joint]).any()]


def require_joints(motion: Motion, job: str, *joints: str) -> None:
    if missing := missing_joints(motion, *joints):
        raise SinewyError(f"{job} needs joints that the recording lacks: {', '.join(missing)}")
