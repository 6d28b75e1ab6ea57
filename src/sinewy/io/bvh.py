"""Reading BVH. Any joint may have position channels, as suits and Blender write them."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.reading import Reading
from sinewy.core.types import Array
from sinewy.io import limits
from sinewy.io.clock import NoClockError
from sinewy.io.points import Points, check_size
from sinewy.kinematics.geometry import length
from sinewy.kinematics.rigid import turned

_CHANNELS = {
    f"{axis}{kind}": (index, kind) for index, axis in enumerate("xyz") for kind in ("position", "rotation")
}


@dataclass
class _Joint:
    name: str
    parent: int
    offset: Array = field(default_factory=lambda: np.zeros(3))
    channels: list[tuple[int, str]] = field(default_factory=list)


def _hierarchy(lines: Iterator[str], name: str) -> list[_Joint]:
    joints: list[_Joint] = []
    open_joints = [-1]
    for line in lines:
        keyword, *words = line.replace("{", " ").split() or [""]
        match keyword.upper():
            case "ROOT" | "JOINT" | "END":
                label = f"{joints[open_joints[-1]].name}_end" if keyword.upper() == "END" else " ".join(words)
                joints.append(_Joint(label, open_joints[-1]))
                open_joints.append(len(joints) - 1)
                limits.within(limits.POINTS, len(joints), "joints or more", name)
            case "OFFSET":
                joints[-1].offset = np.array([word.replace(",", ".") for word in words], float).reshape(3)
            case "CHANNELS":
                joints[-1].channels = [_CHANNELS[word.lower()] for word in words[1:]]
            case "}":
                open_joints.pop()
            case "MOTION" if joints and open_joints == [-1]:
                return joints
    raise ValueError


def read_bvh(path: Path, reading: Reading) -> Points:
    limits.check_file(path)
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = filter(str.strip, iter(lambda: file.readline(limits.LINE_BYTES), ""))
        try:
            joints = _hierarchy(lines, path.name)
            promised, step = (float(next(lines, "").split(":")[1].replace(",", ".")) for _ in range(2))
        except (ValueError, LookupError) as error:
            raise SinewyError(
                f"{path.name} is not a BVH file: its HIERARCHY or MOTION header is damaged"
            ) from error
        width = sum(len(joint.channels) for joint in joints)
        check_size(promised, len(joints), path.name)
        rows = [line.replace(",", ".") for line in lines]
    check_size(len(rows), len(joints), path.name)
    if rows and len(rows[-1].split()) < width:
        rows.pop()
    try:
        with warnings.catch_warnings(action="ignore"):
            values = np.loadtxt(rows, ndmin=2).reshape(len(rows), width)
    except ValueError as error:
        raise SinewyError(f"{path.name} has a frame that is not {width} numbers") from error
    if not rows:
        raise SinewyError(f"{path.name} has no frames")
    rate = 1 / step if 1e-6 < step < 100 else reading.rate
    if not rate:
        raise NoClockError(path.name)
    # A frame time of 0.0333333 means 30 a second.
    rate = round(rate) if abs(round(rate) / rate - 1) < 2e-4 else rate
    notes = [f"The header promises {promised:.0f} frames, but there are {len(rows)}."] * (
        promised > len(rows)
    )
    positions = _forward(joints, values)
    jumps = length(np.diff(positions[:12] - positions[:12, :1], axis=0)).max(axis=1)
    if len(jumps) > 5 and jumps[0] > max(10 * jumps[1:].max(), 0.15 * np.ptp(positions[0], axis=0).max()):
        positions[0] = np.nan
        notes.append("The first frame is a reference pose, and was left empty.")
    return Points(
        "BVH", np.arange(len(rows)) / rate, positions, [joint.name for joint in joints], notes=notes
    )


def _forward(joints: list[_Joint], values: Array) -> Array:
    """(frames, joints, 3) positions from (frames, channels) values."""
    columns = iter(np.ascontiguousarray(values.T))
    places, turns = {-1: np.zeros((3, 1))}, {-1: np.eye(3)[..., None] * np.ones(len(values))}
    last_child = {joint.parent: index for index, joint in enumerate(joints)}
    for index, joint in enumerate(joints):
        offset, above = list(joint.offset), turns[joint.parent]
        turn = above
        for (axis, kind), column in zip(joint.channels, columns, strict=False):
            if kind == "position":
                offset[axis] = column
            else:
                turn = turned(turn, axis, column)
        places[index] = places[joint.parent] + sum(
            axis * along for axis, along in zip(above, offset, strict=True)
        )
        if index in last_child:
            turns[index] = turn
        if last_child[joint.parent] == index:
            del turns[joint.parent]
    return np.array([places[index] for index in range(len(joints))]).transpose(2, 0, 1)
