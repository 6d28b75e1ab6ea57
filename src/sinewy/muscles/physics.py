"""The teacher: activation from segment masses, contact, inverse dynamics and static optimisation.

It needs clean motion. The network learns from it to give the same answer on one camera's motion.
"""

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.signal import Signal
from sinewy.core.types import Array
from sinewy.kinematics.filters import runs, smooth
from sinewy.kinematics.geometry import UP, by_name, unit
from sinewy.muscles.burden import Burden
from sinewy.muscles.contact import Support, rate_of
from sinewy.muscles.dynamics import joint_loading
from sinewy.muscles.names import MUSCLES
from sinewy.muscles.posture import (
    Joints,
    even_positions,
    facing,
    knowable,
    on_timestamps,
    otherwise,
    trunk_lines,
    unknowable_frames,
)
from sinewy.muscles.sharing import arm_demands, leg_demands, trunk_demands

RATE = 40.0
_CUTOFF = 5.0  # Hz
_ACTIVATION_TIME = 0.04  # s that force takes to follow excitation
_CONDUCTION_FRAMES = 1  # by which EMG leads even that
_TONE = 0.01


def _completed(positions: Array) -> tuple[Joints, Array]:
    """The joints, with unseen limbs hanging straight, and the way that they face."""
    at = by_name(positions)
    hips, shoulders, spine = trunk_lines(at)
    forward = facing(hips, spine)
    at["pelvis"] = otherwise(at["pelvis"], otherwise((at["hip_l"] + at["hip_r"]) / 2, at["neck"] - 0.5 * UP))
    at["neck"] = otherwise(at["neck"], at["pelvis"] + 0.5 * UP)
    for side, sign in (("l", 1), ("r", -1)):

        def hang(joint: str, parent: str, offset: Array, side: str = side) -> None:
            origin = at[parent if parent in at else f"{parent}_{side}"]
            at[f"{joint}_{side}"] = otherwise(at[f"{joint}_{side}"], origin + offset)

        hang("hip", "pelvis", 0.09 * sign * hips)
        hang("knee", "hip", -0.42 * UP)
        hang("ankle", "knee", -0.42 * UP)
        hang("toe", "ankle", 0.14 * forward - 0.05 * UP)
        hang("shoulder", "neck", 0.18 * sign * shoulders)
        hang("elbow", "shoulder", -0.29 * UP)
        hang("wrist", "elbow", -0.25 * UP)
    return at, unit(forward)


def teach(positions: Array, burden: Burden, support: Support | None = None) -> Array:
    """(frames, MUSCLES) activation for the usual person's (frames, BODY joints, 3) positions at RATE.

    Without `support`, seat and bar are judged from the motion.
    """
    at, forward = _completed(positions)
    stacked = smooth(np.arange(len(positions)) / RATE, np.stack(list(at.values()), axis=1), _CUTOFF)
    at = by_name(stacked)
    loading = joint_loading(at, forward, burden, RATE, support)
    demands = trunk_demands(at, loading)
    for side in "lr":
        limbs = leg_demands(at, loading, side, RATE) | arm_demands(at, loading, side, RATE)
        demands |= {f"{group}_{side}": demand for group, demand in limbs.items()}
    # The abdominals hold the pelvis against the pull of the hip flexors, most of all when lying.
    reclined = 1 - np.abs(trunk_lines(at)[2][:, 1])
    demands["abdominals"] += (0.08 + 0.5 * reclined) * (demands["hip flexors_l"] + demands["hip flexors_r"])
    demand = np.column_stack([demands[name] for name in MUSCLES]) / burden.strength
    demand = smooth(np.arange(len(demand)) / RATE, demand, _CUTOFF)
    excitation = np.maximum(demand + _ACTIVATION_TIME * rate_of(demand, RATE), 0)
    leading = np.minimum(np.arange(len(demand)) + _CONDUCTION_FRAMES, len(demand) - 1)
    return np.asarray(1 - np.exp(-_TONE - excitation[leading]))


def simulate(
    motion: Motion, *, mass: float | None = None, load: float = 0.0, load_at: str = "hands"
) -> Signal:
    """The teacher's activation of MUSCLES, 0 to 1, on a BODY motion's own timestamps."""
    burden = Burden.of(mass, load, load_at)
    time, positions = even_positions(motion, RATE)
    seen = knowable(positions)
    values = np.full(seen.shape, np.nan)
    for start, stop in runs(np.asarray(seen.any(axis=1))):
        values[start:stop] = teach(positions[start:stop], burden)
    values[~seen] = np.nan
    values = on_timestamps(time, values, motion.time)
    values[unknowable_frames(motion)] = np.nan
    return Signal(motion.time, values, MUSCLES)
