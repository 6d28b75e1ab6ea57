"""How fast the muscle body is drawn and a motion is edited, against the length of the movement.

Run: python benchmarks/body.py [VIDEO]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import timed

import sinewy
from sinewy.render.body.panel import MuscleBody, body_poses
from sinewy.train.muscles.exercises import perform

RATE = 30


def lunges(seconds: float) -> sinewy.Motion:
    positions = perform(
        "lunge", "curl", np.random.default_rng(7), seconds=seconds, rate=RATE, held=False
    ).positions
    return sinewy.Motion(np.arange(len(positions)) / RATE, positions)


def draw_bodies(motion: sinewy.Motion) -> None:
    values = sinewy.estimate_muscles(motion).values
    poses = body_poses(motion.time, motion.positions)
    body = MuscleBody(1280, 720, reach=poses.reach)
    for frame in range(len(motion)):
        body.draw(poses, frame, values[frame])


def main() -> None:
    more = {"quadriceps": 2}
    motion, minute = lunges(20), lunges(60)
    with tempfile.TemporaryDirectory() as folder:
        movie = Path(folder) / "body.mp4"
        sinewy.estimate_muscles(lunges(1), movie)  # prepares the figure and loads the compiled code
        jobs = [
            ("body alone, 1280×720", motion, lambda: draw_bodies(motion)),
            ("muscles MP4 from motion", motion, lambda: sinewy.estimate_muscles(motion, movie)),
            ("four-panel MP4", motion, lambda: sinewy.edit_motion(motion, movie, scale=more)),
            ("edit", motion, lambda: sinewy.edit_motion(motion, scale=more)),
            ("edit", minute, lambda: sinewy.edit_motion(minute, scale=more)),
        ]
        for video in sys.argv[1:2]:
            tracked = sinewy.load_motion(video)
            jobs.append(
                (
                    "muscles MP4 from tracked video",
                    tracked,
                    lambda video=video: sinewy.estimate_muscles(video, movie),
                )
            )
        print(f"{'':32}{'input s':>8}{'wall s':>8}{'× real time':>13}{'× by CPU time':>15}")
        for name, source, job in jobs:
            (_, wall, cpu), seconds = timed(job), source.duration
            print(f"{name:32}{seconds:8.0f}{wall:8.2f}{seconds / wall:13.1f}{seconds / cpu:15.1f}")


if __name__ == "__main__":
    main()
