"""`sinewy live` on a video that stands in for the camera: its pace on the page, agreement and memory.

python benchmarks/live.py VIDEO...                 pace and agreement
python benchmarks/live.py VIDEO --memory-minutes 60
"""

import argparse
import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import cycle, takewhile
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

import sinewy
from sinewy.core.reading import Reading
from sinewy.io.video import Video, write_video
from sinewy.muscles.effort import WORKING
from sinewy.muscles.estimate import estimate
from sinewy.muscles.posture import on_timestamps
from sinewy.workflows.live import SETTLING, Moment
from sinewy.workflows.live_recording import Recorder
from sinewy.workflows.live_window import Window

REVISED = 0.5  # seconds after which the page's curves no longer change


@contextmanager
def live_command(video, folder, *options):
    """The running command, and its page's address."""
    command = [sys.executable, "-m", "sinewy", "live", video, "-o", folder / "kept.npz", "--no-browser"]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--page-port", "0", *options], **pipes) as process:
        try:
            yield psutil.Process(process.pid), re.search(r"http\S+", process.stderr.readline())[0]
        finally:
            process.terminate()


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def pace(video, folder, seconds):
    """What a browser shows, from the command's second second on."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.add_init_script("shown = []; addEventListener('frame', (event) => shown.push(event.detail))")
        with live_command(video, folder) as (server, address):
            page.goto(address)
            page.wait_for_function("() => shown.length")
            time.sleep(1)
            chromium = [each for each in psutil.Process().children(True) if "chrom" in each.name()]
            page.evaluate("shown = []")
            before = cpu_seconds([server]), cpu_seconds(chromium)
            busy = psutil.cpu_percent(seconds) / 100 * psutil.cpu_count()
            spent = np.subtract((cpu_seconds([server]), cpu_seconds(chromium)), before)
            shown = page.evaluate("shown")
    delays = 1000 * np.percentile([frame["delay"] for frame in shown], [50, 95])
    print(f"  {(len(shown) - 1) / (shown[-1]['time'] - shown[0]['time']):.1f} frames a second on the page")
    print(f"  frame to display: median {delays[0]:.0f} ms, 95th percentile {delays[1]:.0f} ms")
    print(f"  the colours are {1000 * SETTLING:.0f} ms older than their frame")
    ours, browsers = spent / seconds
    print(f"  cores busy: sinewy {ours:.2f}, the browser {browsers:.2f}, others {busy - ours - browsers:.2f}")


def moments(video, seconds):
    """What live mode shows when it drops no frame, which does not depend on the computer."""
    with Video(video) as source:
        recorder, window = Recorder(io.BytesIO(), source.size, Reading()), Window(source.size, None, estimate)
        for picture in takewhile(lambda picture: picture.time < seconds, source.pictures(30)):
            if (pose := recorder.follow(picture)) is not None and (recent := window.add(pose)):
                yield Moment(picture.time, 0, None, *recent)


def agreement(video, seconds):
    """Pearson's r with `estimate_muscles`, of the colours as first shown and of the curves as revised."""
    shown = {SETTLING: [], REVISED: []}
    for moment in moments(video, seconds):
        shown[SETTLING].append([moment.time - SETTLING, *moment.activation])
        then, muscles = np.array([moment.time - REVISED]), moment.muscles
        if then >= muscles.time[0]:
            shown[REVISED].append([*then, *on_timestamps(muscles.time, muscles.values, then)[0]])
    offline = sinewy.estimate_muscles(video)
    for name, rows in zip(("as first shown", "as revised"), map(np.array, shown.values()), strict=True):
        pair = np.stack([rows[:, 1:], on_timestamps(offline.time, offline.values, rows[:, 0])])
        known = np.isfinite(pair).all(axis=0)
        working = np.flatnonzero((np.where(known, pair[1], 0) > WORKING).any(axis=0))
        each = [np.corrcoef(pair[:, known[:, muscle], muscle])[0, 1] for muscle in working]
        overall = np.corrcoef(pair[:, known])[0, 1]
        print(f"  r {name}: {overall:.2f} pooled; mean of {len(each)} working muscles {np.mean(each):.2f}")


def memory(video, folder, minutes, rate):
    """Resident memory while every frame of a long loop of the video is fetched, as the page would."""
    with Video(video) as source:
        pictures = [picture for at, picture in source.frames(source.size_within(480), rate) if at < 30]
    times = np.arange(0, 60 * minutes + 20, 1 / rate)
    write_video(folder / "long.mp4", zip(times, cycle(pictures + pictures[::-1]), strict=False))
    with live_command(folder / "long.mp4", folder) as (server, address):
        frame, due = {"number": 0, "time": 0}, minutes / 12
        while frame["time"] < 60 * minutes + 1:
            options = json.dumps({"after": frame["number"]}).encode()
            with urlopen(f"{address.partition('/?')[0]}/jobs/live-next", options) as answer:
                frame = json.loads(answer.readlines()[-1])["result"] or frame
            if frame["time"] >= 60 * due:
                megabytes = server.memory_info().rss / 1e6
                print(f"  {due:.1f} minutes, {frame['number']} frames: {megabytes:.1f} MB", flush=True)
                due += minutes / 12


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path, nargs="+")
    parser.add_argument("--only", choices=["pace", "agreement"])
    parser.add_argument("--seconds", type=float, default=20, help="how much of each video to use")
    parser.add_argument("--memory-minutes", type=float)
    parser.add_argument("--rate", type=float, default=30, help="frames a second in the run for memory")
    asked = parser.parse_args()
    for video in asked.videos:
        print(video.name)
        with tempfile.TemporaryDirectory() as folder, Video(video) as opened:
            if asked.memory_minutes:
                memory(video, Path(folder), asked.memory_minutes, asked.rate)
                continue
            if asked.only != "agreement":
                pace(video, Path(folder), min(asked.seconds, opened.duration - 3))
            if asked.only != "pace":
                agreement(video, asked.seconds)
