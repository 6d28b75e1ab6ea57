"""The joint order of trackers and body models that do not name their joints."""

import re

from sinewy.core.errors import SinewyError
from sinewy.core.skeleton import BODY, Skeleton


def _layout(name: str, joints: str) -> Skeleton:
    """`knee_*` stands for the left knee, then the right."""
    names = [joint.replace("*", side) for joint in joints.split() for side in ("lr" if "*" in joint else " ")]
    return Skeleton(name, tuple(names))


_COCO = "nose eye_* ear_* shoulder_* elbow_* wrist_* hip_* knee_* ankle_*"

BLAZEPOSE_33 = _layout(
    "blazepose33",
    "nose eye_inner_l eye_l eye_outer_l eye_inner_r eye_r eye_outer_r ear_* mouth_* shoulder_* elbow_* "
    "wrist_* pinky_* index_* thumb_* hip_* knee_* ankle_* heel_* foot_index_*",
)
BODY_25 = _layout(
    "body25",
    "nose neck shoulder_r elbow_r wrist_r shoulder_l elbow_l wrist_l mid_hip hip_r knee_r ankle_r hip_l "
    "knee_l ankle_l eye_r eye_l ear_r ear_l big_toe_l small_toe_l heel_l big_toe_r small_toe_r heel_r",
)
COCO_17 = _layout("coco17", _COCO)
HALPE_26 = _layout("halpe26", f"{_COCO} head_top neck pelvis big_toe_* small_toe_* heel_*")
SMPL_24 = _layout(
    "smpl",
    "pelvis hip_* spine1 knee_* spine2 ankle_* spine3 foot_* neck collar_* head "
    "shoulder_* elbow_* wrist_* hand_*",
)

_FEET = "big_toe_l small_toe_l heel_l big_toe_r small_toe_r heel_r"
_OTHERS = (
    _layout("body25b", f"{_COCO} upper_neck head_top {_FEET}"),
    _layout("coco18", " ".join(joint for joint in BODY_25.joints[:19] if joint != "mid_hip")),
    _layout("coco133", f"{_COCO} {_FEET} {' '.join(f'point{index}' for index in range(23, 133))}"),
    _layout("halpe136", " ".join([*HALPE_26.joints, *(f"point{index}" for index in range(26, 136))])),
    _layout("smpl22", " ".join(SMPL_24.joints[:22])),
    _layout(
        "h36m",
        "pelvis hip_r knee_r ankle_r hip_l knee_l ankle_l spine neck nose head "
        "shoulder_l elbow_l wrist_l shoulder_r elbow_r wrist_r",
    ),
)

LAYOUTS = {
    layout.name: layout for layout in (BODY, BLAZEPOSE_33, BODY_25, COCO_17, HALPE_26, SMPL_24, *_OTHERS)
}


def layout_named(name: str) -> Skeleton:
    """Case and punctuation aside: BODY_25 is body25."""
    plain = re.sub(r"[\W_]", "", name.lower()).replace("mediapipe", "blazepose")
    plain = {"blazepose": "blazepose33", "coco": "coco17", "halpe": "halpe26", "smpl24": "smpl"}.get(
        plain, plain
    )
    if plain not in LAYOUTS:
        raise SinewyError(f"--skeleton is one of {', '.join(LAYOUTS)}, not {name!r}")
    return LAYOUTS[plain]
