"""Captured and generated motion as one camera and an imperfect tracker would see it."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from sinewy.core.skeleton import BODY
from sinewy.core.types import Array
from sinewy.kinematics.filters import resample
from sinewy.kinematics.geometry import UP, frame, length, mirror, unit
from sinewy.pose.depth import LEARNT, RATE, to_bones, to_points
from sinewy.train.muscles.corpus import Take

WINDOW = 28
# Between BlazePose's landmarks, whose hips sit a little lower than a laboratory's.
_SHARE_OF_HEIGHT = {"neck": 0.31, "head": 0.125, "shoulder": 0.1, "elbow": 0.165, "wrist": 0.15}
_SHARE_OF_HEIGHT |= {"hip": 0.057, "knee": 0.238, "ankle": 0.231, "toe": 0.09}
_LENGTHS = 1.7 * np.array([_SHARE_OF_HEIGHT.get(joint.split("_")[0], 0.0) for joint in BODY.joints])


def _joints(*names: str) -> list[int]:
    return [index for index, joint in enumerate(BODY.joints) if joint.startswith(names)]


_ARMS, _WIDTHS = _joints("elbow", "wrist"), _joints("hip", "shoulder", "head", "toe")
_LIMBS = [
    BODY.index(*(f"{joint}_{side}" for joint in limb))
    for side in "lr"
    for limb in (("elbow", "wrist"), ("knee", "ankle", "toe"))
]
_CROPS = [
    _joints("toe"),
    _joints("toe", "ankle"),
    _joints("toe", "ankle", "knee"),
    _joints("toe", "ankle", "knee", "hip", "pelvis"),
]


@dataclass(frozen=True, eq=False)
class Views:
    """(windows, frames, joints, n) bones in view axes, and (windows, 3) the vertical."""

    flat: Array
    hints: Array
    truth: Array
    up: Array


class Pool:
    """Bone directions of many takes, from which windows are drawn. Unusual postures are drawn more often."""

    def __init__(self, takes: list[Take]) -> None:
        clips, weights = [], []
        for take in takes:
            directions = unit(to_bones(resample(take.motion.time, take.motion.positions, RATE)[1]))
            if len(directions) > WINDOW and np.isfinite(directions[:, LEARNT]).all():
                height = np.nan_to_num(directions[..., 1])
                unusual = (
                    np.abs(height[:, _joints("knee", "ankle")] + 1).mean(axis=1)
                    + 1
                    - height[:, BODY.index("neck")[0]]
                )
                weight = (0.15 + unusual.clip(0, 0.6)) * (0.4 if take.group == "exercise" else 1)
                clips.append(np.nan_to_num(directions).astype(np.float32))
                weights.append(np.r_[weight[WINDOW // 2 : -WINDOW // 2], np.zeros(WINDOW)])
        self._directions, self._odds = np.concatenate(clips), np.concatenate(weights).cumsum()

    def draw(self, count: int, random: np.random.Generator) -> Array:
        starts = np.searchsorted(self._odds, random.uniform(0, self._odds[-1], count))
        steps = (np.arange(WINDOW) * random.uniform(0.5, 1.2, (count, 1)).clip(0, 1)).round().astype(int)
        windows = self._directions[starts[:, None] + steps]
        return np.where(_some(count, 0.5, random), mirror(windows), windows)


def _some(count: int, share: float, random: np.random.Generator) -> Array:
    return random.random((count, 1, 1, 1)) < share


def _turns(vectors: Array) -> Array:
    """(windows, 1, 3, 3) matrices that turn row vectors."""
    return np.asarray(Rotation.from_rotvec(vectors).as_matrix().swapaxes(1, 2)[:, None], np.float32)


def _drift(shape: tuple[int, ...], random: np.random.Generator) -> Array:
    """Noise of unit size, half of it constant and half changing over a few tenths of a second."""
    knots = random.standard_normal((shape[0], 6, int(np.prod(shape[2:]))), np.float32)
    basis = np.maximum(0, 1 - np.abs(np.linspace(0, 4, shape[1])[:, None] - np.arange(5)))
    return np.asarray((0.85 * basis.astype(np.float32) @ knots[:, 1:] + 0.7 * knots[:, :1]).reshape(shape))


def _vary(pool: Pool, count: int, random: np.random.Generator) -> Array:
    """Bones in metres: other arms on some bodies, limbs swung, other proportions, some lying down."""

    def trunk(directions: Array) -> Array:
        return frame(directions[:, :, BODY.index("shoulder_l")[0]], directions[:, :, BODY.index("neck")[0]])

    directions, other = pool.draw(count, random), pool.draw(count, random)
    borrowed = other[:, :, _ARMS] @ trunk(other).swapaxes(2, 3) @ trunk(directions)
    directions[:, :, _ARMS] = np.where(_some(count, 0.25, random), borrowed, directions[:, :, _ARMS])
    for limb in _LIMBS:
        swing = random.normal(0, 0.5 if limb[0] in _ARMS else 0.3, (count, 3)) * (
            random.random((count, 1)) < 0.2
        )
        directions[:, :, limb] = directions[:, :, limb] @ _turns(swing)
    facing = trunk(directions)[:, WINDOW // 2]
    lying = np.where(random.random((count, 1)) < 0.8, facing[:, 0], facing[:, 2]) * [1, 0, 1]
    lying = unit(lying) * random.choice([-1, 1], (count, 1)) * random.normal(1.45, 0.15, (count, 1))
    directions = directions @ _turns(lying * (random.random((count, 1)) < 0.08))
    spread = np.full(len(BODY.joints), 0.04)
    spread[_WIDTHS] = 0.12
    build = random.normal(0, spread, (count, len(spread)))
    return np.asarray(
        directions * (_LENGTHS * np.exp((build + build[:, BODY.mirror_order]) / 1.41))[:, None, :, None],
        np.float32,
    )


def _hints(bones: Array, random: np.random.Generator) -> Array:
    """A single-frame tracker's 3D: flattened, pitched, drawn to a half-bent limb, and much worse in depth."""
    count = len(bones)
    hints = bones * np.where([0, 0, 1], random.uniform(0.5, 1.15, (count, 1, 1, 1)), 1).astype(np.float32)
    for upper, lower, *_ in _LIMBS:
        bend = (hints[:, :, lower] - hints[:, :, upper]) * random.uniform(-0.05, 0.25, (count, 1, 1))
        hints[:, :, upper] += bend
        hints[:, :, lower] -= bend
    level = random.uniform(0.4, 1.4, (count, 1, 1, 1)).astype(np.float32)
    hints += (
        level
        * _drift(bones.shape, random)
        * (length(bones)[..., None] + 0.05)
        * np.array([0.1, 0.1, 0.27], np.float32)
    )
    return np.asarray(hints @ _turns(random.normal(0, [0.2, 0.12, 0.03], (count, 3))))


def _hide(flat: Array, random: np.random.Generator) -> None:
    for window in flat:
        span = (
            slice(*sorted(random.integers(-WINDOW, 2 * WINDOW, 2).clip(0, WINDOW)))
            if random.random() < 0.4
            else slice(None)
        )
        if random.random() < 0.22:
            window[span, _CROPS[max(0, int(random.integers(-1, len(_CROPS))))]] = np.nan
        if random.random() < 0.15:
            window[span, _LIMBS[random.integers(len(_LIMBS))][random.integers(2) :]] = np.nan
        if random.random() < 0.05:
            window[:, _joints("head")] = np.nan


def draw_views(
    pool: Pool, count: int, random: np.random.Generator, *, hinted: float = 0.7, hide: bool = True
) -> Views:
    """Windows seen from a random place; a share `hinted` of them come with a tracker's 3D."""
    pitch = np.radians(
        random.normal(6, 10, count) + random.uniform(0, 30, count) * (random.random(count) < 0.25)
    )
    roll = np.radians(random.normal(0, np.where(random.random(count) < 0.25, 22, 2.5)))
    camera = _turns(np.outer(random.uniform(0, 2 * np.pi, count), UP))
    camera = camera @ _turns(np.outer(pitch, [1, 0, 0])) @ _turns(np.outer(roll, [0, 0, 1]))
    bones = _vary(pool, count, random) @ camera
    points = to_points(bones)
    points -= points[:, :, LEARNT].mean(axis=2, keepdims=True)
    flat = points[..., :2] / (
        1 - points[..., 2:] / random.uniform(2.2, 7, (count, 1, 1, 1)).astype(np.float32)
    )
    error = np.full((len(BODY.joints), 1), 0.013, np.float32)
    error[_WIDTHS] = 0.02
    flat += random.uniform(0.3, 1.6, (count, 1, 1, 1)).astype(np.float32) * error * _drift(flat.shape, random)
    for middle, pair in (("pelvis", "hip"), ("neck", "shoulder")):
        flat[:, :, BODY.index(middle)] = flat[:, :, _joints(pair)].mean(axis=2, keepdims=True)
    if hide:
        _hide(flat, random)
    hints = np.where(_some(count, hinted, random), _hints(bones, random), np.nan)
    return Views(to_bones(flat), hints, bones, camera[:, 0, 1])
