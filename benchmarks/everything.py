"""Each feature through the API, the command line and the page, beside its peer, on a short and a long input.

python benchmarks/everything.py [--seconds 5 600] [--only FEATURE...]      (needs SINEWY_DATA)

Times are by the clock, and no track is reused. The API is timed warm, the command from a cold start, and the
page from the dropped file to the drawn result. A peer's start-up counts only against the command. Peers are
too slow for the long input, so their cost a second is measured on a part of it, in the same run. Inputs under
a minute are timed three times over, peers too, and the median is shown.
"""

import argparse
import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from harness import reencode, run_mediapipe, run_opensim
from music_models import BARS, TEMPO, eager_paper_seconds
from page import time_job

import sinewy
from sinewy.cli.display import show_tables
from sinewy.core.summary import Table
from sinewy.io.formats import MOTION_WRITERS, SIGNAL_WRITERS, read_log
from sinewy.music.video2rhythm import find_rhythm
from sinewy.runtime.assets import ASSETS
from sinewy.train.beats.network import PAPER_CHANNELS, Video2Rhythm

DATA = Path(os.environ["SINEWY_DATA"])
PEAK = """import sys
from sinewy.cli.main import main
try: main(sys.argv[1:])
finally: print(open('/proc/self/status').read())"""
opensim_cost = cache(run_opensim)


class Peer(NamedTuple):
    start: float
    work: float


class Inputs:
    """Files of one length, from recordings that no speed setting was chosen on."""

    def __init__(self, folder, seconds):
        self.seconds, self.folder = seconds, folder
        self.source = DATA / "video/bodypose3d_sit_to_stand.mp4"
        self.motion, self.log = folder / "motion.trc", folder / "log.csv"
        self.sleeve, self.paper_sleeve = folder / "fitted.sleeve", folder / "paper.sleeve"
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


def torch_start():
    return clocked(lambda: subprocess.run([sys.executable, "-c", "import torch"], check=True))


def at_best(measure):
    """An eager peer's seconds on one thread or on all, whichever suits it."""
    seconds = []
    for threads in (1, os.cpu_count()):
        torch.set_num_threads(threads)
        seconds.append(measure())
    return min(seconds)


@cache
def eager_minute():
    return at_best(eager_paper_seconds)


def mediapipe(inputs):
    part = min(inputs.seconds, 20)
    cost = run_mediapipe(inputs.video(part), inputs.folder / "peer.npz")
    return Peer(cost["start"], cost["wall"] * inputs.seconds / part)


def opensim(inputs):
    cost = opensim_cost(DATA, 0.15)
    return Peer(0, cost["wall"] / cost["frames"] * 30 * inputs.seconds)


def eager_beats(inputs):
    """Our own job, with the paper's network in place of ours."""
    network = Video2Rhythm(PAPER_CHANNELS).eval().predict

    def find():
        return find_rhythm(sinewy.load_motion(inputs.motion), network=network)

    return Peer(torch_start(), at_best(lambda: min(clocked(find) for _ in range(2))))


def eager_band(inputs):
    return Peer(torch_start(), eager_minute() * inputs.seconds / (BARS * 240 / TEMPO))


def paper_fit(inputs):
    """Fitting is linear in length."""
    log = read_log(inputs.log).signal
    part = sinewy.Signal(log.time[:250], log.values[:250], log.names)
    fit = at_best(lambda: clocked(lambda: sinewy.fit_sleeve(part, inputs.paper_sleeve, method="paper")))
    return Peer(torch_start(), fit * inputs.seconds / 5)


def paper_run(inputs):
    if not inputs.paper_sleeve.exists():
        paper_fit(inputs)
    return Peer(torch_start(), clocked(lambda: sinewy.run_sleeve(inputs.paper_sleeve, inputs.log)))


class Feature(NamedTuple):
    """`job` is its name on the page, if it has a view or a control of its own there."""

    command: str
    workflow: Callable
    extension: str
    job: str | None
    peers: list[Callable]
    files: Callable = lambda inputs: [inputs.motion]


def filmed(inputs):
    return [inputs.video()]


FEATURES = {
    "video-angles": Feature("angles", sinewy.joint_angles, "csv", None, [mediapipe], filmed),
    "video-muscles": Feature("muscles", sinewy.estimate_muscles, "csv", "muscles", [mediapipe], filmed),
    "video-music": Feature("music", sinewy.compose_music, "mp4", "music", [mediapipe, eager_band], filmed),
    "motion-muscles": Feature("muscles", sinewy.estimate_muscles, "csv", "muscles", [opensim]),
    "motion-edit": Feature(
        "edit --scale quadriceps=2",
        partial(sinewy.edit_motion, scale={"quadriceps": 2}),
        "trc",
        "slider",
        [opensim],
    ),
    "motion-compare": Feature(
        "compare",
        sinewy.compare_recordings,
        "html",
        "compare",
        [opensim] * 2,
        lambda inputs: [inputs.motion] * 2,
    ),
    "motion-beats": Feature("beats", sinewy.find_beats, "csv", None, [eager_beats]),
    "motion-music": Feature("music", sinewy.compose_music, "wav", "music", [eager_band]),
    "sleeve-fit": Feature(
        "sensor fit", sinewy.fit_sleeve, "sleeve", "sleeve fit", [paper_fit], lambda inputs: [inputs.log]
    ),
    "sleeve-run": Feature(
        "sensor run",
        sinewy.run_sleeve,
        "csv",
        "sleeve adapt",
        [paper_run],
        lambda inputs: [inputs.sleeve, inputs.log],
    ),
}


def measure(inputs, feature):
    """Seconds through the API, the command and the page; the peer's two; and the command's peak MB."""
    files, output = feature.files(inputs), inputs.folder / f"out.{feature.extension}"
    peer = np.sum([measure_peer(inputs) for measure_peer in feature.peers], axis=0)

    def afresh(work):
        shutil.rmtree(Path(os.environ["SINEWY_CACHE"], "tracks"), ignore_errors=True)
        return clocked(work)

    if inputs.seconds < 60:
        feature.workflow(*files, output)
    api, status = afresh(lambda: feature.workflow(*files, output)), []
    command = [sys.executable, "-c", PEAK, *feature.command.split(), *files, "-o", output]
    cold = afresh(lambda: status.extend(subprocess.check_output(command, text=True).split()))
    page = time_job(feature.job, files[-1]) if feature.job else np.nan
    return api, cold, page, *peer, int(status[status.index("VmHWM:") + 1]) / 1024


def row(inputs, name):
    repeats = 3 if inputs.seconds < 60 else 1
    measured = [measure(inputs, FEATURES[name]) for _ in range(repeats)]
    api, cold, page, start, work, peak = np.median(measured, axis=0).tolist()
    return {
        "feature": name,
        "API s": api,
        "command s": cold,
        "page s": page,
        "peer s": work,
        "API ×": work / api,
        "command ×": (start + work) / cold,
        "page ×": work / page,
        "command's peak MB": round(peak),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, nargs="+", default=[5, 600])
    parser.add_argument("--only", nargs="+", choices=FEATURES)
    asked = parser.parse_args()
    # As pip does when it installs a package, and has done for the peers.
    compileall.compile_dir(Path(sinewy.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SINEWY_ASSETS"] = str(ASSETS["demo clip"].path.parent)
        os.environ["SINEWY_CACHE"] = scratch
        for length in asked.seconds:
            given = Inputs(Path(tempfile.mkdtemp(dir=scratch)), length)
            rows = [row(given, name) for name in asked.only or FEATURES]
            show_tables([Table(f"{length} s of input", rows)], as_json=False)
