"""A made-up dancer, small videos and a song, for the tests of beats and soundtracks."""

from fractions import Fraction

import av
import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.score import SAMPLE_RATE
from sinewy.core.skeleton import BODY

_CENTRE = {"pelvis": (0, 0.92), "neck": (0, 1.42), "head": (0, 1.6), "nose": (0, 1.58)}
_LEFT = {
    "shoulder": (0.18, 1.42),
    "elbow": (0.24, 1.14),
    "wrist": (0.26, 0.9),
    "hip": (0.1, 0.92),
    "knee": (0.1, 0.5),
    "ankle": (0.1, 0.08),
    "heel": (0.1, 0.03),
    "toe": (0.12, 0.02),
}
_PLACES = _CENTRE | {f"{n}_{s}": (x * k, y) for n, (x, y) in _LEFT.items() for s, k in (("l", 1), ("r", -1))}
STANDING = np.array([(*_PLACES[joint], 0.0) for joint in BODY.joints])


def stamping(count, time, size=1.0):
    """A body that lifts each foot and fist in turn and brings them down whenever `count` is whole."""
    positions = np.tile(STANDING, (len(time), 1, 1))
    lift = size * np.sin(np.pi * (count % 1) ** 1.6) ** 1.5
    positions[:, BODY.index(*(j for j in BODY.joints if j[:-2] not in ("ankle", "heel", "toe"))), 1] += (
        0.06 * lift[:, None]
    )
    for parity, side in enumerate("lr"):
        for joint, height in {
            "knee": 0.15,
            "ankle": 0.2,
            "heel": 0.2,
            "toe": 0.2,
            "elbow": 0.12,
            "wrist": 0.35,
        }.items():
            own = height * lift * (np.floor(count) % 2 == parity)
            positions[:, BODY.joints.index(f"{joint}_{side}"), 1:] += own[:, None] * [1, 0.4]
    return Motion(time, positions)


def dancer(tempo=100, seconds=12, *, first=0.25, rate=30):
    time = np.arange(round(seconds * rate)) / rate
    return stamping((time - first) * tempo / 60, time)


def boxer(punches, seconds):
    """A swaying body whose fist stops dead at each of these seconds, and then draws slowly back."""
    time = np.arange(seconds * 30) / 30
    positions = STANDING + 0.1 * np.sin(1.3 * time)[:, None, None] * [1, 0, 0]
    since = time[:, None] - punches
    reach = np.where(
        since < 0, np.clip(1 + since / 0.2, 0, 1) ** 2, 0.5 + 0.5 * np.cos(np.clip(since / 0.6, 0, 1) * np.pi)
    )
    positions[:, BODY.index("elbow_r", "wrist_r"), 2] += reach.sum(axis=1)[:, None] * [0.3, 0.6]
    return Motion(time, positions)


def song(tempo, first, seconds):
    """(samples, 2): a thump on each beat, deepest on the first of four, and a tick between beats."""
    time = np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE
    count = (time - first) * tempo / 60
    since, since_half = count % 1 * 60 / tempo, (count + 0.5) % 1 * 60 / tempo
    noise = np.random.default_rng(0).normal(size=len(time))
    thump = np.sin(2 * np.pi * np.where(count % 4 < 1, 60, 200) * since) + 0.2 * noise
    sound = 0.4 * thump * np.exp(-25 * since) + 0.03 * np.gradient(noise) * np.exp(-60 * since_half)
    return np.column_stack([sound, sound]).astype(np.float32)


def film(
    path, seconds, codec="libx264", *, rate=25, sound=None, rotation=0, delay=0, stamps=None, aspect=None
):
    """A video of a moving bar, whose first frame is stamped `delay` seconds."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, width=64, height=48)
        stream.pix_fmt = {"gif": "rgb8", "mjpeg": "yuvj420p", "prores": "yuv422p10le"}.get(codec, "yuv420p")
        if rotation:
            stream.set_display_rotation(rotation)
        if aspect:
            stream.codec_context.sample_aspect_ratio = aspect
        audio = container.add_stream("aac", SAMPLE_RATE) if sound is not None else None
        for stamp in range(round(seconds * rate)) if stamps is None else stamps:
            picture = np.zeros((48, 64, 3), np.uint8)
            picture[:, stamp % 60 : stamp % 60 + 4] = 255
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts, frame.time_base = stamp + round(delay * rate), Fraction(1, rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
        if audio:
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(sound.T), "fltp", "stereo")
            frame.sample_rate, frame.pts = SAMPLE_RATE, round(delay * SAMPLE_RATE)
            container.mux([*audio.encode(frame), *audio.encode()])
    return path
