"""Where a body's mass lies."""

import numpy as np

from sinewy.core.types import Array

# Point masses, after Winter's tables: from which joint to which, how far along, share of body mass.
# A long segment is two points, which gives it its rotational inertia.
_LIMB_MASSES = (
    ("hip", "knee", 0.11, 0.05),
    ("hip", "knee", 0.75, 0.05),
    ("knee", "ankle", 0.13, 0.023),
    ("knee", "ankle", 0.73, 0.023),
    ("ankle", "toe", 0.5, 0.0145),
    ("shoulder", "elbow", 0.44, 0.028),
    ("elbow", "wrist", 0.43, 0.016),
    ("elbow", "wrist", 1.25, 0.006),
)
MASSES = (
    ("pelvis", "pelvis", 0.0, 0.142),
    ("pelvis", "neck", 0.4, 0.139),
    ("pelvis", "neck", 0.8, 0.217),
    ("pelvis", "neck", 1.35, 0.081),
    *(
        (f"{start}_{side}", f"{end}_{side}", along, share)
        for side in "lr"
        for start, end, along, share in _LIMB_MASSES
    ),
)


def between(at: dict[str, Array], start: str, end: str, along: float) -> Array:
    return np.asarray(at[start] + along * (at[end] - at[start]))


def centre_of_mass(at: dict[str, Array]) -> Array:
    return np.asarray(sum(share * between(at, start, end, along) for start, end, along, share in MASSES))
