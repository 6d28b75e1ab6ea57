"""Drawing the next word."""

import numpy as np

from sinewy.core.types import Array


def draw(logits: Array, rng: np.random.Generator, temperature: float, floor: float) -> Array:
    """One word for each row of (..., words) logits, where -inf forbids a word.

    A word less than `floor` times as likely as the best is never drawn: that is where a small
    model keeps its wrong notes.
    """
    plausible = logits >= logits.max(axis=-1, keepdims=True) + np.log(floor)
    scores = np.where(plausible, logits / temperature + rng.gumbel(size=logits.shape), -np.inf)
    words: Array = scores.argmax(axis=-1)
    return words
