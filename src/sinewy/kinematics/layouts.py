"""The joint order of trackers and body models that do not name their joints."""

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
    "nose neck shoulder_r elbow_r wrist_r shoulder_l elbow_l wrist_l mid_hip hip_r knee_r ankle_r hip_l knee_l "
    "ankle_l eye_r eye_l ear_r ear_l big_toe_l small_toe_l heel_l big_toe_r small_toe_r heel_r",
)
COCO_17 = _layout("coco17", _COCO)
HALPE_26 = _layout("halpe26", f"{_COCO} head_top neck pelvis big_toe_* small_toe_* heel_*")
SMPL_24 = _layout(
    "smpl",
    "pelvis hip_* spine1 knee_* spine2 ankle_* spine3 foot_* neck collar_* head shoulder_* elbow_* wrist_* hand_*",
)

LAYOUTS = {layout.name: layout for layout in (BODY, BLAZEPOSE_33, BODY_25, COCO_17, HALPE_26, SMPL_24)}
