"""NumPy files: our motions, stored whole as `.npz`, and other tools' arrays."""

from pathlib import Path

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.reading import Reading
from sinewy.core.signal import Signal
from sinewy.core.skeleton import Skeleton
from sinewy.core.types import Array
from sinewy.io import limits
from sinewy.io.clock import NoClockError, in_order
from sinewy.io.points import NoPointsError, Points, check_size
from sinewy.io.store import DAMAGED_ARRAY, read_array, read_arrays, take_header, write_store
from sinewy.io.unnamed import joint_names

FORMAT_VERSION = 1
_ARRAYS = ("time", "positions", "confidence", "pixels")


def write_npz(path: Path, motion: Motion) -> None:
    arrays = {name: getattr(motion, name) for name in _ARRAYS if getattr(motion, name) is not None}
    header = {"skeleton": vars(motion.skeleton), "unit": motion.unit, "summary": motion.summary}
    write_store(path, "motion", FORMAT_VERSION, arrays, header)


def read_npz(path: Path) -> Motion:
    """A motion that `write_npz` stored."""
    return _stored(read_arrays(path), path)


def _stored(arrays: dict[str, Array], path: Path) -> Motion:
    header = take_header(arrays, path, "motion", FORMAT_VERSION)
    try:
        stored = header["skeleton"]
        skeleton = Skeleton(
            stored["name"], tuple(map(str, stored["joints"])), tuple(map(tuple, stored["bones"]))
        )
        numbers = {name: arrays[name].astype(float, copy=False) for name in _ARRAYS if name in arrays}
        motion = Motion(skeleton=skeleton, unit=header["unit"], summary=dict(header["summary"]), **numbers)
    except (KeyError, TypeError, ValueError) as error:
        raise SinewyError(f"{path.name} is damaged: a part of the motion is missing") from error
    limits.within(limits.MOTION_SECONDS, motion.duration, "seconds", path.name)
    return motion


def _arrays(path: Path) -> dict[str, Array]:
    if path.suffix.lower() == ".npz":
        return read_arrays(path)
    limits.check_file(path)
    try:
        return {"positions": read_array(path.open("rb"), path.stat().st_size)}
    except DAMAGED_ARRAY as error:
        raise SinewyError(f"{path.name} is damaged, or is not a plain array of numbers") from error


def _named(arrays: dict[str, Array], names: str, kinds: str, size: int) -> Array | None:
    found = (arrays[name] for name in names.split() if name in arrays)
    return next((array.ravel() for array in found if array.dtype.kind in kinds and array.size == size), None)


def _time(
    arrays: dict[str, Array], frames: int, reading: Reading, name: str, notes: list[str]
) -> tuple[Array | slice, Array]:
    time = _named(arrays, "time times timestamps t", "fiu", frames)
    if time is not None:
        return in_order(time.astype(float), notes)
    stated = _named(arrays, "fps rate rate_hz frame_rate framerate mocap_framerate", "fiu", 1)
    rate = (reading.rate or 0) if stated is None else float(stated[0])
    if not 0 < rate < np.inf:
        raise NoClockError(name)
    return slice(None), np.arange(frames) / rate


def read_numpy(path: Path, reading: Reading) -> Motion | Points:
    """One of our motions, or the points in a (frames, joints, 2 or 3) array."""
    arrays = _arrays(path)
    return _stored(arrays, path) if "sinewy" in arrays else array_points(arrays, "NumPy", path.name, reading)


def array_points(arrays: dict[str, Array], kind: str, name: str, reading: Reading) -> Points:
    shaped = {
        k: a
        for k, a in arrays.items()
        if a.ndim == 3 and a.shape[2] in (2, 3, 4) and a.size and a.dtype.kind in "fiu"
    }
    usual: list[str] = [
        key for key in ("positions", "joints", "markers", "keypoints", "joints3d") if key in shaped
    ]
    if not usual and len(shaped) != 1:
        held = ", ".join(f"{key} {array.shape}" for key, array in list(arrays.items())[:6])
        raise (NoPointsError if any("names" in key for key in arrays) else SinewyError)(
            f"{name} needs one array of (frames, joints, 2 or 3) numbers, but holds {held}"
        )
    array = shaped[(usual or list(shaped))[0]]
    check_size(len(array), array.shape[1], name)
    notes: list[str] = []
    rows, time = _time(arrays, len(array), reading, name, notes)
    positions, confidence = array[rows].astype(float, copy=False), None
    sample = np.nan_to_num(positions[:: max(len(positions) // 200, 1)])
    # Trackers save x and y in pixels, then a score.
    scored = sample[..., :2].std() > 20 and sample[..., -1].min() >= 0 and 0 < sample[..., -1].max() < 1.5
    if positions.shape[2] == 4 or (positions.shape[2] == 3 and scored):
        positions, confidence = positions[..., :-1], np.fmin(np.fmax(positions[..., -1], 0), 1)
        positions[confidence < 0.1] = np.nan
    named = _named(arrays, "joint_names marker_names names labels", "U", array.shape[1])
    names = joint_names(positions, reading, name) if named is None or reading.skeleton else named.tolist()
    unit = _named(arrays, "unit units", "U", 1)
    return Points(kind, time, positions, names, None if unit is None else unit[0], None, confidence, notes)


def read_numpy_channels(path: Path, reading: Reading) -> Signal:
    """The (frames, channels) array whose columns a list such as `emg_names` names."""
    arrays = _arrays(path)
    tables = [
        array for array in arrays.values() if array.ndim == 2 and array.size and array.dtype.kind in "fiu"
    ]
    for values in tables[:1]:
        names = _named(arrays, "emg_names channel_names channels names", "U", values.shape[1])
        if names is not None and len(tables) == 1:
            notes: list[str] = []
            rows, time = _time(arrays, len(values), reading, path.name, notes)
            summary = {"source": {"format": "NumPy"}, "notes": notes}
            return Signal(time, values[rows].astype(float), tuple(names.tolist()), summary=summary)
    raise SinewyError(f"{path.name} needs one (frames, channels) array and its `channel_names`")
