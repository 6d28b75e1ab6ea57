"""The research clips stored as `.npz` with an `index.csv`: `mocap` and `dance`."""

import csv
from pathlib import Path

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.skeleton import Skeleton
from sinewy.io.store import read_arrays
from sinewy.kinematics.mapping import to_body


def read_clip(path: Path) -> Motion:
    """One clip on the BODY skeleton. 2D clips are in pixels."""
    stored = read_arrays(path)
    joints = stored["joints"].astype(float)
    skeleton = Skeleton(path.stem, tuple(map(str, stored["joint_names"])))
    time = np.arange(len(joints)) / float(stored["fps"])
    return to_body(Motion(time, joints, skeleton, "m" if joints.shape[2] == 3 else "px"))


def read_clips(folder: Path) -> list[tuple[dict[str, str], Motion]]:
    """Each row of the folder's index, with its clip."""
    with (folder / "index.csv").open(newline="", encoding="utf-8") as index:
        return [(row, read_clip(folder / row["file"])) for row in csv.DictReader(index)]
