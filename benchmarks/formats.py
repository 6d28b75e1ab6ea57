"""Each reader beside the bare library under it, at two sizes, and a folder on one worker and on two.

Run `python benchmarks/formats.py [readers|folder]`. Readers are compared by CPU time, folders by the clock.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import c3d
import numpy as np
import pandas as pd
import pybvh
from harness import timed

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from walker import filmed, walk

from sinewy import Reading, Signal, convert
from sinewy.io.formats import read_motion, read_signal
from sinewy.kinematics.layouts import BODY_25, HALPE_26

FRAMES = 3000


def write_samples(folder, frames):
    motion, random = walk(frames), np.random.default_rng(0)
    motion.positions[:, 3] = motion["head"] + [0.1, 0, 0]
    motion.positions[...] += random.normal(0, 0.002, motion.positions.shape)
    convert(motion, [folder / f"m.{extension}" for extension in ("csv", "trc", "c3d", "bvh", "npz")])
    np.save(folder / "m.npy", filmed(motion, HALPE_26))
    log = Signal(np.arange(30 * frames) / 1000, random.normal(0, 1, (30 * frames, 8)), tuple("abcdefgh"))
    convert(log, [folder / "log.csv", folder / "log.sto"])
    entries = [
        {"image_id": n, "keypoints": p.ravel().tolist()} for n, p in enumerate(filmed(motion, HALPE_26))
    ]
    (folder / "alphapose.json").write_text(json.dumps(entries))
    (folder / "openpose").mkdir()
    for number, person in enumerate(filmed(motion, BODY_25).round(3)):
        content = {"people": [{"pose_keypoints_2d": person.ravel().tolist()}]}
        (folder / "openpose" / f"{number}_keypoints.json").write_text(json.dumps(content))


def bare_c3d(path):
    with path.open("rb") as file:
        return np.array([points for _, points, _ in c3d.Reader(file).read_frames()])


def bare_openpose(folder):
    return np.array(
        [json.loads(file.read_bytes())["people"][0]["pose_keypoints_2d"] for file in folder.iterdir()]
    )


BARE = {
    "log.csv": ("pandas", lambda path: pd.read_csv(path).to_numpy()),
    "log.sto": ("pandas", lambda path: pd.read_csv(path, sep="\t", skiprows=6).to_numpy()),
    "m.csv": ("pandas", lambda path: pd.read_csv(path).to_numpy()),
    "m.trc": ("pandas", lambda path: pd.read_csv(path, sep="\t", skiprows=6, header=None).to_numpy()),
    "m.c3d": ("c3d", bare_c3d),
    "m.bvh": ("pybvh", lambda path: pybvh.read_bvh_file(path).node_positions()),
    "m.npz": ("numpy", lambda path: dict(np.load(path))),
    "m.npy": ("numpy", np.load),
    "alphapose.json": (
        "json",
        lambda path: np.array([e["keypoints"] for e in json.loads(path.read_bytes())]),
    ),
    "openpose": ("json", bare_openpose),
}


def ours(path):
    return (read_signal if path.stem == "log" else read_motion)(path, Reading(rate=50))


def best_times(*calls):
    """The least CPU time of each, taken in turn so that all meet the same load."""
    return np.min([[timed(*call).cpu for call in calls] for _ in range(5)], axis=0)


def readers(folder):
    for size, frames in (("small", FRAMES), ("large", 10 * FRAMES)):
        (folder / size).mkdir()
        write_samples(folder / size, frames)
    print(f"{'file':16}{'library':9}{'ms':>7}{'to library':>12}{'10x input':>11}{'(library)':>11}")
    for name, (library, bare) in BARE.items():
        times = best_times(
            *((read, folder / size / name) for read in (ours, bare) for size in ("small", "large"))
        )
        small, large, bare_small, bare_large = times
        ratios = f"{large / bare_large:11.2f}x{large / small:10.1f}x{bare_large / bare_small:10.1f}x"
        print(f"{name:16}{library:9}{1000 * large:7.1f}{ratios}")


def many_files(folder):
    def seconds(count, workers):
        inputs = sorted((folder / "clips").iterdir())[:count]
        command = [sys.executable, "-m", "sinewy", "angles", *inputs, "-o", folder / f"out{count}-{workers}"]
        return timed(subprocess.check_output, [*command, "--workers", str(workers)]).wall

    convert(walk(FRAMES), folder / "walk.trc")
    (folder / "clips").mkdir()
    for number in range(500):
        (folder / "clips" / f"{number}.trc").hardlink_to(folder / "walk.trc")
    few, one, two = seconds(50, 1), seconds(500, 1), seconds(500, 2)
    print(
        f"angles of 500 one-minute TRC files: {one:.1f} s on one worker, {two:.1f} s on two: {one / two:.2f}x"
    )
    print(f"500 files take {one / few:.1f}x the time of 50")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("readers", "folder"):
        with tempfile.TemporaryDirectory() as scratch:
            {"readers": readers, "folder": many_files}[part](Path(scratch))
