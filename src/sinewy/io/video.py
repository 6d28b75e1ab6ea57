"""Reading and writing video."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import ColorRange, VideoReformatter

from sinewy.core.errors import SinewyError
from sinewy.core.picture import Picture
from sinewy.core.threads import ahead
from sinewy.core.types import Array

LONGEST_VIDEO = 6 * 3600
LONGEST_SIDE = 8192
_TRACKED_SIDE = 1920
# Red's and blue's shares of the luma, by FFmpeg's number for the colour space: BT.709 and BT.2020.
_LUMA, _BT_601 = {1: (0.2126, 0.0722), 9: (0.2627, 0.0593)}, (0.299, 0.114)
# Containers that hold their own pictures. A playlist would make the decoder open other files.
_LOCAL_ONLY = {"format_whitelist": "mov,matroska,avi,gif,mpeg,mpegts,asf", "protocol_whitelist": "file"}


def open_video(path: Path) -> InputContainer:
    """Open a local video file that is within the limits, and nothing that it points to."""
    path.stat()
    try:
        container = av.open(f"file:{path}", container_options=_LOCAL_ONLY, metadata_errors="ignore")
    except av.FFmpegError as error:
        raise SinewyError(
            f"{path.name} is not a video, or was cut short before its index was written"
        ) from error
    streams = container.streams.video
    if not streams or not streams[0].codec_context:
        fault = "has no picture that can be decoded"
    elif max(streams[0].width, streams[0].height) > LONGEST_SIDE:
        fault = f"is {streams[0].width}×{streams[0].height}; the limit is {LONGEST_SIDE} pixels a side"
    elif (container.duration or 0) / av.time_base > LONGEST_VIDEO:
        fault = f"is longer than the limit of {LONGEST_VIDEO // 3600} hours"
    else:
        return container
    container.close()
    raise SinewyError(f"{path.name} {fault}")


class Video:
    """One pass through a video, as a player shows it. Time 0 is the first frame.

    Attributes:
        size: (width, height) of the upright picture.
        first: the first frame, as decoded.
        duration: seconds, as the file states; 0 if it does not.
        times: seconds of every frame decoded so far.
        damaged: whether a part could not be decoded or went back in time, or the file ended early.
    """

    _THREADS = "AUTO"

    def __init__(self, path: Path, container: InputContainer | None = None) -> None:
        self._container = container or open_video(path)
        self._stream = stream = self._container.streams.video[0]
        stream.thread_type = self._THREADS
        self.rate = float(stream.average_rate or stream.guessed_rate or 30)
        self.times: list[float] = []
        self.damaged = False

        decoded = self._decode()
        first = next(decoded, None)
        if first is None:
            self._container.close()
            raise SinewyError(f"{path.name} has no frame that can be decoded")
        self.first, self._frames = first, chain([first], decoded)
        self.duration = _stated_duration(self._container, first)
        self._turn = _display_turn(first)
        self._stored_size = np.array([first.width * float(stream.sample_aspect_ratio or 1), first.height])
        width, height = np.abs(self._turn) @ self._stored_size
        self.size = round(width), round(height)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def _decode(self) -> Iterator[av.VideoFrame]:
        try:
            for packet in self._container.demux(self._stream):
                try:
                    yield from packet.decode()
                except av.FFmpegError:
                    self.damaged = True
        except av.FFmpegError:
            self.damaged = True

    def _timed(self, most_per_second: float) -> Iterator[tuple[float, av.VideoFrame]]:
        origin, due, passed_over = None, 0.0, None
        for frame in self._frames:
            # AVI stores no presentation times, and those guessed for reordered frames are out of order.
            stamp = frame.dts if self._container.format.name == "avi" else frame.pts
            if stamp is None:
                time = self.times[-1] + 1 / self.rate if self.times else 0.0
            else:
                origin = stamp if origin is None else origin
                time = float((stamp - origin) * (self._stream.time_base or 0))
            if self.times and time <= self.times[-1]:
                self.damaged |= time < self.times[-1] - 1  # as where two clips were joined byte by byte
                continue
            if time > LONGEST_VIDEO:
                raise SinewyError(f"the video is longer than the limit of {LONGEST_VIDEO // 3600} hours")
            self.times.append(time)
            passed_over = (time, frame) if time < due else None
            if time >= due:
                due = time + 0.8 / most_per_second
                yield time, frame
        if passed_over:
            yield passed_over
        held = float((frame.duration or 0) * (self._stream.time_base or 0))
        self.damaged |= self.times[-1] + held < self.duration - max(0.5, 3 / self.rate)

    def picture_maker(self) -> Callable[[float, av.VideoFrame], Picture]:
        """Makes frames for the tracker: as decoded, but for odd pixel formats and sizes over 1080p."""
        shrink = min(1.0, _TRACKED_SIDE / self._stored_size.max())
        width, height = np.maximum(2, self._stored_size * shrink).astype(int).tolist()
        scaled = self._turn.T * (np.array([width, height]) / self._stored_size)[:, None]
        to_stored = np.column_stack([scaled, np.array([width, height]) / 2 - scaled @ self.size / 2])
        converter = VideoReformatter()

        def make(time: float, frame: av.VideoFrame) -> Picture:
            # Both of these have the planes wanted. The converter keeps a frame's range and colour matrix.
            planar = "yuvj420p" if frame.format.name == "yuvj420p" else "yuv420p"
            frame = converter.reformat(frame, width, height, planar, threads=1)
            y, u, v = (
                np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)  # type: ignore[call-overload]
                for plane in frame.planes
            )
            full_range = planar == "yuvj420p" or frame.color_range == ColorRange.JPEG
            return Picture(
                time, self.size, (y, u, v), to_stored, full_range, _LUMA.get(frame.colorspace, _BT_601)
            )

        return make

    def rgb_maker(self, size: tuple[int, int]) -> Callable[[av.VideoFrame], Array]:
        """Makes upright (height, width, 3) RGB pictures, scaled to `size` (width, height)."""
        sideways = self._turn[0, 0] == 0
        width, height = size[::-1] if sideways else size
        across, down = self._turn.sum(axis=1)
        converter = VideoReformatter()

        def make(frame: av.VideoFrame) -> Array:
            rgb = converter.reformat(frame, width, height, "rgb24", threads=1).to_ndarray()
            return np.ascontiguousarray((rgb.swapaxes(0, 1) if sideways else rgb)[::down, ::across])

        return make

    def size_within(self, longest: int) -> tuple[int, int]:
        """The picture's size with even sides, shrunk if need be to `longest` pixels a side."""
        width, height = (2 * max(1, round(side * min(1, longest / max(self.size)) / 2)) for side in self.size)
        return width, height

    def pictures(self, most_per_second: float = 60) -> Iterator[Picture]:
        """Frames for the tracker."""
        make = self.picture_maker()
        return (make(time, frame) for time, frame in self._timed(most_per_second))

    def frames(self, size: tuple[int, int], most_per_second: float = 60) -> Iterator[tuple[float, Array]]:
        """Seconds and the upright RGB picture of `size` (width, height)."""
        make = self.rgb_maker(size)
        return ((time, make(frame)) for time, frame in self._timed(most_per_second))


def _stated_duration(container: InputContainer, first: av.VideoFrame) -> float:
    """Seconds of picture, by a record that stays as it was if the file is cut short; 0 with none."""
    stream = container.streams.video[0]
    tick = float(stream.time_base or 0)
    if container.format.name == "avi":
        return max(stream.frames - (first.dts or 0), 0) * tick
    # Matroska's tag gives the time at which the stream ends.
    end = re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", stream.metadata.get("DURATION", ""))
    if end and not stream.duration:
        return max(3600 * int(end[1]) + 60 * int(end[2]) + float(end[3]) - (first.pts or 0) * tick, 0)
    return (stream.duration or 0) * tick


def _display_turn(frame: av.VideoFrame) -> Array:
    """(2, 2) quarter turns and flips from stored (x, y) to shown (x, y), by the rotation tag."""
    tag = frame.side_data.get("DISPLAYMATRIX")
    matrix = np.frombuffer(bytes(tag), np.int32).reshape(3, 3)[:2, :2].T if tag else np.eye(2)
    sideways = abs(matrix[0, 1]) > abs(matrix[0, 0])
    return np.where(matrix < 0, -1, 1) * np.eye(2, dtype=int)[:: -1 if sideways else 1]


def write_video(
    path: Path, frames: Iterable[tuple[float, Array]], *, metadata: Mapping[str, str] | None = None
) -> None:
    """H.264 MP4 from (seconds, (height, width, 3) RGB) with even sides. Drawing overlaps encoding."""
    tick, converter = Fraction(1, 90_000), VideoReformatter()
    flags = {"movflags": "+faststart+use_metadata_tags"}
    with (
        av.open(f"file:{path}", "w", format="mp4", container_options=flags) as container,
        ahead(frames, 4) as drawn,
    ):
        container.metadata.update(metadata or {})
        first = list(islice(drawn, 2))
        step = (first[-1][0] - first[0][0]) or 1 / 30
        options = {"preset": "ultrafast", "crf": "21"}
        stream = container.add_stream("libx264", Fraction(1 / step).limit_denominator(1001), options)
        stream.height, stream.width = first[0][1].shape[:2]
        stream.pix_fmt, stream.time_base, stream.codec_context.time_base = "yuv420p", tick, tick
        stream.codec_context.colorspace = 6  # BT.601, which the converter uses; players guess otherwise

        def encode(frame: av.VideoFrame | None) -> None:
            for packet in stream.encode(frame):
                packet.duration = round(step / tick)
                container.mux(packet)

        for time, rgb in chain(first, drawn):
            frame = av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(rgb), "rgb24")
            frame = converter.reformat(frame, format="yuv420p", threads=1)
            frame.pts, frame.time_base = round(time / tick), tick
            encode(frame)
        encode(None)
