"""Trackers' JSON: OpenPose's file for each frame (a folder or an archive), AlphaPose's and COCO's lists."""

import json
import os
import re
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.reading import Reading
from sinewy.core.types import Array
from sinewy.io import limits
from sinewy.io.clock import NoClockError
from sinewy.io.npz import array_points
from sinewy.io.people import link_people
from sinewy.io.points import Points, check_person, check_size
from sinewy.io.unnamed import joint_names

_NUMBERED = re.compile(r"(.*?)(\d{1,15})(\D*)")
_DIGITS = re.compile(r"\d{1,15}")
_Detections = list[tuple[int, Array]]


def _is_frame(name: str) -> bool:
    return name.lower().endswith(".json") and not name.startswith(".")


def is_openpose_folder(path: Path) -> bool:
    """Whether a folder is one recording, not several."""
    first = next((name for name in os.listdir(path) if _is_frame(name) and _NUMBERED.fullmatch(name)), None)  # noqa: PTH208
    if first is None or not (path / first).is_file():
        return False
    with (path / first).open("rb") as file:
        return first.endswith("_keypoints.json") or b'"people"' in file.read(200)


@contextmanager
def _expecting(name: str, what: str) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        raise SinewyError(f"{name} is not whole JSON: {error}") from error
    except (ValueError, LookupError, TypeError, AttributeError, RuntimeError, OverflowError) as error:
        raise SinewyError(f"{name} is not {what}") from error
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise SinewyError(f"{name} is a damaged archive") from error


def _files(path: Path) -> Iterator[tuple[str, bytes]]:
    """The name and content of each JSON file. An archive is read where it is, never unpacked."""
    total = 0

    def wanted(name: str, size: int) -> bool:
        nonlocal total
        total += size + 512
        limits.within(limits.UNPACKED_BYTES, total, "bytes unpacked", path.name)
        if frame := _is_frame(name.rpartition("/")[2]):
            limits.within(limits.FRAME_FILE_BYTES, size, "bytes in one frame's file", path.name)
        return frame

    if path.is_dir():
        for entry in os.scandir(path):
            if _is_frame(entry.name) and entry.is_file() and wanted(entry.name, entry.stat().st_size):
                with open(entry, "rb", buffering=0) as file:  # noqa: PTH123
                    yield entry.name, file.read()
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as packed:
            for item in [item for item in packed.infolist() if wanted(item.filename, item.file_size)]:
                yield item.filename, packed.read(item)
    else:
        with tarfile.open(path, "r|*") as archive:
            for member in archive:
                if wanted(member.name, member.size) and member.isfile():
                    yield member.name, archive.extractfile(member).read()  # type: ignore[union-attr]


def read_openpose(path: Path, reading: Reading) -> Points:
    detections: _Detections = []
    frames, series, damaged = [], set(), 0
    with _expecting(path.name, "OpenPose's output, with a numbered JSON file for each frame"):
        for name, content in _files(path):
            if not (numbered := _NUMBERED.fullmatch(name)):
                continue
            series.add(numbered[1])
            frames.append(int(numbered[2]))
            try:
                people = json.loads(content)["people"]
            except ValueError:
                damaged += 1
                continue
            for person in people:
                points = person.get("pose_keypoints_2d") or person.get("pose_keypoints", [])
                detections.append((frames[-1], np.array(points, float)))
        if len(series) > 1:
            raise SinewyError(
                f"{path.name} mixes recordings ({', '.join(sorted(series)[:3])}); give each a folder"
            )
        if not frames:
            raise SinewyError(f"{path.name} has no numbered JSON files, as OpenPose writes")
        notes = [f"{damaged} files are not whole JSON; their frames are empty."] * bool(damaged)
        return _follow("OpenPose", frames, detections, None, path.name, reading, notes)


def _compact(entry: dict[str, Any]) -> dict[str, Any]:
    """As an array, a detection takes a quarter of the memory."""
    if "image_id" in entry and "keypoints" in entry:
        entry["keypoints"] = np.array(entry["keypoints"], float)
    return entry


def read_json(path: Path, reading: Reading) -> Points:
    limits.check_file(path, limits.JSON_BYTES)
    with _expecting(path.name, "AlphaPose's or COCO's keypoints, or an array of (frames, joints, 2 or 3)"):
        content = json.loads(path.read_bytes(), object_hook=_compact)
        if isinstance(content, dict) and "people" in content:
            raise SinewyError(f"{path.name} is one frame from OpenPose; give its folder")
        if isinstance(content, dict):
            names = next(
                (kind["keypoints"] for kind in content.get("categories", []) if "keypoints" in kind), None
            )
            images = {image["id"]: image.get("file_name", image["id"]) for image in content.get("images", [])}
            return _listed("COCO", content["annotations"], images, names, path.name, reading)
        first = next(filter(None, content), None)
        if isinstance(first, dict) and "keypoints" in first:
            return _listed("AlphaPose" if "idx" in first else "COCO", content, {}, None, path.name, reading)
        return array_points(_nested(content, first), "JSON array", path.name, reading)


def _nested(frames: list[Any], first: Any) -> dict[str, Any]:
    """Each frame lists its joints, or names them; an empty frame has nobody in it."""

    def place(joint: Any) -> Any:
        return [joint[axis] for axis in "xyz" if axis in joint] if isinstance(joint, dict) else joint

    keys = list(first) if isinstance(first, dict) else range(len(first))
    nobody = [[None] * len(place(first[keys[0]]))] * len(keys)
    positions = [[place(frame[key]) for key in keys] if frame else nobody for frame in frames]
    return {"positions": np.array(positions, float), "names": np.array(keys)}


def _listed(
    kind: str,
    entries: list[Any],
    images: dict[Any, Any],
    names: list[str] | None,
    name: str,
    reading: Reading,
) -> Points:
    def number(image: Any) -> int:
        return image if isinstance(image, int) else int(_DIGITS.findall(image.rsplit(".", 1)[0])[-1])

    detections = [(number(images.get(e["image_id"], e["image_id"])), e.get("keypoints", [])) for e in entries]
    frames = [frame for frame, _ in detections] + [number(image) for image in images.values()]
    return _follow(kind, frames, detections, names, name, reading, [])


def _follow(
    kind: str,
    frames: list[int],
    detections: _Detections,
    names: list[str] | None,
    name: str,
    reading: Reading,
    notes: list[str],
) -> Points:
    """One person's points, from (frame, [x, y, score, ...]) detections."""
    detections = [detection for detection in detections if len(detection[1])]
    if not detections:
        raise SinewyError(f"nobody is in any frame of {name}")
    numbers = np.unique(frames)
    first, step = int(numbers[0]), int(np.gcd.reduce(np.diff(numbers))) or 1
    count = (int(numbers[-1]) - first) // step + 1
    at = (np.array([frame for frame, _ in detections]) - first) // step
    values = np.array([points for _, points in detections], float).reshape(len(at), -1, 3)
    check_size(count, values.shape[1], name)
    limits.within(limits.PEOPLE, Counter(at.tolist()).most_common(1)[0][1], "people in one frame", name)
    if count > 100 * len(numbers):
        raise SinewyError(f"{name} holds separate pictures, not the frames of one recording")
    missed = ~(values[..., 2] > 0.05) | ((values[..., 0] == 0) & (values[..., 1] == 0))
    values[missed] = np.nan
    people = link_people(at, values[..., :2])
    if not people:
        raise SinewyError(f"nobody is in any frame of {name}")
    check_person(len(people), reading, name)
    own = people[(reading.person or 1) - 1]
    if len(people) > 1:
        notes = [*notes, f"{len(people)} people were seen; one was followed (see --person)."]
    person = np.full((count, *values.shape[1:]), np.nan)
    person[at[own]] = values[own]
    if not names or len(names) != person.shape[1] or reading.skeleton:
        names = joint_names(person[..., :2], reading, name)
    if not reading.rate:
        raise NoClockError(name)
    # These trackers number a video's frames from 0, so the times stay those of the video.
    time = (np.arange(count) * step + first * (kind != "COCO" and first < limits.FRAMES)) / reading.rate
    confidence = np.nan_to_num(person[..., 2]).clip(0, 1)
    unit = "px" if np.nanmax(np.abs(values[..., :2])) > 2 else None
    return Points(kind, time, person[..., :2], list(map(str, names)), unit, None, confidence, notes, True)
