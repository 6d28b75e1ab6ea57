"""Counting models that can copy: the baselines of the drum and band networks."""

import numpy as np

from sinewy.core.types import Array

_PRIOR_COUNT = 2.0


def count_table(contexts: Array, words: Array, shape: tuple[int, int]) -> Array:
    """The chance of each word in each context, smoothed towards its chance overall."""
    counts = np.bincount(contexts * shape[1] + words, minlength=shape[0] * shape[1]).reshape(shape)
    overall = counts.sum(axis=0) + 0.5
    smoothed = counts + _PRIOR_COUNT * overall / overall.sum()
    table: Array = smoothed / smoothed.sum(axis=1, keepdims=True)
    return table


def mixing_weights(chances: Array, situations: Array, count: int) -> Array:
    """Weights (count, experts) for each situation, by expectation-maximisation.

    `chances` (words, experts) is the chance that each expert gave to the true word.
    """
    weights = np.full((count, chances.shape[1]), 1 / chances.shape[1])
    for _ in range(30):
        shares = weights[situations] * chances
        shares /= shares.sum(axis=1, keepdims=True)
        weights = 0.1 + np.column_stack([np.bincount(situations, share, count) for share in shares.T])
        weights /= weights.sum(axis=1, keepdims=True)
    return weights


def mixed_losses(chances: Array, situations: Array, weights: Array) -> Array:
    """Nats for each word."""
    losses: Array = -np.log((weights[situations] * chances).sum(axis=1))
    return losses
