"""The Muscles in Action clips: three seconds of one camera's motion with eight channels of EMG."""

import re
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.types import Array
from sinewy.io.store import read_arrays
from sinewy.kinematics.geometry import UP, angle_between, by_name, frame
from sinewy.kinematics.layouts import BODY_25
from sinewy.kinematics.mapping import body_sources, gather
from sinewy.muscles.names import MEASURED, columns
from sinewy.muscles.physics import simulate
from sinewy.train.settings import Settings

RATE = 10.0
FRAMES = 30
OFFICIAL = "MIADatasetOfficial"
LONGEST_LAG = 18  # frames
_OVERLAP_STEP = 5  # frames between clips that overlap
_RESTING = 0.02
_LEAST_RANGE = 0.12


@dataclass(frozen=True, eq=False)
class Clips:
    """Arrays with one row a clip.

    Attributes:
        camera: (clips, 30, BODY joints, 3) as stored: metres about the hips, y down.
        pixels: (clips, 30, BODY joints, 2) where the data has them.
        positions: as `camera`, but upright, Y up, with the lower ankle on the floor.
        emg: (clips, 30, 8) in the sensor's units. After `load_mia` the lag is removed, which
            leaves NaN at each clip's end.
        lag: seconds removed.
        rest, full_scale: (clips, 8), the subject's EMG at an activation of 0, and from 0 to 1.
    """

    subject: Array
    exercise: Array
    clip_id: Array
    held_out: Array
    camera: Array
    pixels: Array | None
    positions: Array
    emg: Array
    lag: Array
    rest: Array
    full_scale: Array

    def __len__(self) -> int:
        return len(self.subject)

    @property
    def activation(self) -> Array:
        """(clips, 30, 8) EMG on the encoder's scale."""
        return np.asarray(np.clip((self.emg - self.rest[:, None]) / self.full_scale[:, None], 0, 1))

    def pick(self, which: Array) -> "Clips":
        rows = {field.name: getattr(self, field.name) for field in fields(self)}
        return replace(self, **{name: row[which] for name, row in rows.items() if row is not None})

    def motion(self, index: int) -> Motion:
        return Motion(np.arange(FRAMES) / RATE, self.positions[index])


def _to_body(joints: Array) -> Array:
    flat = gather(joints.reshape(-1, *joints.shape[2:]), body_sources(BODY_25.joints))
    return flat.reshape(len(joints), FRAMES, *flat.shape[1:])


def _upright(camera: Array, subject: Array) -> Array:
    """Each subject turned so that, standing straight, the neck is over the ankles, and put on the floor."""
    positions = camera * [1, -1, -1]
    for person in np.unique(subject):
        at = by_name(positions[subject == person])
        line = at["neck"] - (at["ankle_l"] + at["ankle_r"]) / 2
        tall = line[..., 1] >= np.percentile(line[..., 1], 85)
        up = line[tall].mean(axis=0)
        if angle_between(up, UP) < 25:
            positions[subject == person] = positions[subject == person] @ frame(np.array([1.0, 0, 0]), up).T
    at = by_name(positions)
    feet = (at["ankle_l"] + at["ankle_r"]) / 2
    feet[..., 1] = np.minimum(at["ankle_l"][..., 1], at["ankle_r"][..., 1]) - 0.08
    return np.asarray(positions - feet[:, :, None])


def _split(subject: Array, clip_id: Array, emg: Array) -> tuple[Array, Array]:
    """Held out: every third clip or, where clips overlap, the last third of each stretch.

    Also which clips to keep, since those that straddle a split belong to neither side.
    """
    held_out, keep = np.arange(len(subject)) % 3 == 2, np.ones(len(subject), bool)
    overlaps = (emg[:-1, _OVERLAP_STEP:] == emg[1:, :-_OVERLAP_STEP]).all(axis=(1, 2)) & (
        np.diff(clip_id) == 1
    )
    for stretch in np.split(np.arange(len(subject)), np.flatnonzero(~overlaps) + 1):
        if len(stretch) > 1:
            first = round(len(stretch) * 2 / 3)
            held_out[stretch] = np.arange(len(stretch)) >= first
            keep[stretch[max(0, first - FRAMES // _OVERLAP_STEP + 1) : first]] = False
    return held_out, keep


def _number(name: str) -> int:
    return int(re.sub(r"\D", "", name) or 0)


def _read_official(root: Path) -> dict[str, Array]:
    folders = [path.parent for path in root.glob("*/Subject*/*/*/emgvalues.npy")]
    folders.sort(key=lambda folder: (_number(folder.parts[-3]), folder.parts[-2], _number(folder.name)))
    if not folders:
        raise SinewyError(f"{root} has no clips under train/SubjectN/Exercise/id/")

    def stack(name: str, *shape: int) -> Array:
        try:
            return np.stack([np.load(folder / name)[:FRAMES, : shape[0]] for folder in folders]).reshape(
                len(folders), FRAMES, *shape
            )
        except (ValueError, EOFError, IndexError) as error:
            raise SinewyError(f"a {name} under {root} is damaged, or is not {FRAMES} frames long") from error

    found = {
        "subject": np.array([_number(folder.parts[-3]) for folder in folders]),
        "exercise": np.array([folder.parts[-2] for folder in folders]),
        "clip_id": np.array([_number(folder.name) for folder in folders]),
        "val": np.array([folder.parts[-4] == "val" for folder in folders]),
        "emg": stack("emgvalues.npy", len(MEASURED)),
        "joints3d": stack("joints3d.npy", 25, 3),
    }
    if all((folder / "joints2d.npy").exists() for folder in folders):
        found["joints2d"] = stack("joints2d.npy", 25, 2)
    return found


def _read_packed(root: Path) -> dict[str, Array]:
    files = sorted(root.glob("Subject*.npz"), key=lambda path: _number(path.stem))
    if not files:
        raise SinewyError(f"{root} has neither {OFFICIAL} nor SubjectN.npz files")
    parts = [read_arrays(path) for path in files]
    found = {name: np.concatenate([part[name] for part in parts]) for name in ("clip_id", "emg", "joints3d")}
    subject = np.repeat([_number(path.stem) for path in files], [len(part["emg"]) for part in parts])
    return found | {"subject": subject, "exercise": np.full(len(subject), "Squat"), "val": subject < 0}


def read_mia(folder: Path) -> Clips:
    """The clips as recorded, from the official layout or from one `SubjectN.npz` a subject."""
    root = folder / OFFICIAL if (folder / OFFICIAL).is_dir() else folder
    found = (
        _read_official(root) if (root / "train").is_dir() or (root / "val").is_dir() else _read_packed(root)
    )
    subject, emg, camera = found["subject"], found["emg"].astype(float), _to_body(found["joints3d"])
    held_out, keep = _split(subject, found["clip_id"], emg)
    clips = Clips(
        subject=subject,
        exercise=found["exercise"],
        clip_id=found["clip_id"],
        held_out=found["val"] if found["val"].any() else held_out,
        camera=camera,
        pixels=_to_body(found["joints2d"]) if "joints2d" in found else None,
        positions=_upright(camera, subject),
        emg=emg,
        lag=np.zeros(len(emg)),
        rest=np.zeros_like(emg[:, 0]),
        full_scale=np.ones_like(emg[:, 0]),
    )
    return clips if found["val"].any() or held_out[keep].all() else clips.pick(keep)


def knee_flexion(positions: Array) -> Array:
    """(..., 2) degrees, left then right."""
    at = by_name(positions)
    legs = [
        (at[f"knee_{side}"] - at[f"hip_{side}"], at[f"ankle_{side}"] - at[f"knee_{side}"]) for side in "lr"
    ]
    return np.stack([angle_between(*leg) for leg in legs], axis=-1)


def _lag(clips: Clips) -> int:
    """The frames by which the quadriceps' EMG trails knee flexion, in squats if there are any."""
    squats = np.char.find(np.char.lower(clips.exercise), "squat") >= 0
    clips = clips.pick(squats) if squats.any() else clips
    knees, emg = knee_flexion(clips.positions).sum(axis=2), clips.emg[..., columns("quadriceps")].sum(axis=2)
    matches = [
        np.corrcoef(knees[:, : FRAMES - lag].ravel(), emg[:, lag:].ravel())[0, 1]
        for lag in range(LONGEST_LAG + 1)
    ]
    return int(np.argmax(np.nan_to_num(matches)))


def aligned(clips: Clips) -> Clips:
    """The clips with one lag removed and one scale set for each subject, from training clips alone.

    EMG has no absolute scale, so a channel's usual range is taken to be the teacher's.
    """
    emg, lag = np.full_like(clips.emg, np.nan), clips.lag.copy()
    rest, full_scale = clips.rest.copy(), clips.full_scale.copy()
    for person in np.unique(clips.subject):
        own = clips.subject == person
        training = np.flatnonzero(own & ~clips.held_out)
        if not len(training):
            raise SinewyError(f"subject {person} has no training clips from which to find the lag of the EMG")
        sample = training[:: max(1, len(training) // 20)]
        taught = np.stack([simulate(clips.motion(index)).values[:, : len(MEASURED)] for index in sample])
        frames = _lag(clips.pick(training))
        emg[own, : FRAMES - frames], lag[own] = clips.emg[own, frames:], frames / RATE
        low, high = np.percentile(clips.emg[training], [5, 95], axis=(0, 1))
        peak = np.percentile(taught, 95, axis=(0, 1)).reshape(2, -1).mean(axis=0)
        full_scale[own] = np.maximum(high - low, 1) / np.tile(np.maximum(peak - _RESTING, _LEAST_RANGE), 2)
        rest[own] = low - _RESTING * full_scale[own]
    return replace(clips, emg=emg, lag=lag, rest=rest, full_scale=full_scale)


def load_mia(settings: Settings) -> Clips:
    """The full archive, if the data folder is or holds it, or else the squats; aligned."""
    root = settings.dataset("")
    archives = [folder for folder in (root / OFFICIAL, root / "emg" / OFFICIAL) if folder.is_dir()]
    if (root / "train").is_dir():
        archives.append(root)
    return aligned(read_mia(archives[0] if archives else settings.dataset("emg/mia_squat")))
