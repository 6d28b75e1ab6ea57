"""Training examples: clips played at a random tempo, with each frame's place in the beat."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.types import Array
from sinewy.music.accents import turning
from sinewy.music.beat_network import PHASES, features_of
from sinewy.music.movement import KEYPOINTS, RATE, movement_of, without_glitches
from sinewy.train.beats.camera import film, track
from sinewy.train.beats.dances import Dance
from sinewy.train.beats.drills import drill

FRAMES = 128
_FOOTFALLS = np.array([{"ankle": 2.0, "heel": 0.0, "toe": 0.0}.get(joint[:-2], 1.0) for joint in KEYPOINTS])
_BEAT_AFTER_ACCENT = 1.0
"""Frames. Dancers brake just before the beat, so as to arrive on it."""

Source = Callable[[np.random.Generator], tuple[Array, Array]]
"""Draws (FRAMES + 1, 18, dims) keypoints, and how many beats in each frame lies."""


@dataclass(frozen=True, eq=False)
class Clip:
    """(frames, 18, dims) keypoints, the (fractional) frames of their beats, and how often to draw them."""

    points: Array
    beats: Array
    weight: float


def dance_clip(dance: Dance) -> Clip:
    movement = movement_of(dance.motion)
    period, frames = 60 * RATE / dance.tempo, len(movement.time)
    first = (dance.first_beat - movement.time[0]) * RATE % period
    # Short clips count for more than their length, since each is another dancer.
    return Clip(movement.positions.astype(np.float32), np.arange(first, frames - 1, period), frames**0.7)


def _accent_chain(curve: Array, period: float) -> Array:
    """The frames, each about `period` after the last, on which the accents in `curve` sum highest."""
    gaps = np.arange(round(0.7 * period), round(1.4 * period) + 1)
    cost = 15 * np.log(gaps / period) ** 2
    score, previous = np.r_[np.zeros(gaps[-1]), curve], np.zeros(gaps[-1] + len(curve), int)
    for frame in range(gaps[-1], len(score)):
        options = score[frame - gaps] - cost
        previous[frame] = frame - gaps[options.argmax()]
        score[frame] += options.max()
    chain = [len(score) - gaps[-1] + int(score[-gaps[-1] :].argmax())]
    while previous[chain[-1]] >= gaps[-1]:
        chain.append(previous[chain[-1]])
    return np.asarray(np.array(chain[::-1]) - gaps[-1])


def mocap_clips(motion: Motion) -> list[Clip]:
    """The motion with its own accents as beats, at several paces. Played evenly, it is warped onto a grid."""
    movement = movement_of(motion)
    points, curve = movement.positions.astype(np.float32), turning(movement.velocity)[0] @ _FOOTFALLS
    clips = []
    for period in (14, 18, 23):
        if len(curve) > 6 * period:
            beats = _accent_chain(curve / (curve.std() + 1e-9), period)
            sharpness = np.clip(curve[beats].mean() - curve.mean(), 0, 1.5)
            clips.append(Clip(points, beats[:-1] + _BEAT_AFTER_ACCENT, len(curve) * sharpness))
    return clips


def _play(clip: Clip, random: np.random.Generator) -> tuple[Array, Array]:
    """(FRAMES + 1, 18, dims) keypoints from a random place, NaN past the clip's end, and their beat count."""
    own_period = np.diff(clip.beats).mean()
    period = np.clip(own_period * np.exp(random.normal(0, 0.18)), 60 * RATE / 190, 60 * RATE / 55)
    count = np.arange(FRAMES + 1) / period
    count += random.uniform(0, max(len(clip.beats) - 1 - count[-1], 1))
    loose = clip.beats + random.normal(0, 0.3, len(clip.beats))
    # Averaging rounds the corners of the warp, which would otherwise give the beats away.
    near = np.interp(count + np.linspace(-0.3, 0.3, 5)[:, None], np.arange(len(loose)), loose)
    frames = np.clip(near.mean(axis=0), 0, len(clip.points) - 1.001)
    whole, part = frames.astype(int), (frames % 1)[:, None, None]
    points = clip.points[whole] * (1 - part) + clip.points[whole + 1] * part
    points[(count < 0.3) | (count > len(loose) - 1.3)] = np.nan
    return points, count


def from_clips(clips: Sequence[Clip]) -> Source:
    weights = np.array([clip.weight for clip in clips])
    return lambda random: _play(clips[random.choice(len(clips), p=weights / weights.sum())], random)


def from_drills(random: np.random.Generator) -> tuple[Array, Array]:
    count = random.uniform(0, 4) + np.arange(FRAMES + 1) * random.uniform(55, 190) / 60 / RATE
    return drill(count, random), count


def draw_batch(sources: Sequence[Source], random: np.random.Generator) -> tuple[Array, Array]:
    """(sources, FRAMES, 18, 4) features, and (sources, FRAMES, PHASES) targets, 0 where nobody is seen."""
    features, phases = [], []
    for source in sources:
        points, count = source(random)
        points = without_glitches(track(film(points, random), random))
        features.append(features_of(np.diff(points, axis=0) * RATE))
        phases.append((count[1:] + count[:-1]) / 2)
    batch = np.stack(features)
    targets = np.exp(6 * np.cos(2 * np.pi * (np.array(phases)[..., None] - np.arange(PHASES) / PHASES)))
    targets *= batch[..., 3].any(axis=2, keepdims=True) / targets.sum(axis=2, keepdims=True)
    return batch, targets.astype(np.float32)
