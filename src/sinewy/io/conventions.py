"""Working out a file's person, unit and axes, to give a Motion in metres with Y up, or in pixels."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.reading import METRES, Reading
from sinewy.core.skeleton import BODY, Skeleton
from sinewy.core.types import Array
from sinewy.io import limits
from sinewy.io.points import Points, check_person, check_size, joint_map
from sinewy.kinematics.geometry import USUAL_HEIGHT, dot, finite_median, stature, unit
from sinewy.kinematics.mapping import to_body

# Each turns the named axis upward, and keeps the axes right-handed.
_TURNS = {
    "y": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    "-y": [[1, 0, 0], [0, -1, 0], [0, 0, -1]],
    "z": [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
    "-z": [[1, 0, 0], [0, 0, -1], [0, 1, 0]],
    "x": [[0, -1, 0], [1, 0, 0], [0, 0, 1]],
    "-x": [[0, 1, 0], [-1, 0, 0], [0, 0, 1]],
}


def as_motion(points: Points, name: str, reading: Reading) -> Motion:
    check_size(len(points.time), len(points.names), name)
    limits.within(limits.MOTION_SECONDS, np.ptp(points.time) if len(points.time) else 0, "seconds", name)
    points = _one_person(_with_gaps(points, name), name, reading)
    names = tuple(points.names)
    skeleton = BODY if names == BODY.joints else Skeleton(points.format, names)
    motion = Motion(points.time, points.positions, skeleton, confidence=points.confidence)
    sample = motion.frames(slice(None, None, max(len(motion) // 200, 1)))
    body = np.full((1, len(BODY.joints), motion.dims), np.nan)
    with suppress(SinewyError):  # Points that are not a person can still be converted.
        body = to_body(sample, joint_map(reading)).positions

    notes, stated = list(points.notes), (points.unit or "").lower() or None
    given, up = reading.unit and reading.unit.lower(), (reading.up or "").lower().lstrip("+") or points.up
    size, rising = stature(body), _long_axis(body)
    flat = motion.dims == 2 or not np.nan_to_num(sample.positions[..., 2]).any()
    if not (given or stated) and rising == "-y" and _normalised(sample.positions, body):
        if not reading.picture_size:
            raise SinewyError(
                f"{name} runs from 0 to 1 across a picture; give its size, as --picture 1920x1080"
            )
        pixels = motion.positions[..., :2] * reading.picture_size
        source = {"format": points.format, "unit": "picture"}
        return replace(motion, positions=pixels, unit="px").noting(source=source, notes=notes)
    life_size = 0.5 < size * METRES.get(stated or "m", 1) < 2.6
    if flat and not given and stated != "px" and not life_size and (np.isfinite(size) or not stated):
        notes += [f"The file says {stated}, but is flat and not life-size: read as pixels."] * bool(stated)
        given = "px"
    # MediaPipe's depth in pixels is too poor to keep. A camera's own axes would straddle 0.
    if (
        not (given or stated)
        and rising == "-y"
        and size > 10
        and np.mean(sample.positions[..., :2] < 0) < 0.02
    ):
        given = "px"
    if (given or stated) == "px":
        pixels = motion.positions[..., :2]
        if (up or rising) == "y":
            pixels = pixels * [1, -1]
            notes.append("Y points up in the file, and was turned to point down a picture.")
        source = {"format": points.format, "unit": "px"}
        return replace(motion, positions=pixels, unit="px").noting(source=source, notes=notes)

    found, metres = (given, METRES[given]) if given else _unit(size, stated, sample.positions, notes)
    if flat and np.isfinite(size):
        up = up or ("-y" if rising == "-y" else "y")
        positions = motion.positions[..., :2] * [metres, -metres if up == "-y" else metres]
    else:
        up = up or _up(rising, body * metres, names == BODY.joints, name)
        turn = np.array(_TURNS[up], float)[: motion.dims, : motion.dims] * metres
        if motion.dims == 3 and _left_handed(body):
            turn[0] *= -1
            notes.append("The feet point backward, so the axes are left-handed; X was reversed.")
        positions = motion.positions[..., np.abs(turn).argmax(axis=1)] * turn.sum(axis=1)
    source = {"format": points.format, "unit": found, "up": up}
    return replace(motion, positions=positions).noting(source=source, notes=notes)


def _with_gaps(points: Points, name: str) -> Points:
    """A point that is all zeros was not seen, unless it is the origin that the others are measured from."""
    positions = np.asarray(points.positions, float)
    reach = dot(positions, positions)
    zero = reach == 0
    for index in np.flatnonzero(zero.all(axis=0)).tolist():
        zero[:, index] = not re.search(r"(?i)pelvis|hips|mid_?hip|root", points.names[index])
    # Some systems write 9999999 for a hidden marker.
    hidden = zero | ~(reach < 9e6**2)
    if hidden.all():
        raise SinewyError(f"{name} has no position in any frame")
    positions[hidden] = np.nan
    return replace(points, positions=positions)


def _one_person(points: Points, name: str, reading: Reading) -> Points:
    """Labels such as `Ann:LASI` and `Bob:LASI` belong to two people; a prop's few markers are nobody."""
    subjects: dict[str, list[int]] = {}
    for index, label in enumerate(points.names):
        subjects.setdefault(label.rpartition(":")[0], []).append(index)
    most = max(len(indices) for subject, indices in subjects.items() if subject or len(subjects) == 1)
    people = [indices for subject, indices in subjects.items() if subject and 2 * len(indices) > most]
    if len(people) < 2:
        check_person(limits.PEOPLE if points.person_chosen else 1, reading, name)
        return points
    check_person(len(people), reading, name)
    people.sort(key=lambda indices: -np.isfinite(points.positions[:, indices]).sum())
    own = people[(reading.person or 1) - 1]
    subject = points.names[own[0]].rpartition(":")[0]
    return replace(
        points,
        positions=points.positions[:, own],
        names=[points.names[index] for index in own],
        confidence=None if points.confidence is None else points.confidence[:, own],
        notes=[*points.notes, f"{len(people)} people are in the file; {subject} was read (see --person)."],
    )


def _normalised(positions: Array, body: Array) -> bool:
    across = positions[..., :2][np.isfinite(positions[..., :2])]
    return bool(np.mean(np.abs(across - 0.5) < 1) > 0.95 and finite_median(body[:, 0, 1]) > 0.1)


def _unit(size: float, stated: str | None, positions: Array, notes: list[str]) -> tuple[str, float]:
    """The unit, and the metres in it, in which a body of this `size` is a person's."""
    if stated in METRES and not (size * METRES[stated] < 0.4 or size * METRES[stated] > 2.8):
        return stated, METRES[stated]
    if np.isnan(size):
        span = finite_median(np.fmax.reduce(positions, axis=1) - np.fmin.reduce(positions, axis=1))
        found = "mm" if span > 10 else "m"
        notes.append(f"The file names no unit, and no body gives its size: read as {found} (see --unit).")
        return found, METRES[found]
    for found in ("m", "cm", "mm"):
        if 0.9 < size * METRES[found] < 2.4:
            notes += [f"The file says {stated}, but the body's size shows that it is in {found}."] * bool(
                stated
            )
            return found, METRES[found]
    notes.append(
        f"The file is in no known unit, so the person is taken as {USUAL_HEIGHT} m tall (see --height)."
    )
    return "its own", USUAL_HEIGHT / max(size, 1e-9)


def _long_axis(body: Array) -> str | None:
    """The axis that the body mostly points along, from feet to head."""
    spans = [("ankle_l", "hip_l"), ("ankle_r", "hip_r"), ("knee_l", "hip_l"), ("pelvis", "neck")]
    low, high = np.array([BODY.index(*span) for span in spans]).T
    total = np.nansum(body[:, high] - body[:, low], axis=(0, 1))
    axis = int(np.abs(total).argmax())
    return "-" * bool(total[axis] < 0) + "xyz"[axis] if total.any() else None


def _up(rising: str | None, body: Array, ours: bool, name: str) -> str:
    """People mostly stand, but may lie or hang, so a floor at 0 is heard too."""
    if rising is None:
        return "y"
    lowest = np.fmin.reduce(body, axis=1)
    floors = [axis for axis, index in (("y", 1), ("z", 2)) if -0.04 < finite_median(lowest[:, index]) < 0.16]
    if ours and "y" in (rising, *floors):
        return "y"
    if rising in floors or (rising in ("y", "-y", "z") and not floors):
        return rising
    if len(floors) == 1 and rising not in ("y", "z"):
        return floors[0]
    raise SinewyError(f"{name}: the body lies along {rising}, so it is unclear which way is up; give --up")


def _left_handed(body: Array) -> bool:
    left, right, ankles, toes = (
        body[:, BODY.index(*joints)].mean(axis=1)
        for joints in (["hip_l"], ["hip_r"], ["ankle_l", "ankle_r"], ["toe_l", "toe_r"])
    )
    forward = unit(np.cross(left - right, (left + right) / 2 - ankles))
    return finite_median(dot(unit(toes - ankles), forward)) < -0.4
