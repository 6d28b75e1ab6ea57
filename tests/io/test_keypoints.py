import json
import shutil

import numpy as np
import pytest
from walker import filmed, walk

from sinewy import Reading, SinewyError, load_motion
from sinewy.io.formats import read_motion
from sinewy.kinematics.layouts import BODY_25, COCO_17, HALPE_26, LAYOUTS

WALK, AT_50 = walk(), Reading(rate=50)


def openpose(folder, frames):
    folder = folder / "clip"
    folder.mkdir()
    for number, people in enumerate(frames):
        content = {"people": [{"pose_keypoints_2d": person.ravel().tolist()} for person in people]}
        (folder / f"cam2_{number}_keypoints.json").write_text(json.dumps(content))
    return folder


def test_openpose_with_its_usual_faults(tmp_path):
    near, far = filmed(WALK, BODY_25), filmed(WALK, BODY_25, size=200, left=420)[::-1]
    near[7, 4] = 0
    frames = [[a, b][:: (-1) ** (number // 3)] for number, (a, b) in enumerate(zip(near, far, strict=True))]
    frames[0], frames[12], frames[13] = [], [], [far[13]]
    folder = openpose(tmp_path, frames)
    (folder / "cam2_39_keypoints.json").write_text('{"people": [{"pose_k')
    near[[0, 12, 13, 39]] = near[7, 4] = far[[0, 12, 39]] = np.nan

    for path in (folder, *(shutil.make_archive(folder, kind, folder) for kind in ("gztar", "zip"))):
        motion = read_motion(tmp_path / path, AT_50)
        np.testing.assert_allclose(motion.positions, near[..., :2])
        np.testing.assert_allclose(motion.time, WALK.time)
    np.testing.assert_allclose(read_motion(folder, Reading(rate=50, person=2)).positions, far[..., :2])


@pytest.mark.parametrize("name", ["body25", "body25b"])
def test_layouts_of_the_same_size_are_told_apart(tmp_path, name):
    folder = openpose(tmp_path, filmed(WALK, LAYOUTS[name])[:, None])
    assert read_motion(folder, AT_50).skeleton.joints == LAYOUTS[name].joints


def test_openpose_refusals(tmp_path):
    folder = openpose(tmp_path, [[], []])
    with pytest.raises(SinewyError, match="nobody"):
        load_motion(folder, reading=AT_50)
    with pytest.raises(SinewyError, match="give its folder"):
        load_motion(folder / "cam2_0_keypoints.json")
    (folder / "other_0_keypoints.json").write_text('{"people": []}')
    with pytest.raises(SinewyError, match="mixes recordings"):
        load_motion(folder, reading=AT_50)


def test_alphapose_keeps_the_videos_clock(tmp_path):
    points = filmed(WALK, HALPE_26)
    entries = [
        {"image_id": f"{n + 5}.jpg", "keypoints": p.ravel().tolist(), "idx": [[0]]}
        for n, p in enumerate(points)
    ]
    (tmp_path / "a.json").write_text(json.dumps(sorted(entries, key=lambda entry: entry["image_id"])))
    with pytest.raises(SinewyError, match="--rate"):
        load_motion(tmp_path / "a.json")
    motion = read_motion(tmp_path / "a.json", AT_50)
    np.testing.assert_allclose(motion.positions, points[..., :2])
    np.testing.assert_allclose(motion.time, WALK.time + 0.1)


def test_coco_annotations(tmp_path):
    points = filmed(WALK, COCO_17)
    points[..., 2] = 2
    content = {
        "images": [{"id": 900 - n, "file_name": f"frame_{n + 1}.png"} for n in range(40)],
        "annotations": [{"image_id": 900 - n, "keypoints": p.ravel().tolist()} for n, p in enumerate(points)],
        "categories": [{"keypoints": COCO_17.joints}],
    }
    (tmp_path / "c.json").write_text(json.dumps(content))
    np.testing.assert_allclose(load_motion(tmp_path / "c.json", reading=AT_50)["ankle_r"], points[:, 16, :2])
