"""Each feature through the API, the command line and the page, beside its peer, on a short and a long input.

python benchmarks/everything.py [--seconds 5 600] [--only FEATURE...]      (needs SINEWY_DATA)

Times are by the clock, and no track is reused. The API is timed warm, the command from a cold start, and the
page from the dropped file to the drawn result. A peer's start-up counts only against the command. Peers are
too slow for the long input, so their cost a second is measured on a part of it, in the same run.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import reencode, run_mediapipe, run_opensim
from music_models import BARS, TEMPO, eager_paper_seconds
from page import time_page

import sinewy
from sinewy.cli.display import show_tables
from sinewy.core.summary import Table
from sinewy.io.formats import MOTION_WRITERS, SIGNAL_WRITERS, read_log
from sinewy.runtime.assets import ASSETS

DATA = Path(os.environ["SINEWY_DATA"])
PEAK = """import sys
from sinewy.cli.main import main
try: main(sys.argv[1:])
finally: print(open('/proc/self/status').read())"""
opensim_cost, eager_minute = cache(run_opensim), cache(eager_paper_seconds)


class Peer(NamedTuple):
    start: float
    work: float

    def __add__(self, other):
        return Peer(self.start + other.start, self.work + other.work)


class Inputs:
    """Files of one length, from recordings that no speed setting was chosen on."""

    def __init__(self, folder, seconds):
        self.seconds, self.folder = seconds, folder
        self.source = DATA / "video/bodypose3d_sit_to_stand.mp4"
        self.motion, self.log, self.sleeve = (
            folder / "motion.trc",
            folder / "log.csv",
            folder / "fitted.sleeve",
        )
        dance = sinewy.load_motion(DATA / "dance/ballroom3d/DANCE_C_3.npz").positions
        frames = np.resize(np.concatenate([dance, dance[::-1]]), (30 * seconds, *dance.shape[1:]))
        MOTION_WRITERS[".trc"](self.motion, sinewy.Motion(np.arange(len(frames)) / 30, frames))
        log = read_log(DATA / "sleeve/participant2_1.csv", sinewy.Reading(rate=50)).signal
        rows = np.resize(log.values, (50 * seconds, len(log.names)))
        SIGNAL_WRITERS[".csv"](self.log, sinewy.Signal(np.arange(len(rows)) / 50, rows, log.names))
        sinewy.fit_sleeve(self.log, self.sleeve)

    def video(self, seconds=None):
        path = self.folder / f"{seconds or self.seconds}.mp4"
        return path if path.exists() else reencode(self.source, path, 1080, seconds or self.seconds)


def clocked(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@cache
def torch_start():
    return clocked(lambda: subprocess.run([sys.executable, "-c", "import torch"], check=True))


@cache
def mediapipe(inputs):
    part = min(inputs.seconds, 20)
    cost = run_mediapipe(inputs.video(part), inputs.folder / "peer.npz")
    return Peer(cost["start"], cost["wall"] * inputs.seconds / part)


def opensim(inputs):
    cost = opensim_cost(DATA, 0.15)
    return Peer(0, cost["wall"] / cost["frames"] * 30 * inputs.seconds)


def eager_music(inputs):
    return Peer(torch_start(), eager_minute() * inputs.seconds / (BARS * 240 / TEMPO))


@cache
def paper_sleeve(inputs):
    """The paper's method: fitting, which is linear in length, and then adapting to the whole log."""
    log = read_log(inputs.log).signal
    part = sinewy.Signal(log.time[:250], log.values[:250], log.names)
    sleeve = sinewy.fit_sleeve(part, method="paper")
    fit = clocked(lambda: sinewy.fit_sleeve(part, method="paper")) * inputs.seconds / 5
    return Peer(torch_start(), fit), Peer(torch_start(), clocked(lambda: sinewy.run_sleeve(sleeve, log)))


def video_and_music(inputs):
    return mediapipe(inputs) + eager_music(inputs)


# The command's words, the API's name, the output's extension, the job on the page, and the peer.
FEATURES = {
    "video-muscles": ("muscles", "estimate_muscles", "csv", "muscles", mediapipe),
    "video-music": ("music", "compose_music", "mp4", "music", video_and_music),
    "motion-muscles": ("muscles", "estimate_muscles", "csv", "muscles", opensim),
    "motion-music": ("music", "compose_music", "wav", "music", eager_music),
    "sleeve-fit": ("sensor fit", "fit_sleeve", "sleeve", "sleeve fit", lambda given: paper_sleeve(given)[0]),
    "sleeve-run": ("sensor run", "run_sleeve", "csv", "sleeve adapt", lambda given: paper_sleeve(given)[1]),
}


def measure(inputs, feature):
    words, name, extension, job, measure_peer = FEATURES[feature]
    files = [inputs.video()] if "video" in feature else [inputs.motion if "motion" in feature else inputs.log]
    files = [inputs.sleeve, *files] if feature == "sleeve-run" else files
    workflow, output, peer = getattr(sinewy, name), inputs.folder / f"out.{extension}", measure_peer(inputs)

    def afresh(work):
        shutil.rmtree(Path(os.environ["SINEWY_CACHE"], "tracks"), ignore_errors=True)
        return clocked(work)

    if inputs.seconds < 60:
        workflow(*files, output)
    api, status = afresh(lambda: workflow(*files, output)), []
    command = [sys.executable, "-c", PEAK, *words.split(), *files, "-o", output]
    cold = afresh(lambda: status.extend(subprocess.check_output(command, text=True).split()))
    sleeve = job.startswith("sleeve")
    page = time_page(files[-1], [inputs.log] * 2 * sleeve, [job] * (not sleeve), whole=False)[0][job]
    return {
        "feature": feature,
        "API s": api,
        "command s": cold,
        "page s": page,
        "peer s": peer.work,
        "API ×": peer.work / api,
        "command ×": (peer.start + peer.work) / cold,
        "page ×": peer.work / page,
        "command's peak MB": round(int(status[status.index("VmHWM:") + 1]) / 1024),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, nargs="+", default=[5, 600])
    parser.add_argument("--only", nargs="+")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SINEWY_ASSETS"] = str(ASSETS["demo clip"].path.parent)
        os.environ["SINEWY_CACHE"] = scratch
        for length in asked.seconds:
            given = Inputs(Path(tempfile.mkdtemp(dir=scratch)), length)
            rows = [measure(given, name) for name in asked.only or FEATURES]
            show_tables([Table(f"{length} s of input", rows)], as_json=False)
