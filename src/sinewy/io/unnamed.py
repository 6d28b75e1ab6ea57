"""Names for joints that a file only numbers."""

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.reading import Reading
from sinewy.core.types import Array
from sinewy.kinematics.geometry import bone_length, stature
from sinewy.kinematics.layouts import LAYOUTS, layout_named
from sinewy.kinematics.mapping import body_sources, gather

_SHARES_OF_HEIGHT = {
    ("shoulder_{}", "elbow_{}"): 0.17,
    ("elbow_{}", "wrist_{}"): 0.15,
    ("hip_{}", "knee_{}"): 0.245,
    ("knee_{}", "ankle_{}"): 0.246,
    ("shoulder_{}", "hip_{}"): 0.29,
}


def joint_names(positions: Array, reading: Reading, name: str) -> list[str]:
    """By --skeleton, or by the one layout in which (frames, joints, 2 or 3) has a person's proportions."""
    count = positions.shape[1]
    if reading.skeleton:
        layout = layout_named(reading.skeleton)
        if len(layout.joints) != count:
            raise SinewyError(f"{name} has {count} joints, but {layout.name} has {len(layout.joints)}")
        return list(layout.joints)
    if reading.map:
        return [str(index) for index in range(count)]
    layouts = [layout for layout in LAYOUTS.values() if len(layout.joints) == count]
    sample = positions[:: max(len(positions) // 200, 1)]
    misfits = np.array([_misfit(gather(sample, body_sources(layout.joints))) for layout in layouts])
    if len(layouts) == 1 or (layouts and np.sort(misfits)[0] < 0.7 * np.sort(misfits)[1]):
        return list(layouts[int(misfits.argmin())].joints)
    choices = ", ".join(layout.name for layout in layouts or LAYOUTS.values())
    raise SinewyError(f"{name} does not name its {count} joints; give --skeleton ({choices}) or --map")


def _misfit(body: Array) -> float:
    lengths = np.array(
        [
            bone_length(body, (start.format(side), end.format(side))) / share
            for (start, end), share in _SHARES_OF_HEIGHT.items()
            for side in "lr"
        ]
    )
    errors = np.abs(np.log((lengths + 1e-9) / (stature(body) + 1e-9)))
    return float(np.mean(np.nan_to_num(errors, nan=0.3)))
