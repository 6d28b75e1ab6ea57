"""Muscle activation from motion."""

from dataclasses import dataclass

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.profile import Profile
from sinewy.core.signal import Signal
from sinewy.core.summary import extend, provenance
from sinewy.core.types import Array, Summary
from sinewy.kinematics.filters import runs
from sinewy.muscles.burden import Burden
from sinewy.muscles.encoder import WEIGHTS, Network, encode, shipped_network
from sinewy.muscles.features import RATE
from sinewy.muscles.names import ARM_COLUMNS, LEG_COLUMNS, MUSCLES, PHYSICS_ONLY, columns
from sinewy.muscles.posture import even_positions, knowable, on_timestamps, unknowable_frames

COVERAGE = 0.9
"""The share of measured EMG that the band from `low` to `high` is meant to hold."""
UNFAMILIAR = 0.5
_SLOW_RATE = 4.5


@dataclass(frozen=True, eq=False)
class Activation:
    """Relative activation of MUSCLES from 0 to 1, NaN where a muscle's joints are unseen.

    Attributes:
        low, high: the uncertainty band.
        unfamiliarity: (frames,) from 0, like the movement that the model learnt from, to 1.
    """

    values: Signal
    low: Signal
    high: Signal
    unfamiliarity: Array
    summary: Summary


def _notes(values: Array, unfamiliar_share: float, rate: float) -> list[str]:
    tracked = np.isfinite(values).any(axis=1)
    seen = np.isfinite(values[tracked]).mean(axis=0)
    notes = []
    for limb, joints, own in (
        ("leg", "hip, knee or ankle", LEG_COLUMNS),
        ("arm", "shoulder, elbow or wrist", ARM_COLUMNS),
    ):
        for side in ("left", "right"):
            share = seen[next(column for column in own if MUSCLES[column].endswith(f"_{side[0]}"))]
            if share < 0.95:
                when = "is never seen" if share == 0 else f"is unseen in {1 - share:.0%} of the frames"
                notes.append(f"The {side} {joints} {when}, so that {limb}'s muscles are empty there.")
    if not seen[columns("abdominals")].any():
        notes.append(
            "Hips and shoulders are not seen together, so the trunk is taken as upright "
            "and its muscles are empty."
        )
    if unfamiliar_share > 0.1:
        notes.append(
            f"{unfamiliar_share:.0%} of the movement is unlike what the model learnt from; "
            "the band is wider there."
        )
    if rate < _SLOW_RATE:
        notes.append(f"At {rate:.2g} frames a second, brief efforts are missed.")
    return notes


def estimate(
    motion: Motion,
    *,
    mass: float | None = None,
    load: float = 0.0,
    load_at: str = "hands",
    profile: Profile | None = None,
    network: Network = shipped_network,
) -> Activation:
    """The activation on the timestamps of a 3D BODY motion, at any rate and of any length.

    `mass` is the person's (70 kg unless given), and `load` the kilograms in all that they carry
    at `load_at`: "hands", "hand_l", "hand_r" or "back".
    """
    burden = Burden.of(mass, load, load_at)
    time, positions = even_positions(motion, RATE)
    seen = knowable(positions)
    if not seen.any():
        raise SinewyError("muscles need both hips or both shoulders, and a whole leg, arm or trunk, in view")
    tracked = np.asarray(seen.any(axis=1))
    output = np.full((len(time), 2 * len(MUSCLES) + 1), np.nan)
    for start, stop in runs(tracked):
        output[start:stop] = encode(network, positions[start:stop], burden.factors)
    output[~np.column_stack([seen, seen, tracked])] = np.nan
    unfamiliar_share = float(np.mean(output[tracked, -1] > UNFAMILIAR))
    quality = {
        "unfamiliarity": round(float(output[tracked, -1].mean()), 3),
        "unfamiliar_share": round(unfamiliar_share, 3),
    }

    values, margin, unfamiliarity = np.split(
        on_timestamps(time, output, motion.time), [len(MUSCLES), -1], axis=1
    )
    values[unknowable_frames(motion)] = np.nan
    curves = [values, np.maximum(values - margin, 0), np.minimum(values + margin, 1)]
    if profile:
        curves = [profile.personal(curve, MUSCLES) for curve in curves]
    summary = extend(
        motion.summary,
        physics_only=list(PHYSICS_ONLY),
        band_coverage=COVERAGE,
        quality=quality,
        provenance=provenance(
            model=WEIGHTS,
            mass_kg=burden.mass,
            load_kg=load,
            load_at=load_at if load else None,
            calibrated=list(profile.names) if profile else None,
        ),
        notes=_notes(output[:, : len(MUSCLES)], unfamiliar_share, motion.rate),
    )
    middle, low, high = (Signal(motion.time, curve, MUSCLES, summary=summary) for curve in curves)
    return Activation(middle, low, high, unfamiliarity[:, 0], summary)
