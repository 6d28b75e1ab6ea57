"""Left against right, allowing for the asymmetry that one camera invents."""

import json
from functools import cache

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.kinematics.geometry import by_name, finite_mean, finite_median, unit
from sinewy.muscles.effort import GROUPS, WORKING, Muscles, label, peaks, rounded
from sinewy.muscles.names import MUSCLES, columns
from sinewy.muscles.posture import level, trunk_lines
from sinewy.runtime.models import weights_path

FLOORS = "asymmetry.json"
PAIRED = tuple(group for group in GROUPS if group not in MUSCLES)
_LEFT, _RIGHT = np.array([columns(group) for group in PAIRED]).T
_FACING = 30  # degrees


def view_of(motion: Motion) -> str:
    """`front` if the person mostly faces the camera or away from it, along Z; otherwise `side`."""
    hips, _, _ = trunk_lines(by_name(motion.positions))
    return "front" if finite_median(np.abs(unit(level(hips))[:, 2])) < np.sin(np.radians(_FACING)) else "side"


def bearing(motion: Motion) -> float:
    """Degrees by which the person is mostly turned from facing along Z."""
    hips, _, _ = trunk_lines(by_name(motion.positions))
    across, _, along = finite_mean(hips)
    return float(np.degrees(np.arctan2(along, across)))


@cache
def floors(view: str) -> dict[str, float]:
    """For each paired group, the relative difference that one camera seldom exceeds on even movement."""
    return dict(json.loads(weights_path(FLOORS).read_bytes())["floors"][view])


def relative_difference(first: Array, second: Array) -> Array:
    """How much more the first is, as a share of the mean of both."""
    return np.asarray(2 * (first - second) / np.maximum(first + second, 1e-9))


def side_means(values: Array) -> tuple[Array, Array, Array]:
    """For each of PAIRED: mean left and right activation while both are seen, and whether either works."""
    both = np.where(np.isfinite(values[:, _LEFT] + values[:, _RIGHT]), 1, np.nan)
    left, right = values[:, _LEFT] * both, values[:, _RIGHT] * both
    return finite_mean(left), finite_mean(right), peaks(np.fmax(left, right)) >= WORKING


def symmetry_table(muscles: Muscles) -> Table:
    view = view_of(muscles.motion)
    rows = []
    for group, left, right, working in zip(PAIRED, *side_means(muscles.values), strict=True):
        difference, floor = relative_difference(left, right), floors(view)[group]
        if np.isnan(difference):
            finding = "not both in view"
        elif not working:
            finding = "low on both sides"
        elif abs(difference) <= floor:
            finding = "no clear difference"
        else:
            finding = f"{'left' if difference > 0 else 'right'} works more"
        rows.append(
            {
                "muscle": label(group),
                "left": rounded(left),
                "right": rounded(right),
                "difference (%)": round(100 * float(difference)) if working else None,
                "floor (%)": round(100 * floor),
                "finding": finding,
            }
        )
    seen = "from the front or back" if view == "front" else "from the side or at an angle"
    return Table(
        "Left against right",
        rows,
        "Mean activation, and left minus right as a share of their mean. One camera invents some asymmetry, "
        f"so a difference is called only above the floor measured for a person seen {seen}.",
    )
