"""Measuring the difference between left and right that one camera invents."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from sinewy.core.files import atomic
from sinewy.core.motion import Motion
from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.kinematics.geometry import finite_mean, length, mirror
from sinewy.muscles.estimate import estimate
from sinewy.muscles.features import RATE
from sinewy.muscles.symmetry import FLOORS, PAIRED, floors, relative_difference, side_means
from sinewy.runtime.models import weights_folder
from sinewy.train.muscles.camera import one_camera
from sinewy.train.muscles.exercises import perform
from sinewy.train.muscles.mia import load_mia
from sinewy.train.settings import Settings

_LEGS = (
    "stand",
    "stand",
    "squat",
    "half squat",
    "wide squat",
    "sit to stand",
    "hinge",
    "bent over",
    "calf raise",
    "push-up",
    "pull-up",
)
_ARMS = ("hang", "curl", "press", "front raise", "side raise", "row", "overhead extension", "clasp")
_DEGREES = {"front": (0, 30), "side": (30, 90)}
_PERCENTILE = 95
_EVEN_CLIPS = ("pose_squats.mp4", "bodypose3d_sit_to_stand.mp4", "bicep_curl_overlay.gif")
_LEAST_FLOOR = 0.2


def _even_exercises(random: np.random.Generator) -> Iterator[Array]:
    """Generated exercises whose two sides are made exactly alike."""
    while True:
        positions = perform(
            str(random.choice(_LEGS)), str(random.choice(_ARMS)), random, seconds=8, rate=RATE
        )[0]
        positions = positions - positions[:, :1] * [1, 0, 0]
        if length(positions - mirror(positions)).max() < 0.2:
            yield (positions + mirror(positions)) / 2


def _differences(motion: Motion) -> Array:
    """(PAIRED,) relative differences; NaN for a group at rest."""
    left, right, working = side_means(estimate(motion).values.values)
    return np.where(working, relative_difference(left, right), np.nan)


def _measure(settings: Settings, *, held_out: bool) -> dict[str, Array]:
    """(trials, PAIRED) differences for each simulated view, and for the filmed squats."""
    random = np.random.default_rng([settings.seed, held_out])
    exercises, found = _even_exercises(random), {}
    for view, degrees in _DEGREES.items():
        clips = np.stack([next(exercises) for _ in range(settings.steps(150 if held_out else 300))])
        angles = random.uniform(*degrees, len(clips)) * random.choice([-1, 1], len(clips))
        seen = one_camera(clips, random, np.ones(len(clips)), angles)
        found[view] = np.array([_differences(Motion(np.arange(len(clip)) / RATE, clip)) for clip in seen])
    filmed = load_mia(settings)
    squats = (np.char.lower(filmed.exercise) == "squat") & (filmed.held_out == held_out)
    own = (np.flatnonzero(squats & (filmed.subject == person)) for person in np.unique(filmed.subject))
    chosen = np.concatenate([random.permutation(clips)[:15] for clips in own])
    found["filmed"] = np.array([_differences(filmed.motion(index)) for index in chosen]).reshape(
        -1, len(PAIRED)
    )
    return {source: np.abs(differences) for source, differences in found.items()}


def _tracked_limit(settings: Settings, track: Callable[[Path], Motion]) -> Array:
    """(PAIRED,) twice the root mean square of what our tracker invents, in clips too few for a percentile.

    It is all of the difference in an even exercise, and the cameras' disagreement in a trial filmed by four.
    """
    folder = settings.dataset("video")
    even = np.array([_differences(track(folder / name)) for name in _EVEN_CLIPS])
    cameras = np.array(
        [_differences(track(path)) for path in sorted(folder.glob("pose2sim_single_cam*.mp4"))]
    )
    disagreement = (cameras - cameras.mean(axis=0)) * np.sqrt(len(cameras) / (len(cameras) - 1))
    return np.asarray(2 * np.sqrt(np.nan_to_num(finite_mean(np.concatenate([even, disagreement]) ** 2))))


def _usual_limit(differences: Array) -> Array:
    """(PAIRED,) percentile; 0 for a group that worked in too few trials to have one."""
    trials = (column[np.isfinite(column)] for column in differences.T)
    return np.array([np.percentile(own, _PERCENTILE) if len(own) >= 10 else 0 for own in trials])


def train(settings: Settings, track: Callable[[Path], Motion]) -> list[Table]:
    """A floor is the highest that any source shows, and is never lower from the side."""
    limits = {source: _usual_limit(found) for source, found in _measure(settings, held_out=False).items()}
    limits["tracked"] = _tracked_limit(settings, track)
    front = np.maximum.reduce([limits["front"], limits["filmed"], limits["tracked"]])
    views = {"front": front, "side": np.maximum(front, limits["side"])}
    stored = {
        view: dict(zip(PAIRED, np.maximum(floor, _LEAST_FLOOR).round(2).tolist(), strict=True))
        for view, floor in views.items()
    }
    with atomic(weights_folder() / FLOORS) as draft:
        draft.write_text(json.dumps({"format_version": 1, "floors": stored}, indent=2) + "\n", "utf-8")
    floors.cache_clear()
    rows = [
        {"source": source} | dict(zip(PAIRED, limit.round(2).tolist(), strict=True))
        for source, limit in limits.items()
    ]
    return [Table(f"Left against right on even movement, {_PERCENTILE}th percentile", rows)]


def evaluate(settings: Settings) -> Table:
    rows = []
    for source, found in _measure(settings, held_out=True).items():
        floor = floors("side" if source == "side" else "front")
        called = (found > [floor[group] for group in PAIRED]).sum() / max(np.isfinite(found).sum(), 1)
        name = "filmed squats, front" if source == "filmed" else f"simulated, {source}"
        rows.append({"camera": name, "called uneven": float(called)} | floor)
    return Table(
        "The one-camera asymmetry floor",
        rows,
        "The share of working muscles called uneven in fresh even movement, then each group's floor, as a "
        "share of the mean of both sides. The filmed squats include the people's own asymmetry.",
    )
