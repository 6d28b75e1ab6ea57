"""The muscle groups, in the order of every output."""

from sinewy.core.skeleton import other_side


def _both_sides(*groups: str) -> tuple[str, ...]:
    return tuple(f"{group}_{side}" for side in "lr" for group in groups)


MEASURED = _both_sides("quadriceps", "hamstrings", "latissimus", "biceps")
"""The eight of Muscles in Action, which measured EMG has shaped."""

PHYSICS_ONLY = (
    *_both_sides("glutes", "calves", "tibialis", "triceps", "deltoids", "pectorals"),
    "abdominals",
    "back_extensors",
)
MUSCLES = MEASURED + PHYSICS_ONLY
MIRROR_ORDER = [MUSCLES.index(other_side(name)) for name in MUSCLES]
"""The order of muscles that swaps left and right."""


def columns(*groups: str) -> list[int]:
    """The places in MUSCLES of groups such as `biceps`, or of single muscles such as `biceps_l`."""
    return [index for index, name in enumerate(MUSCLES) if name in groups or name[:-2] in groups]


LEG_COLUMNS = columns("quadriceps", "hamstrings", "glutes", "calves", "tibialis")
ARM_COLUMNS = columns("latissimus", "biceps", "triceps", "deltoids", "pectorals")
