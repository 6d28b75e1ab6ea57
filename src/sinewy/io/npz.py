"""Motions stored whole, as `.npz`."""

from pathlib import Path

from sinewy.core.motion import Motion
from sinewy.core.skeleton import Skeleton
from sinewy.io.store import read_store, write_store

FORMAT_VERSION = 1


def write_npz(path: Path, motion: Motion) -> None:
    arrays = {name: getattr(motion, name) for name in ("time", "positions", "confidence", "pixels")}
    skeleton = {
        "name": motion.skeleton.name,
        "joints": motion.skeleton.joints,
        "bones": motion.skeleton.bones,
    }
    header = {"skeleton": skeleton, "unit": motion.unit, "summary": motion.summary}
    write_store(path, "motion", FORMAT_VERSION, {k: v for k, v in arrays.items() if v is not None}, header)


def read_npz(path: Path) -> Motion:
    arrays, header = read_store(path, "motion", FORMAT_VERSION)
    stored = header["skeleton"]
    skeleton = Skeleton(stored["name"], tuple(stored["joints"]), tuple(map(tuple, stored["bones"])))
    return Motion(skeleton=skeleton, unit=header["unit"], summary=header["summary"], **arrays)
