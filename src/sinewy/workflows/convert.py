"""Writing a file in another format."""

from pathlib import Path

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.reading import AS_RECORDED, Reading
from sinewy.core.signal import Signal
from sinewy.core.summary import provenance
from sinewy.core.types import Paths
from sinewy.io.formats import MOTION_WRITERS, SIGNAL_WRITERS, read_log, read_motion
from sinewy.io.points import NoPointsError
from sinewy.workflows.inspection import span_of
from sinewy.workflows.load import Source, load_motion, video_of
from sinewy.workflows.outputs import bind, plan_outputs, write_outputs


def convert(
    source: Source | Signal,
    outputs: Paths = (),
    *,
    reading: Reading = AS_RECORDED,
    joints: bool = False,
    lift: bool = False,
    channels: bool = False,
) -> Motion | Signal:
    """Read a file, in seconds and metres with Y up, and write it in other formats.

    Args:
        outputs: `.npz`, `.trc`, `.c3d` or `.bvh` take points; `.sto` and `.mot` take channels; `.csv` takes
            the points if the file has any, and else (or from `.sto` and `.mot`) its channels.
        joints: give the 20 joints that the other commands use, not the file's own points.
        lift: give those joints, with depth estimated if the file is 2D.
        channels: give the channels, such as a C3D's EMG, even if there are points.

    Returns:
        The Motion, or the Signal if only channels were asked for or found.
    """
    planned = plan_outputs(outputs, {**MOTION_WRITERS, **SIGNAL_WRITERS}, [source])
    kinds = {path.suffix.lower() for path in planned}
    needs_points, needs_channels = kinds - SIGNAL_WRITERS.keys(), kinds - MOTION_WRITERS.keys()
    channels = channels or isinstance(source, Signal) or (bool(needs_channels) and kinds == needs_channels)
    channels |= not needs_points and not (joints or lift) and str(source).lower().endswith((".mot", ".sto"))
    if channels and needs_points:
        raise SinewyError(f"{min(needs_points)} holds points; channels go to {' '.join(SIGNAL_WRITERS)}")

    motion = None
    if not (channels or isinstance(source, Signal)):
        on_body = joints or lift or reading.map or reading.mirrored or reading.height or video_of(source)
        try:
            if on_body:
                motion = load_motion(source, reading=reading, need_3d=lift)
            else:
                motion = source if isinstance(source, Motion) else read_motion(Path(source), reading)
        except NoPointsError:
            if needs_points or on_body:
                raise
    writers = bind(MOTION_WRITERS, motion) if motion else {}
    if motion is None or needs_channels:
        signal = _channels(source, reading)
        writers = {**bind(SIGNAL_WRITERS, signal), **writers}
    remarks = write_outputs(planned, writers)
    size = {"points": len(motion.skeleton.joints)} if motion else {"channels": len(signal.names)}
    result = motion or signal
    return result.noting(**span_of(result), **size, provenance=provenance(), **remarks)


def _channels(source: Source | Signal, reading: Reading) -> Signal:
    if isinstance(source, Motion):
        return source.as_signal()
    if isinstance(source, Signal):
        return source
    log = read_log(Path(source), reading)
    text = ", ".join(filter(None, log.text))
    notes = [f"Columns of text are left out: {text}."] * bool(text)
    return log.signal.noting(notes=notes)
