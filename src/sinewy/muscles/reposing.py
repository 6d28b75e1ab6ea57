"""Changing a pose by a few handles, so that bones keep their length and planted feet stay put.

The handles are the pelvis, the neck from the pelvis, the ankles from the pelvis and the wrists from
the shoulders. Positions are (frames, BODY joints, 3) in metres.
"""

import numpy as np

from sinewy.core.types import Array
from sinewy.kinematics.filters import smooth
from sinewy.kinematics.geometry import UP, by_name, dot, frame, length, square_to, swung, unit
from sinewy.muscles.contact import ramp, rate_of, touching
from sinewy.muscles.posture import Joints, facing, otherwise, trunk_lines

HANDLES = ("pelvis", "neck", "ankle_l", "ankle_r", "wrist_l", "wrist_r")
_LIMBS = tuple(
    tuple(f"{joint}_{side}" for joint in limb)
    for limb in (("hip", "knee", "ankle"), ("shoulder", "elbow", "wrist"))
    for side in "lr"
)
_UPPER_BODY = ("neck", "head", "nose", *_LIMBS[2], *_LIMBS[3])
_TIGHTEST_FOLD = 0.33  # of a limb's length, between its ends: about 140 degrees of flexion


def heading(positions: Array) -> Array:
    """(frames, 3, 3) whose rows are the level left, the vertical and the level forward of the body."""
    hips, _, spine = trunk_lines(by_name(positions))
    return frame(np.cross(UP, otherwise(facing(hips, spine), np.array([0, 0, 1.0]))), UP)


def handles(positions: Array) -> Array:
    """(frames, HANDLES, 3)."""
    at = by_name(positions)
    origins = ("pelvis", "pelvis", "pelvis", "shoulder_l", "shoulder_r")
    others = (at[handle] - at[origin] for handle, origin in zip(HANDLES[1:], origins, strict=True))
    return np.stack([at["pelvis"], *others], axis=1)


def planted(positions: Array, rate: float) -> Array:
    """(frames, 4) from 0 to 1: the ankles and wrists that rest on something, at an even `rate`."""
    at = by_name(positions)
    # An unseen joint is put out of reach of the floor.
    touch = touching({name: otherwise(point, 1e3 * UP) for name, point in at.items()}, rate)
    floor = np.fmin(at["ankle_l"][:, 1], at["ankle_r"][:, 1])
    feet = []
    for side in "lr":
        ankle = at[f"ankle_{side}"]
        on_step = ramp(length(rate_of(ankle, rate)), 0.35, 0.2) * ramp(ankle[:, 1] - floor, 0.3, 0.2)
        feet.append(np.maximum.reduce([2 * touch[f"ankle_{side}"], 2 * touch[f"toe_{side}"], on_step]))
    prone = ramp(at["neck"][:, 1] - floor, 0.7, 0.55)
    hands = [2 * touch[f"wrist_{side}"] * prone for side in "lr"]
    return np.asarray(np.clip(np.nan_to_num(np.column_stack([*feet, *hands])), 0, 1))


def _reach(at: Joints, limb: tuple[str, ...]) -> tuple[Array, Array]:
    """The least and most distance between a limb's ends; never narrower than what the person did."""
    root, middle, end = (at[joint] for joint in limb)
    whole, now = length(middle - root) + length(end - middle), length(end - root)
    return np.minimum(now, _TIGHTEST_FOLD * whole), np.maximum(now, 0.997 * whole)


def _span_like(at: Joints, guide: Joints, limb: tuple[str, ...]) -> Array:
    """The distance between a limb's ends when it bends as much as the guide's."""
    (upper, lower), (guided_upper, guided_lower) = (
        np.diff([own[joint] for joint in limb], axis=0) for own in (at, guide)
    )
    return length(unit(guided_upper) * length(upper)[:, None] + unit(guided_lower) * length(lower)[:, None])


def _bend_to(
    at: Joints, limb: tuple[str, ...], line: Array, span: Array, pointing: Array, own: bool
) -> Array:
    """From the root to the middle of a limb whose end lies `span` along `line`.

    It bends towards `pointing`; with `own`, only if it was too straight to have a way of its own.
    """
    upper, whole = at[limb[1]] - at[limb[0]], at[limb[2]] - at[limb[0]]
    along = (dot(upper, upper) - dot(whole - upper, whole - upper) + span**2) / np.maximum(2 * span, 1e-9)
    height = np.sqrt(np.maximum(dot(upper, upper) - along**2, 0))
    if own:
        out = swung(square_to(upper, unit(whole)), unit(whole), line)
        pointing = (
            out + (2 * np.maximum(height - length(out), 0) * ramp(length(out), 0.1, 0.03))[:, None] * pointing
        )
    return np.asarray(along[:, None] * line + height[:, None] * unit(square_to(pointing, line)))


def _moved_trunk(at: Joints, shifts: Array, reaches: list[tuple[Array, Array]], rests: Array) -> Joints:
    """Every joint, after the trunk has tipped and the pelvis has gone as far as the planted limbs reach."""
    spine, tipped = (unit(at["neck"] - at["pelvis"] + shift) for shift in (0, shifts[:, 1]))
    moved = dict(at)
    for joint in _UPPER_BODY:
        moved[joint] = otherwise(at["pelvis"] + swung(at[joint] - at["pelvis"], spine, tipped), at[joint])
    travel = shifts[:, 0].copy()
    for _ in range(12):
        for limb, reach, rest in zip(_LIMBS, reaches, rests.T, strict=True):
            if rest.any():
                gap = at[limb[2]] - moved[limb[0]] - travel
                excess = length(gap) - np.clip(length(gap), *reach)
                travel += np.nan_to_num(unit(gap) * (excess * rest)[:, None])
    return {joint: point + travel for joint, point in moved.items()}


def repose(positions: Array, shifts: Array, rests: Array, guide: Array | None = None) -> Array:
    """The positions with their handles shifted by (frames, HANDLES, 3), as far as the body allows.

    `rests` is what `planted` gives. Limbs bend like those of the `guide` positions, if there are any.
    """
    at, like = by_name(positions), None if guide is None else by_name(guide)
    limits = [_reach(at, limb) for limb in _LIMBS]
    reaches = limits
    if like:
        reaches = [
            (low, np.clip(_span_like(at, like, limb), low, high))
            for limb, (low, high) in zip(_LIMBS, limits, strict=True)
        ]
    moved = _moved_trunk(at, shifts, reaches, rests)

    hips, _, upright = trunk_lines(at)
    _, up, forward = frame(hips, upright).swapaxes(0, 1)
    floor = np.fmin(at["ankle_l"][:, 1], at["ankle_r"][:, 1])
    for index, limb in enumerate(_LIMBS):
        root, middle, end = limb
        is_leg, free = index < 2, 1 - rests[:, index]
        goal = at[end] + free[:, None] * (moved[root] - at[root] + shifts[:, 2 + index])
        goal[:, 1] = np.fmax(goal[:, 1], np.fmin(floor, at[end][:, 1]))
        line, span = unit(goal - moved[root]), np.clip(length(goal - moved[root]), *limits[index])
        # With the limb held forwards, a knee points up and an elbow down.
        pointing = swung(up if is_leg else -up, forward, line)
        if like:
            span += free**4 * (reaches[index][1] - span)
            pointing = 1e-6 * pointing + square_to(like[middle] - like[root], unit(like[end] - like[root]))
        upper = _bend_to(at, limb, line, span, pointing, own=not like)
        moved[middle] = otherwise(moved[root] + upper, moved[middle])
        moved[end] = otherwise(moved[root] + span[:, None] * line, moved[end])
        for joint in (f"heel{end[-2:]}", f"toe{end[-2:]}") if is_leg else ():
            moved[joint] = otherwise(at[joint] + moved[end] - at[end], moved[joint])
    return np.stack(list(moved.values()), axis=1)


def steadied(time: Array, positions: Array, reposed: Array, rests: Array) -> Array:
    """Reposed positions without the snap of a limb that leaves or reaches its full length."""
    guide = positions + smooth(time, reposed - positions, 2.0)
    return repose(positions, np.nan_to_num(handles(guide) - handles(positions)), rests, guide)
