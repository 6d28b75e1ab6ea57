"""What the benchmarks share: a stopwatch, peers' environments, and test footage of any size and length."""

import json
import os
import subprocess
import time
import venv
import zipfile
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np

from sinewy.io.video import Video
from sinewy.runtime.assets import asset_path


class Timed(NamedTuple):
    """Seconds by the clock, and of CPU with that of finished child processes."""

    result: Any
    wall: float
    cpu: float


def timed(work, *arguments, **options):
    def clocks():
        spent = os.times()
        return np.array(
            [time.perf_counter(), time.process_time() + spent.children_user + spent.children_system]
        )

    start = clocks()
    result = work(*arguments, **options)
    return Timed(result, *(clocks() - start).tolist())


def peer_python(requirement):
    """The interpreter of an environment that holds one peer and nothing of ours."""
    folder = Path(__file__).parents[1] / ".peers" / requirement.partition("=")[0]
    python = folder / "bin" / "python"
    if not python.exists():
        venv.create(folder, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "-q", requirement], check=True)
    return python


def _run_peer(python, script, *arguments):
    command = [python, Path(__file__).with_name(script), *map(str, arguments)]
    return json.loads(
        subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()[-1]
    )


def run_mediapipe(video, output):
    """Seconds to `start`, and `wall` and `cpu` seconds for the video. Its landmarks go to `output`."""
    models = asset_path("pose detector"), asset_path("pose landmarks")
    return _run_peer(peer_python("mediapipe==1.5.0"), "mediapipe_peer.py", *models, video, output)


def run_opensim(data, seconds):
    """`frames`, `wall` and `cpu` of static optimisation on the balancing trial, on Pose2Sim's model."""
    python = peer_python("opensim==4.6")
    folder, model = python.parents[1], "Pose2Sim/OpenSim_Setup/Model_Pose2Sim_muscles_flex.osim"
    if not (folder / model).exists():
        download = [python, "-m", "pip", "download", "-q", "--no-deps", "-d", folder, "pose2sim==0.10.49"]
        subprocess.run(download, check=True)
        with zipfile.ZipFile(next(folder.glob("pose2sim*.whl"))) as wheel:
            wheel.extract(model, folder)
    angles = data / "video/pose2sim_single_ik.mot"
    return _run_peer(python, "opensim_peer.py", folder / model, angles, 0.5, 0.5 + seconds)


def reencode(source, target, height, seconds, start=0):
    """A stretch of `source`, played to and fro to last `seconds`, as 16:9 H.264 at 30 frames a second."""
    with Video(source) as video:
        frames = [
            picture
            for time, picture in video.frames((360 * video.size[0] // video.size[1], 360))
            if time >= start
        ]
    margin = max(0, 640 - frames[0].shape[1]) // 2
    with av.open(target, "w") as output:
        # A phone's settings: high profile, no B frames, about 12 Mbit/s at 1080p.
        stream = output.add_stream("libx264", 30, {"preset": "superfast", "bf": "0"})
        stream.width, stream.height, stream.bit_rate = height * 16 // 9, height, 10 * height**2
        for picture in islice(cycle(frames + frames[::-1]), 30 * seconds):
            wide = np.pad(picture, ((0, 0), (margin, margin), (0, 0)), "edge")
            output.mux(stream.encode(av.VideoFrame.from_ndarray(wide, "rgb24")))
        output.mux(stream.encode())
    return target
