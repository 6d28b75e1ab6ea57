"""Named joints, and the one skeleton that all systems use."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Skeleton:
    """Joint or marker names, and (parent, child) bones listed from the root outwards."""

    name: str
    joints: tuple[str, ...]
    bones: tuple[tuple[str, str], ...] = ()

    def index(self, *joints: str) -> list[int]:
        return [self.joints.index(joint) for joint in joints]

    @property
    def mirror_order(self) -> list[int]:
        """The order of joints that swaps left and right."""
        return self.index(*map(other_side, self.joints))


def other_side(name: str) -> str:
    """`knee_l` for `knee_r`; a name without a side is its own."""
    return name[:-2] + {"_l": "_r", "_r": "_l"}.get(name[-2:], name[-2:])


def without_side(name: str) -> str:
    """`knee` for `knee_l`."""
    return name.removesuffix("_l").removesuffix("_r")


def spoken(name: str) -> str:
    """`left knee flexion` for `knee_flexion_l`."""
    return {"_l": "left ", "_r": "right "}.get(name[-2:], "") + without_side(name).replace("_", " ")


def pairs(*parts: str) -> list[str]:
    """The left and then the right of each part."""
    return [f"{part}_{side}" for part in parts for side in "lr"]


_LIMB_BONES = (
    ("neck", "shoulder_{}"),
    ("shoulder_{}", "elbow_{}"),
    ("elbow_{}", "wrist_{}"),
    ("pelvis", "hip_{}"),
    ("hip_{}", "knee_{}"),
    ("knee_{}", "ankle_{}"),
    ("ankle_{}", "heel_{}"),
    ("ankle_{}", "toe_{}"),
)
_BONES = (
    ("pelvis", "neck"),
    ("neck", "head"),
    ("head", "nose"),
    *((parent.format(side), child.format(side)) for side in "lr" for parent, child in _LIMB_BONES),
)

BODY = Skeleton("sinewy", ("pelvis", *(child for _, child in _BONES)), _BONES)
"""The pelvis is midway between the hips, the neck between the shoulders, the head between the ears."""
