"""The sleeve's speed beside the paper's method, and what labels from a video cost.

Run: python benchmarks/sleeve.py [speed] [paper] [video]    (needs SINEWY_DATA; all three by default)
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import timed

import sinewy
from sinewy.io.csv import write_channels
from sinewy.kinematics.filters import interpolate, resample, smooth
from sinewy.sensors.simulated import simulate_sleeve
from sinewy.sensors.stream import Tracker
from sinewy.train.settings import Settings
from sinewy.train.sleeve.data import SIX, positions, shuffled

VIDEOS = Path(os.environ["SINEWY_DATA"]) / "video"


def labelled(log, angles):
    return sinewy.Signal(log.time, np.column_stack([log.values, angles]), (*log.names, "angle"))


def first_shuffle():
    """Five labelled positions, and the other six with a baseline so far off that each is adapted to."""
    (split,) = shuffled(positions(Settings(), SIX), 1)
    targets = [take._replace(readings=take.readings + 40).log() for take in split.targets]
    return [labelled(take.log(), take.angles) for take in split.sources], targets


def fit_and_adapt(method):
    sources, targets = first_shuffle()
    sinewy.run_sleeve(sinewy.fit_sleeve(sources[0]), targets[0])  # imports
    sleeve, _, fitting = timed(sinewy.fit_sleeve, sources, method=method)
    adapting = [timed(sinewy.adapt_sleeve, sleeve, log).cpu for log in targets[:3]]
    return fitting, np.mean(adapting), sleeve, targets[0]


def paper():
    import torch

    torch.set_num_threads(1)
    ours, theirs = fit_and_adapt("default"), fit_and_adapt("paper")
    for name, our, their in zip(("fit", "adapt"), ours, theirs, strict=False):
        print(
            f"{name}: {our:.3f} s of CPU; the paper's method {their:.2f} s, {their / our:.0f} times as long"
        )


def speed():
    _, _, sleeve, log = fit_and_adapt("default")
    with tempfile.TemporaryDirectory() as folder:
        model, path, out = (Path(folder) / name for name in ("s.sleeve", "log.csv", "a.csv"))
        sinewy.adapt_sleeve(sleeve, log, model)
        for seconds in (5, 600):
            long = sinewy.Signal(np.arange(50 * seconds) / 50, np.resize(log.values, (50 * seconds, 6)), SIX)
            write_channels(path, long)
            command = [sys.executable, "-m", "sinewy", "sensor", "run", model, path, "-o", out]
            api = timed(sinewy.run_sleeve, sleeve, long).cpu
            cold = timed(subprocess.run, command, check=True, capture_output=True).cpu
            print(f"run on {seconds} s of log: {api:.3f} s of CPU by the API, {cold:.2f} s by a cold command")
    with ThreadPoolExecutor(1) as background:
        tracker, samples = Tracker(sleeve, sleeve.model, 50, background), long.values[:5000].tolist()
        start = time.thread_time()
        for row, sample in enumerate(samples):
            tracker.push(row / 50, sample)
        print(f"live: {1000 * (time.thread_time() - start) / len(samples):.3f} ms of CPU a sample")


def label_errors(time, true, motion, joint):
    """Errors on a turned sleeve after fitting to true angles and to the motion's, and the offset's error."""
    day1, day2 = (simulate_sleeve(time, true, turn=turn, seed=turn) for turn in (0, 15))
    by_video = sinewy.fit_sleeve(replace(day1, time=time + 7), video=motion, joint=joint)
    sleeves = sinewy.fit_sleeve(labelled(day1, true)), by_video
    errors = [np.nanmean(np.abs(sinewy.run_sleeve(sleeve, day2)["angle"] - true)) for sleeve in sleeves]
    return *errors, abs(by_video.summary["video_offset_s"] + 7)


def video():
    row = "{}: {:.1f}° from true labels, {:.1f}° from the video; aligned within {:.2f} s"
    dancer = sinewy.load_motion(VIDEOS / "mgt_dancer.avi")
    elbow = smooth(dancer.time, sinewy.joint_angles(dancer)["elbow_flexion_r"], 4)
    errors = label_errors(*resample(dancer.time, elbow, 50), dancer, "elbow_r")
    print(row.format("dancer, the tracked elbow taken as true", *errors))

    # The four-camera trial lasts under two seconds, so it is played to and fro at an uneven pace.
    truth = sinewy.joint_angles(sinewy.load_motion(VIDEOS / "pose2sim_single_triangulated_filtered.trc"))
    clock = np.arange(1500) / 50
    replayed = 0.8 * (1 - np.cos(2 * clock + np.sin(0.7 * clock) + np.sin(0.23 * clock)))
    for camera in (1, 2, 3, 4):
        seen = sinewy.load_motion(VIDEOS / f"pose2sim_single_cam0{camera}.mp4")
        motion = sinewy.Motion(clock, interpolate(seen.time, seen.positions, replayed))
        for joint in ("elbow_flexion_l", "elbow_flexion_r"):
            true = np.interp(replayed, truth.time - truth.time[0], truth[joint])
            name = f"camera {camera}, {joint} over {np.ptp(true):.0f}°"
            try:
                print(row.format(name, *label_errors(clock, true, motion, joint)))
            except sinewy.SinewyError as error:
                print(f"{name}: refused: {error}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("speed", "paper", "video"):
        {"speed": speed, "paper": paper, "video": video}[part]()
