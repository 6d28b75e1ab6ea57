"""Motion to muscles: the encoder beside its teacher and OpenSim's static optimisation.

python benchmarks/muscles.py DATA [--no-peer]

OpenSim gets an environment of its own, and the muscle model that the `pose2sim` wheel carries.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from harness import run_opensim, timed

from sinewy.core.motion import Motion
from sinewy.io.formats import MOTION_WRITERS
from sinewy.muscles.estimate import estimate
from sinewy.muscles.physics import simulate
from sinewy.train.mocap import read_clip
from sinewy.workflows.load import load_motion


def mean_seconds(work, repeats=1):
    return np.mean([timed(work)[1:] for _ in range(repeats)], axis=0)


def show(name, seconds_of_motion, wall, cpu):
    print(f"{name:44} wall {wall:8.4f} s  CPU {cpu:8.4f} s  {seconds_of_motion / cpu:9.2f} × real time")
    return seconds_of_motion / cpu


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("--no-peer", action="store_true")
given = parser.parse_args()

exercises = read_clip(given.data / "mocap/cmu/13_29.npz")
there_and_back = np.concatenate([exercises.positions, exercises.positions[::-1]])
hour = Motion(np.arange(108_000) / 30, np.resize(there_and_back, (108_000, *there_and_back.shape[1:])))
window, minutes = hour.frames(slice(90)), hour.frames(slice(9000))
estimate(window)
show("encoder, a live window of 3 s", 3, *mean_seconds(lambda: estimate(window), 50))
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "hour.npz")
    MOTION_WRITERS[".npz"](path, hour)
    ours = show("encoder, an hour from a file", 3600, *mean_seconds(lambda: estimate(load_motion(path))))
teacher = show("teacher, five minutes", 300, *mean_seconds(lambda: simulate(minutes)))
print(f"the encoder is {ours / teacher:.1f} times as fast as the teacher")

if not given.no_peer:
    # The same trial for both: joint positions for us, and the angles solved from them for OpenSim.
    trial = given.data / "video/pose2sim_single_triangulated_filtered.trc"
    estimate(load_motion(trial))
    ours = show(
        "encoder, the balancing trial from its file",
        100 / 60,
        *mean_seconds(lambda: estimate(load_motion(trial)), 20),
    )
    peer = run_opensim(given.data, 0.5)
    theirs = show("OpenSim, half a second of it", peer["frames"] / 60, peer["wall"], peer["cpu"])
    print(f"the encoder is {ours / theirs:.0f} times as fast as OpenSim")
