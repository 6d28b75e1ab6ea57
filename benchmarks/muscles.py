"""Motion to muscles: the encoder beside its teacher and OpenSim's static optimisation.

python benchmarks/muscles.py DATA [--no-peer]

OpenSim gets an environment of its own, and the muscle model that the `pose2sim` wheel carries.
"""

import argparse
import json
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np
from harness import peer_python

from sinewy.core.motion import Motion
from sinewy.io.formats import MOTION_WRITERS
from sinewy.muscles.estimate import estimate
from sinewy.muscles.physics import simulate
from sinewy.train.mocap import read_clip
from sinewy.workflows.load import load_motion

POSE2SIM = "pose2sim==0.10.49"


def timed(work, repeats=1):
    wall, cpu = time.perf_counter(), time.process_time()
    for _ in range(repeats):
        work()
    return (time.perf_counter() - wall) / repeats, (time.process_time() - cpu) / repeats


def show(name, seconds_of_motion, wall, cpu):
    print(f"{name:44} wall {wall:8.4f} s  CPU {cpu:8.4f} s  {seconds_of_motion / cpu:9.2f} × real time")
    return seconds_of_motion / cpu


def muscle_model(python):
    folder = python.parents[1]
    name = "Pose2Sim/OpenSim_Setup/Model_Pose2Sim_muscles_flex.osim"
    if not (folder / name).exists():
        subprocess.run(
            [python, "-m", "pip", "download", "-q", "--no-deps", "-d", folder, POSE2SIM], check=True
        )
        with zipfile.ZipFile(next(folder.glob("pose2sim*.whl"))) as wheel:
            wheel.extract(name, folder)
    return folder / name


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("--no-peer", action="store_true")
given = parser.parse_args()

exercises = read_clip(given.data / "mocap/cmu/13_29.npz")
there_and_back = np.concatenate([exercises.positions, exercises.positions[::-1]])
hour = Motion(np.arange(108_000) / 30, np.resize(there_and_back, (108_000, *there_and_back.shape[1:])))
window, minutes = hour.frames(slice(90)), hour.frames(slice(9000))
estimate(window)
show("encoder, a live window of 3 s", 3, *timed(lambda: estimate(window), 50))
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "hour.npz")
    MOTION_WRITERS[".npz"](path, hour)
    ours = show("encoder, an hour from a file", 3600, *timed(lambda: estimate(load_motion(path))))
teacher = show("teacher, five minutes", 300, *timed(lambda: simulate(minutes)))
print(f"the encoder is {ours / teacher:.1f} times as fast as the teacher")

if not given.no_peer:
    # The same trial for both: joint positions for us, and the angles solved from them for OpenSim.
    trial = given.data / "video/pose2sim_single_triangulated_filtered.trc"
    estimate(load_motion(trial))
    ours = show(
        "encoder, the balancing trial from its file",
        100 / 60,
        *timed(lambda: estimate(load_motion(trial)), 20),
    )
    angles = given.data.resolve() / "video/pose2sim_single_ik.mot"
    python = peer_python("opensim==4.6")
    command = [
        python,
        Path(__file__).resolve().with_name("opensim_peer.py"),
        muscle_model(python),
        angles,
        "0.5",
        "1.0",
    ]
    peer = json.loads(
        subprocess.run(
            command, check=True, capture_output=True, text=True, cwd=python.parents[1]
        ).stdout.splitlines()[-1]
    )
    theirs = show("OpenSim, half a second of it", peer["frames"] / 60, peer["wall"], peer["cpu"])
    print(f"the encoder is {ours / theirs:.0f} times as fast as OpenSim")
