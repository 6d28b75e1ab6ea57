"""Test videos, cut and composed from the demo's dancer, who stands before a blue screen."""

from fractions import Fraction
from functools import cache
from itertools import islice

import av
import numpy as np
from PIL import Image

from sinewy.io.video import Video
from sinewy.runtime.assets import asset_path

RATE = 25
SIZE = (512, 496)


@cache
def dancer():
    """Twelve seconds of (496, 512, 3) frames."""
    with Video(asset_path("demo clip")) as video:
        return [picture for _, picture in islice(video.frames(SIZE), 12 * RATE)]


def cut_out(picture, shirt=None, scale=1.0):
    """The dancer on a clear background, in black or dyed."""
    rgb = picture.astype(int)
    body = rgb[..., 2] - rgb[..., :2].max(axis=2) < 45
    if shirt:
        rgb[body & (rgb.sum(axis=2) < 110)] += shirt
    image = Image.fromarray(np.dstack([rgb.clip(0, 255), 255 * body]).astype(np.uint8))
    return image.resize((round(image.width * scale), round(image.height * scale)))


def stage(size, *people):
    """A grey room with each (cut-out, x of its middle, pixels above the floor) in it, the last in front."""
    room = Image.new("RGB", size, (170, 175, 170))
    for image, x, rise in people:
        room.paste(image, (round(x - image.width / 2), round(size[1] - image.height - rise)), image)
    return np.asarray(room)


def film(path, frames, times=None, *, codec="libx264", pixels="yuv420p", rotation=0, flip=False, **container):
    """Encode frames at the given seconds, or at the dancer's own rate."""
    tick = Fraction(1, RATE if path.suffix == ".avi" else 60000)
    with av.open(path, "w", container_options=container) as output:
        options = {"preset": "ultrafast", "crf": "18", "bf": "2"} | (
            {"x265-params": "log-level=none"} if "265" in codec else {}
        )
        stream = output.add_stream(codec, RATE, options)
        stream.pix_fmt, stream.time_base, stream.codec_context.time_base = pixels, tick, tick
        if rotation or flip:
            stream.set_display_rotation(rotation, hflip=flip)
        for index, picture in enumerate(frames):
            if index == 0:
                stream.height, stream.width = picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")
            frame.pts, frame.time_base = round((index / RATE if times is None else times[index]) / tick), tick
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return path
