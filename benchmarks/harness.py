"""What the benchmarks share: peers' environments, and test footage of any size and length."""

import subprocess
import venv
from itertools import cycle, islice
from pathlib import Path

import av
import numpy as np

from sinewy.io.video import Video


def peer_python(requirement):
    """The interpreter of an environment that holds one peer and nothing of ours."""
    folder = Path(__file__).parents[1] / ".peers" / requirement.partition("=")[0]
    python = folder / "bin" / "python"
    if not python.exists():
        venv.create(folder, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "-q", requirement], check=True)
    return python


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
