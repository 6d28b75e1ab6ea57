"""A camera, or a video that stands in for one."""

import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import NamedTuple

import av
from av.container import InputContainer

from sinewy.core.errors import SinewyError
from sinewy.io.video import Video

_DRIVER = {"darwin": "avfoundation", "win32": "dshow"}.get(sys.platform, "v4l2")
_RATE = 30
# A driver refuses a mode that the camera lacks. Over USB, 720p reaches 30 a second only when compressed.
_MODES: tuple[dict[str, str], ...] = (
    {"framerate": str(_RATE), "video_size": "1280x720"}
    | ({"input_format": "mjpeg"} if _DRIVER == "v4l2" else {}),
    {"framerate": str(_RATE), "video_size": "640x480"},
    {},
)
_SILENCE = 5.0  # seconds without a frame after which a camera counts as unplugged


class Shot(NamedTuple):
    """A frame, its seconds from the first one, and the `time.time()` at which it arrived."""

    time: float
    frame: av.VideoFrame
    arrived: float


class Replay(Video):
    """A video at its own pace."""

    def shots(self, stop: Event) -> Iterator[Shot]:
        """Each frame when it is due, at most about 30 a second, until the end or `stop`."""
        began, clock = time.time(), time.monotonic()
        for at, frame in self._timed(_RATE):
            if stop.wait(clock + at - time.monotonic()):
                return
            del self.times[:-1]
            yield Shot(at, frame, began + at)


class Camera(Video):
    """The camera with this number, counted from 1."""

    _THREADS = "SLICE"  # decoding several frames at once would hold each one back

    def __init__(self, number: int) -> None:
        super().__init__(Path(f"camera {number}"), _open(number))

    def shots(self, stop: Event) -> Iterator[Shot]:
        """Each frame as it arrives, until `stop` or until the camera is unplugged."""
        for at, frame in self._timed(1.5 * _RATE):
            if stop.is_set():
                return
            del self.times[:-1]
            yield Shot(at, frame, time.time())

    def _decode(self) -> Iterator[av.VideoFrame]:
        # macOS says "try again" whenever no frame is ready, and that ends a pass.
        heard = time.monotonic()
        while time.monotonic() - heard < _SILENCE:
            for frame in super()._decode():
                heard = time.monotonic()
                yield frame
            time.sleep(0.003)


def cameras() -> dict[str, str]:
    """The driver's name for each camera, and its description, in the order of their numbers."""
    try:
        devices = av.enumerate_input_devices(_DRIVER)
    except (av.FFmpegError, ValueError):  # The second if FFmpeg was built without the driver.
        return {}
    return {
        device.name: device.description
        for device in sorted(devices, key=lambda device: device.name if _DRIVER == "v4l2" else "")
        if device.media_types != ["audio"] and not device.description.startswith("Capture screen")
    }


def _open(number: int) -> InputContainer:
    found = cameras()
    if not found:
        raise SinewyError("no camera was found; a video file can stand in for one")
    if not 1 <= number <= len(found):
        listed = ", ".join(f"{index} ({name})" for index, name in enumerate(found.values(), start=1))
        raise SinewyError(f"there is no camera {number}; the cameras are {listed}")
    name = list(found)[number - 1]
    for mode in _MODES:
        with suppress(av.FFmpegError):
            return av.open(f"video={name}" if _DRIVER == "dshow" else name, "r", _DRIVER, options=mode)
    raise SinewyError(
        f"camera {number} ({found[name]}) would not start; another program may be using it, "
        "or this one may lack the system's permission"
    )
