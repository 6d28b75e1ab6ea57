"""Our tracker beside MediaPipe's video mode: speed, 2D agreement, and angles against triangulation.

Needs SINEWY_DATA. The peer is installed into its own environment under .peers/.
"""

import os
import tempfile
from pathlib import Path

import numpy as np
from harness import reencode, run_mediapipe, timed

import sinewy
from sinewy.cli.display import show_tables
from sinewy.core.skeleton import BODY
from sinewy.core.summary import Table
from sinewy.kinematics.angles import joint_angles
from sinewy.kinematics.geometry import length, stature
from sinewy.kinematics.layouts import BLAZEPOSE_33
from sinewy.kinematics.mapping import to_body
from sinewy.workflows.video_pass import track_afresh

VIDEOS = Path(os.environ["SINEWY_DATA"]) / "video"
CAMERAS = [f"pose2sim_single_cam0{number}.mp4" for number in (1, 2, 3, 4)]
OTHERS = [
    "mgt_dancer.avi",
    "bodypose3d_sit_to_stand.mp4",
    "sports2d_demo.mp4",
    "pose_1.mp4",
    "pose_squats.mp4",
]
LIMBS = BODY.index(
    *(f"{j}_{side}" for j in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle") for side in "lr")
)


def ours(video):
    motion, wall, cpu = timed(track_afresh, video, sinewy.Reading())
    return motion, {"wall": wall, "cpu": cpu}


def peer(video, times, folder):
    cost = run_mediapipe(video, folder / "peer.npz")
    with np.load(folder / "peer.npz") as result:
        pixels, world = (
            to_body(sinewy.Motion(times, result[key], BLAZEPOSE_33)) for key in ("pixels", "world")
        )
    return pixels.positions, world, cost


def angle_row(method, estimates, truth):
    estimates = np.array(estimates)
    errors = np.abs(estimates - truth).mean(axis=(1, 2))
    moving = [(one[:, j], truth[:, j]) for one in estimates for j in range(4) if np.ptp(one[:, j])]
    return {
        "method": method,
        **{f"camera {number}": error for number, error in enumerate(errors, 1)},
        "mean": errors.mean(),
        "r": np.mean([np.corrcoef(*pair)[0, 1] for pair in moving]) if moving else None,
        "range error": np.abs(np.ptp(estimates, axis=1) - np.ptp(truth, axis=0)).mean(),
    }


def main(folder):
    clips = [
        reencode(VIDEOS / OTHERS[0], folder / f"dancer_{side}p30.mp4", side, 40, start=20)
        for side in (720, 1080)
    ]
    clips += [VIDEOS / name for name in CAMERAS + OTHERS]
    ours(VIDEOS / "pose_1.mp4")  # Neither side's loading of models is timed.
    rows, angles = [], {"sinewy": [], "MediaPipe": []}
    for clip in clips:
        motion, cost = ours(clip)
        pixels, world, peer_cost = peer(clip, motion.time, folder)
        apart = 100 * length(motion.pixels - pixels)[:, LIMBS] / stature(motion.pixels)
        speed = np.nan_to_num(length(np.gradient(motion.pixels, motion.time, axis=0))[:, LIMBS].mean(axis=1))
        rows.append(
            {
                "clip": clip.name,
                "our wall ms": 1000 * cost["wall"] / len(motion),
                "our CPU ms": 1000 * cost["cpu"] / len(motion),
                "wall ×": peer_cost["wall"] / cost["wall"],
                "CPU ×": peer_cost["cpu"] / cost["cpu"],
                "apart, % of height": np.nanmedian(apart),
                "in the fastest quarter": np.nanmedian(apart[speed >= np.quantile(speed, 0.75)]),
            }
        )
        if clip.name in CAMERAS:
            angles["sinewy"].append(joint_angles(motion).values[:, :4])
            angles["MediaPipe"].append(joint_angles(world).values[:, :4])
    truth = joint_angles(sinewy.load_motion(VIDEOS / "pose2sim_single_triangulated_filtered.trc")).values[
        :, :4
    ]
    angles["each joint held at its true median"] = [
        np.broadcast_to(np.median(truth, axis=0), truth.shape)
    ] * 4
    errors = [angle_row(method, estimates, truth) for method, estimates in angles.items()]
    show_tables(
        [Table("Tracking, a frame", rows), Table("Knee and elbow error, degrees", errors)], as_json=False
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
