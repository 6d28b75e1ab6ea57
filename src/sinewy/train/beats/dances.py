"""Dances with true beats: the `dance` sample, and AIST++ in its official layout."""

import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.types import Array
from sinewy.kinematics.layouts import COCO_17
from sinewy.kinematics.mapping import to_body
from sinewy.train.mocap import read_clips
from sinewy.train.settings import Settings

_AIST_RATE = 60


@dataclass(frozen=True, eq=False)
class Dance:
    """A motion to music of a steady tempo, in beats a minute, with a beat at `first_beat` seconds."""

    motion: Motion
    tempo: float
    first_beat: float
    piece: str
    dancer: str
    split: str


def load_dances(settings: Settings, aist: Path | None = None) -> list[Dance]:
    """The official AIST++ annotations if `aist` names them, or else the sample in the research data."""
    if aist:
        return read_aist(aist)
    return [
        Dance(
            motion,
            float(row["bpm"]),
            float(row["first_beat_s"]),
            row["music_id"],
            row["dancer"],
            row["split"],
        )
        for row, motion in read_clips(settings.dataset("dance"))
        if row["beat_label"] == "music"
    ]


class _ArrayUnpickler(pickle.Unpickler):
    """AIST++ is published as pickles. This builds NumPy arrays from them, and can run nothing else."""

    _ALLOWED = frozenset(
        [
            ("numpy", "ndarray"),
            ("numpy", "dtype"),
            ("numpy._core.multiarray", "_reconstruct"),
            ("numpy._core.multiarray", "scalar"),
            ("numpy._core.numeric", "_frombuffer"),
            ("_codecs", "encode"),
        ]
    )

    def find_class(self, module: str, name: str) -> Any:
        module = module.replace("numpy.core", "numpy._core")
        if (module, name) not in self._ALLOWED:
            raise pickle.UnpicklingError(f"{module}.{name} is not an array")
        return super().find_class(module, name)


def _read_keypoints(path: Path) -> Motion:
    try:
        with path.open("rb") as file:
            stored = _ArrayUnpickler(file).load()
        if "keypoints2d" in stored:
            # The first of the nine cameras faces the dancer.
            points: Array = np.array(stored["keypoints2d"][0, :, :, :2], np.float32)
        else:
            points = np.array(stored.get("keypoints3d_optim", stored["keypoints3d"]), np.float32) / 100
    except (pickle.UnpicklingError, EOFError, LookupError, TypeError, ValueError, AttributeError) as error:
        raise SinewyError(f"{path.name} does not hold AIST++ keypoints: {error}") from error
    unit: Any = "px" if points.shape[-1] == 2 else "m"
    return to_body(Motion(np.arange(len(points)) / _AIST_RATE, points, COCO_17, unit))


def _names_in(path: Path) -> set[str]:
    return set(path.read_text("utf-8").split()) if path.is_file() else set()


def read_aist(folder: Path) -> list[Dance]:
    """`keypoints3d/` and `keypoints2d/`, less `ignore_list.txt`. A piece's name fixes its tempo."""
    ignored = _names_in(folder / "ignore_list.txt")
    tested = _names_in(folder / "splits" / "crossmodal_test.txt")
    dances = []
    for path in sorted(folder.glob("keypoints[23]d/g*_s*_c*_d*_m??[0-5]_ch*.pkl")):
        if path.stem not in ignored:
            dancer, piece = path.stem.split("_")[3:5]
            tempo = 110 + 5 * int(piece[3]) if piece.startswith("mHO") else 80 + 10 * int(piece[3])
            split = "test" if any(piece in name for name in tested) else "train"
            dances.append(Dance(_read_keypoints(path), tempo, 0.0, piece, dancer, split))
    if not dances:
        raise SinewyError(f"{folder} has no AIST++ files in keypoints3d/ or keypoints2d/")
    return dances
