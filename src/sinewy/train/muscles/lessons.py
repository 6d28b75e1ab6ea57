"""Labelled motion at the encoder's rate, and the batches drawn from it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sinewy.core.types import Array
from sinewy.kinematics.filters import interpolate
from sinewy.kinematics.geometry import mirror
from sinewy.muscles import physics
from sinewy.muscles.burden import Burden
from sinewy.muscles.contact import Support
from sinewy.muscles.encoder import subject_codes
from sinewy.muscles.features import RATE, features
from sinewy.muscles.names import MEASURED, MIRROR_ORDER, MUSCLES
from sinewy.muscles.posture import at_model_height, knowable
from sinewy.train.muscles import mia
from sinewy.train.muscles.camera import one_camera, partly_unseen, without_rise
from sinewy.train.muscles.corpus import Take

_STEP = round(physics.RATE / RATE)
FIRST_LABEL = 2 / physics.RATE
"""Seconds cut from a take's start, since accelerations are unknown at either end."""
_HEAVY_LIFTS = ("hang", "row", "lying press")


class Lesson(NamedTuple):
    """(frames, BODY joints, 3) positions with (frames, MUSCLES) activation, NaN where it is unknown.

    `weight` is its chance of being drawn, and `emphasis` multiplies each muscle's error.
    """

    name: str
    positions: Array
    activation: Array
    factors: Array = Burden().factors
    weight: float = 1.0
    emphasis: Array = np.ones(len(MUSCLES))
    subject: int = -1
    noisy: bool = False  # from one camera already
    hanging: bool = False


class Batch(NamedTuple):
    features: Array
    factors: Array
    codes: Array
    activation: Array
    emphasis: Array


def _random_burden(take: Take, random: np.random.Generator) -> Burden:
    mass = random.uniform(50, 100)
    if random.random() < (0.5 if take.group == "exercise" else 0.75) or take.name in (
        "pull-up",
        "push-up",
        "plank",
    ):
        return Burden(mass)
    place = str(random.choice(["hands", "hands", "hand_l", "hand_r", "back"]))
    heaviest = 70 if place == "back" else 30 if take.name.endswith(_HEAVY_LIFTS) else 12
    return Burden(mass, random.uniform(0.1, 1) * heaviest * (1.6 if place == "hands" else 1), place)


def taught(take: Take, burden: Burden, speed: float = 1.0) -> Lesson:
    """A take played at some speed, with the teacher's labels."""
    time = take.motion.time
    at = np.arange(time[0], time[-1], speed / physics.RATE)
    positions = at_model_height(interpolate(time, take.motion.positions, at))
    support = take.support and Support(*(np.interp(at, time, share) for share in take.support))
    activation = physics.teach(positions, burden, support)
    kept = slice(round(FIRST_LABEL * physics.RATE), -3, _STEP)
    return Lesson(
        take.name,
        positions[kept].astype(np.float32),
        activation[kept].astype(np.float32),
        burden.factors,
        # A long take of one thing says less than many short ones.
        weight=len(at) ** 0.7,
        hanging=bool(support and support.bar.any()),
    )


def from_teacher(takes: Sequence[Take], seed: int) -> list[Lesson]:
    """Each take re-timed and under some burden; the recorded ones twice."""
    random = np.random.default_rng(seed)
    return [
        taught(
            take,
            _random_burden(take, random),
            1.0 if take.group == "exercise" else random.uniform(0.75, 1.15),
        )
        for take in takes
        for _ in range(2 if take.group == "mocap" else 1)
    ]


def at_encoder_rate(values: Array) -> Array:
    """(clips, 30, ...) values of Muscles in Action as (clips, 59, ...)."""
    time = np.arange(mia.FRAMES) / mia.RATE
    at = np.arange(round(time[-1] * RATE) + 1) / RATE
    return interpolate(time, values.swapaxes(0, 1), at, longest_gap=0).swapaxes(0, 1)


def from_mia(clips: mia.Clips) -> list[Lesson]:
    """Each subject weighs the same, and each of their channels by its own range."""
    lessons = []
    for person in np.unique(clips.subject):
        own = clips.pick(clips.subject == person)
        unknown = ((0, 0), (0, 0), (0, len(MUSCLES) - len(MEASURED)))
        activation = np.pad(at_encoder_rate(own.activation), unknown, constant_values=np.nan).astype(
            np.float32
        )
        emphasis = np.pad(0.1 / np.maximum(np.nanstd(own.activation, axis=(0, 1)), 0.02), unknown[2])
        for positions, labels in zip(at_encoder_rate(own.positions), activation, strict=True):
            positions = at_model_height(positions).astype(np.float32)
            lessons.append(
                Lesson(
                    "mia",
                    positions,
                    labels,
                    weight=1 / len(own),
                    emphasis=emphasis,
                    subject=person,
                    noisy=True,
                )
            )
    return lessons


class Deck:
    """Lessons to draw from."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self.lessons = lessons
        self.lengths = np.array([len(lesson.positions) for lesson in lessons])
        self.weights = np.array([lesson.weight for lesson in lessons])

    def draw(self, random: np.random.Generator, count: int, frames: int) -> Batch:
        """Windows that are mirrored, given a camera's faults and robbed of limbs at random."""
        chance = self.weights * (self.lengths >= frames)
        chosen = [self.lessons[index] for index in random.choice(len(chance), count, p=chance / chance.sum())]
        windows = [
            slice(start := random.integers(len(one.positions) - frames + 1), start + frames) for one in chosen
        ]
        positions = np.stack([one.positions[window] for one, window in zip(chosen, windows, strict=True)])
        activation = np.stack([one.activation[window] for one, window in zip(chosen, windows, strict=True)])
        factors, emphasis, subject, noisy, hanging = (
            np.array([getattr(one, name) for one in chosen])
            for name in ("factors", "emphasis", "subject", "noisy", "hanging")
        )
        flip = random.random(count) < 0.5
        positions[flip], factors[flip] = mirror(positions[flip]), factors[flip][:, [0, 2, 1, 3]]
        activation[flip], emphasis[flip] = (
            activation[flip][..., MIRROR_ORDER],
            emphasis[flip][:, MIRROR_ORDER],
        )

        conditioned = random.random(count) < 0.5
        severity = random.uniform(0.3, 1.25, count) * (random.random(count) < 0.7)
        severity[noisy] *= np.where(conditioned[noisy], 0.15, 0.5)
        positions = one_camera(positions, random, severity)
        positions = partly_unseen(without_rise(positions, (random.random(count) < 0.15) & ~hanging), random)
        activation[~knowable(positions.reshape(-1, *positions.shape[2:])).reshape(activation.shape)] = np.nan
        codes = subject_codes(np.where(conditioned, subject, -1), flip)
        return Batch(features(positions), factors, codes, activation, emphasis.astype(np.float32))
