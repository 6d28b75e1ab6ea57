"""Statistics over many people's EMG: each muscle's maxima, and which exercises look alike."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sinewy.core.types import Array


class Similarity(NamedTuple):
    """`shares[i, k]` is the share of exercise i's clips whose nearest clip of another exercise is of k."""

    exercises: list[str]
    shares: Array


def subject_maxima(subjects: Array, clips: Array) -> tuple[list[str], Array]:
    """The subjects, and their (subjects, muscles) largest values in (clips, frames, muscles)."""
    people = np.unique(subjects)
    return people.tolist(), np.stack(
        [np.fmax.reduce(clips[subjects == person], axis=(0, 1)) for person in people]
    )


def exercise_similarity(subjects: Array, exercises: Sequence[str] | Array, clips: Array) -> Similarity | None:
    """Nearest neighbours among (clips, frames, muscles), each muscle as a share of its subject's maximum.

    Exercises are ordered so that like ones are neighbours. With one exercise there is nothing to compare.
    """
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform

    names, kind = np.unique(exercises, return_inverse=True)
    if len(names) < 2:
        return None
    maxima = subject_maxima(subjects, clips)[1][np.unique(subjects, return_inverse=True)[1]]
    flat = np.nan_to_num(clips / np.maximum(maxima[:, None], 1e-30)).reshape(len(clips), -1)
    shares = np.zeros((len(names), len(names)))
    for own in range(len(names)):
        others = flat[kind != own]
        nearest = np.argmin(np.sum(others**2, axis=1) - 2 * flat[kind == own] @ others.T, axis=1)
        shares[own] = np.bincount(kind[kind != own][nearest], minlength=len(names)) / len(nearest)
    order = leaves_list(
        linkage(squareform(2 - shares - shares.T, checks=False), "average", optimal_ordering=True)
    )
    return Similarity(names[order].tolist(), shares[np.ix_(order, order)])
