"""A video's sound: reading it, and putting another under the same picture. Time 0 is the first frame."""

import heapq
import io
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from sinewy.core.errors import SinewyError
from sinewy.core.score import SAMPLE_RATE
from sinewy.core.types import Array
from sinewy.io.video import Video, open_video, write_video


def _packets(container: InputContainer) -> Iterator[av.Packet]:  # type: ignore[type-arg]
    """The picture's packets, as far as the file is whole."""
    with suppress(av.FFmpegError):
        yield from (packet for packet in container.demux(video=0) if packet.size)


def _first_frame_time(path: Path) -> Fraction:
    with open_video(path) as container:
        for packet in container.demux(video=0):
            with suppress(av.FFmpegError):
                for frame in packet.decode():
                    return Fraction((frame.pts or 0) * (container.streams.video[0].time_base or 0))
    raise SinewyError(f"{path.name} has no frame that can be decoded")


def picture_length(path: Path) -> float:
    """Seconds from the first frame to the end of the last, without decoding them."""
    with open_video(path) as container:
        stream = container.streams.video[0]
        usual = 1 / (stream.average_rate or stream.guessed_rate or Fraction(30))
        last, lasts = 0, 0
        for packet in _packets(container):
            if not packet.is_discard:
                # Durations come in the order of decoding, so the last packet has the last frame's.
                last, lasts = max(last, packet.pts or packet.dts or 0), packet.duration or 0
        tick = stream.time_base or Fraction(0)
    return float(last * tick + (lasts * tick or usual) - _first_frame_time(path))


def read_sound(path: Path, seconds: float) -> Array:
    """(samples, 2): this many seconds of the video's own sound, silent where it has none."""
    origin, sound = _first_frame_time(path), np.zeros((round(seconds * SAMPLE_RATE), 2), np.float32)
    with open_video(path) as container:
        streams = [stream for stream in container.streams.audio if stream.codec_context]
        if not streams:
            raise SinewyError(f"{path.name} has no sound of its own")
        resampler, at = av.AudioResampler("flt", "stereo", SAMPLE_RATE), None
        try:
            for decoded in container.decode(streams[0]):
                stamped = round(((decoded.time or 0) - origin) * SAMPLE_RATE)
                # Stamps are rounded, so they are followed only across a real gap.
                at = stamped if at is None or stamped - at > SAMPLE_RATE // 20 else at
                for frame in resampler.resample(decoded):
                    samples = frame.to_ndarray().reshape(-1, 2)
                    room = sound[max(at, 0) : max(at + len(samples), 0)]
                    room[:] = samples[max(-at, 0) :][: len(room)]
                    at += len(samples)
        except (av.FFmpegError, ValueError) as error:
            raise SinewyError(f"the sound of {path.name} is damaged") from error
    return sound


def _can_copy_picture(path: Path, for_browsers: bool) -> bool:
    """Whether MP4 can hold the picture as it is: the codec must fit, and each packet have its time."""
    with open_video(path) as container, av.open(io.BytesIO(), "w", format="mp4") as output:
        context = container.streams.video[0].codec_context
        if context.codec.canonical_name not in ({"h264"} if for_browsers else output.supported_codecs):
            return False
        # AVI does not record the order in which H.264's frames are shown.
        if container.format.name == "avi" and context.has_b_frames and context.name != "mpeg4":
            return False
        stamps = [(packet.dts, packet.pts) for packet in _packets(container)]
    decoding = [dts for dts, _ in stamps if dts is not None]
    in_order = all(pts is not None and (dts is None or dts <= pts) for dts, pts in stamps)
    return in_order and bool((np.diff(decoding) > 0).all())


def write_scored(path: Path, video: Path, sound: Array, *, for_browsers: bool = False) -> bool:
    """Write an MP4 of the video's picture and the (samples, 2) sound. True if the picture could be copied.

    `for_browsers` copies H.264 alone, the one codec that they all play.
    """
    if _can_copy_picture(video, for_browsers):
        # The muxer has the last word on what it can hold.
        with suppress(av.FFmpegError):
            _join(path, video, sound)
            return True
    with tempfile.TemporaryDirectory() as folder, Video(video) as source:
        picture = Path(folder) / "picture.mp4"
        width, height = (side + side % 2 for side in source.size)
        write_video(picture, _held_to_the_end(source, (width, height), len(sound) / SAMPLE_RATE))
        _join(path, picture, sound)
    return False


def _held_to_the_end(source: Video, size: tuple[int, int], end: float) -> Iterator[tuple[float, Array]]:
    """The frames, with the last repeated if it is shown for long, as in many a GIF."""
    for frame in source.frames(size, most_per_second=1000):
        yield frame
    closing = end - (source.times[1] - source.times[0] if len(source.times) > 1 else 0)
    if closing > frame[0] + 0.02:
        yield closing, frame[1]


def _join(path: Path, video: Path, sound: Array) -> None:
    origin = _first_frame_time(video)
    with (
        open_video(video) as source,
        av.open(f"file:{path}", "w", format="mp4", container_options={"movflags": "+faststart"}) as output,
    ):
        template = source.streams.video[0]
        picture = output.add_stream_from_template(template, opaque=True)
        if template.codec_context.name == "hevc":
            picture.codec_context.codec_tag = "hvc1"  # Apple's players refuse the default tag
        audio = output.add_stream(
            "aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout="stereo", bit_rate=192_000
        )

        def copied() -> Iterator[tuple[float, av.Packet]]:  # type: ignore[type-arg]
            shift = round(origin / (template.time_base or 1))
            for packet in _packets(source):
                packet.pts = (packet.pts or 0) - shift
                packet.dts = None if packet.dts is None else packet.dts - shift
                time = float((packet.dts or 0) * packet.time_base)
                packet.stream = picture
                yield time, packet

        def encoded() -> Iterator[tuple[float, av.Packet]]:  # type: ignore[type-arg]
            for start in range(0, len(sound), SAMPLE_RATE):
                samples = np.ascontiguousarray(sound[start : start + SAMPLE_RATE].T, np.float32)
                frame = av.AudioFrame.from_ndarray(samples, "fltp", "stereo")
                frame.sample_rate, frame.pts = SAMPLE_RATE, start
                yield from ((start / SAMPLE_RATE, packet) for packet in audio.encode(frame))
            yield from ((np.inf, packet) for packet in audio.encode(None))

        for _, packet in heapq.merge(copied(), encoded(), key=lambda timed: timed[0]):
            output.mux(packet)
