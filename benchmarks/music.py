"""From a motion to a full band's WAV: each stage, and how time and memory grow with length.

    python benchmarks/music.py

Times are CPU seconds. The motion is random and tuned to nothing. The beat network's peers run in eager
PyTorch, with random weights, which cost the same.
"""

import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import torch
from harness import timed

import sinewy
from sinewy.core.motion import Motion
from sinewy.core.skeleton import BODY
from sinewy.io.npz import write_npz
from sinewy.music.arrange import arrange
from sinewy.music.beat_network import phase_probabilities
from sinewy.music.movement import blur, movement_of
from sinewy.music.synthesis import mix
from sinewy.runtime.assets import asset_path
from sinewy.train.beats.network import PAPER_CHANNELS, Video2Rhythm


def cold(*arguments):
    return timed(subprocess.check_output, [sys.executable, "-m", "sinewy", *map(str, arguments)]).cpu


def motion_of(seconds):
    random, clock = np.random.default_rng(seconds), np.arange(30 * seconds) / 30
    pose = random.uniform(0, 0.8, (len(BODY.joints), 3))
    wander = blur(random.normal(0, 0.2, (len(clock), *pose.shape)), 5)
    return Motion(clock, pose + wander + np.abs(np.sin(5.7 * clock))[:, None, None] * [0, 0.1, 0])


def main(folder):
    wav, font = folder / "music.wav", asset_path("sound font").read_bytes()
    sinewy.compose_music(motion_of(4), wav)
    print("length   rhythm  arrange    sound  in all  a minute  cold beats  cold music  arrays")
    for seconds in (5, 60, 600):
        motion = motion_of(seconds)
        write_npz(folder / "motion.npz", motion)
        rhythm, _, finding = timed(sinewy.find_beats, motion)
        score, _, arranging = timed(arrange, rhythm)
        tracemalloc.start()
        playing = timed(mix, score, font).cpu
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        total = finding + arranging + playing
        print(
            f"{seconds:4} s{finding:9.2f}{arranging:9.2f}{playing:9.2f}"
            f"{total:8.2f}{total * 60 / seconds:10.2f}"
            f"{cold('beats', folder / 'motion.npz', '-o', folder / 'beats.csv'):12.2f}"
            f"{cold('music', folder / 'motion.npz', '-o', wav):12.2f}{peak:5.0f} MB"
        )

    torch.set_num_threads(1)
    velocity = movement_of(motion_of(60)).velocity
    ours = min(timed(phase_probabilities, velocity).cpu for _ in range(3))
    print(f"beat network, a minute: {ours:.3f} s")
    for size, eager in (("the paper's size", Video2Rhythm(PAPER_CHANNELS)), ("our size", Video2Rhythm())):
        peer = min(timed(phase_probabilities, velocity, eager.eval().predict).cpu for _ in range(3))
        print(f"  eager PyTorch at {size}: {peer:.3f} s, {peer / ours:.1f}×")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
