from dataclasses import replace

import numpy as np
import pytest
from walker import walk

from sinewy import Motion, Skeleton
from sinewy.io.formats import read_motion
from sinewy.kinematics.angles import joint_angles
from sinewy.kinematics.geometry import frame, length
from sinewy.kinematics.mapping import to_body

WALK = walk(60)
RIGHT = np.array([0, 0, 1.0])


def markers(names, scale=1.0):
    """Markers where a laboratory would put them on the walker, under `names` with {} for the side."""
    placed = {}
    for side, sign in (("L", -1), ("R", 1)):
        at = {
            joint: WALK[f"{joint}_{side.lower()}"]
            for joint in ("hip", "knee", "ankle", "heel", "toe", "shoulder")
        }
        places = {
            "asis": WALK["pelvis"] + [0.052, 0.083, 0.12 * sign],
            "psis": WALK["pelvis"] + [-0.125, 0.083, 0.05 * sign],
            "knee": at["knee"] + 0.055 * sign * RIGHT,
            "ankle": at["ankle"] + 0.04 * sign * RIGHT,
            "heel": at["heel"],
            "toe": at["toe"],
            "acromion": at["shoulder"] + [0, 0.05, 0],
        }
        for segment, top, bottom in (("thigh", "hip", "knee"), ("shank", "knee", "ankle")):
            axes = frame(np.tile(-RIGHT, (len(WALK), 1)), at[top] - at[bottom])
            for number, offset in enumerate([(0.07, 0.25, 0), (0.05, 0.15, 0.05), (0.06, 0.15, -0.04)], 1):
                places[f"{segment}{number}"] = at[bottom] + np.multiply(offset, (-sign, 1, 1)) @ axes
        placed |= {name.format(side): places[key] for key, name in names.items()}
    return Motion(WALK.time, scale * np.stack(list(placed.values()), axis=1), Skeleton("lab", tuple(placed)))


@pytest.mark.parametrize(
    ("form", "parts"),
    [
        ("{side}{part}", "SJC EJC WJC HJC KJC AJC"),
        ("S01_{side}{part}", "SJC EJC WJC HJC KJC AJC"),
        ("Ann:{side}{part}", "UArm FArm Hand Thigh Shin Foot"),
        ("J_Bip_{side}_{part}", "UpperArm LowerArm Hand UpperLeg LowerLeg Foot"),
        ("{part}_{side}.position", "shoulder elbow wrist hip knee ankle"),
    ],
)
def test_joints_are_found_under_the_names_of_other_programs(form, parts):
    joints = [f"{part}_{side}" for side in "lr" for part in "shoulder elbow wrist hip knee ankle".split()]  # noqa: SIM905
    names = tuple(form.format(side=side, part=part) for side in "LR" for part in parts.split())
    points = np.stack([WALK[joint] for joint in joints], axis=1)
    assert max(errors(to_body(Motion(WALK.time, points, Skeleton("other", names))), *joints)) < 1e-9


def errors(body, *joints):
    return [length(body[joint] - WALK[joint]).max() for joint in joints]


PLUG_IN_GAIT = dict(
    zip(
        ("asis", "psis", "knee", "ankle", "heel", "toe", "acromion"),
        ("Ann:{}" + name for name in ("ASI", "PSI", "KNE", "ANK", "HEE", "TOE", "SHO")),
        strict=True,
    )
)
CLUSTERS = {"asis": "{}.ASIS", "psis": "{}.PSIS", "heel": "{}.Heel", "toe": "{}.Toe.Tip"}
CLUSTERS |= {
    f"{part}{n}": f"{{}}.{part}.{place}"
    for part in ("thigh", "shank")
    for n, place in enumerate(("Upper", "Front", "Rear"), 1)
}


@pytest.mark.parametrize("scale", [1, 1000])
def test_plug_in_gait_gives_centres_not_skin(scale):
    body = to_body(markers(PLUG_IN_GAIT, scale))
    body = replace(body, positions=body.positions / scale)
    assert max(errors(body, "pelvis", "hip_l", "hip_r", "knee_l", "knee_r", "ankle_l", "shoulder_r")) < 0.012


def test_the_knee_is_found_between_two_clusters():
    assert max(errors(to_body(markers(CLUSTERS)), "knee_l", "knee_r", "ankle_r")) < 0.025


def test_three_pelvic_markers_stand_in_for_the_fourth():
    motion = markers(PLUG_IN_GAIT)
    whole = to_body(motion).positions
    motion.positions[10:30, 0] = np.nan
    np.testing.assert_allclose(to_body(motion).positions, whole, atol=1e-9)


def test_opensims_markers_agree_with_its_own_solution(data):
    from_markers, solved = (
        joint_angles(to_body(read_motion(data / "formats" / name)))
        for name in ("opensim_walk_yup_mm.trc", "opensim_walk_ik.mot")
    )
    for side in "lr":
        assert np.abs(from_markers[f"knee_flexion_{side}"] - solved[f"knee_flexion_{side}"]).mean() < 5
