"""Rhythm2Drum: which drums are struck on each step, then how hard, and how early or late."""

import numpy as np

from sinewy.core.rhythm import STEPS_PER_BAR
from sinewy.core.types import Array
from sinewy.music import kit
from sinewy.music.sampling import draw
from sinewy.runtime.models import load_network

WINDOW = 2 * STEPS_PER_BAR
WORDS = 152
NO_WORD = WORDS

UNKNOWN, FREE, SILENT, ONSET, ACCENT = range(5)
"""What the encoder is told of a step. A body's rhythm leaves most steps FREE to the drummer."""

LAGS = np.array([1, 2, 4, 8, *range(STEPS_PER_BAR, 9 * STEPS_PER_BAR, STEPS_PER_BAR)])
"""The earlier steps shown to the decoder. They reach into past windows, so a groove holds."""

ENCODER, DECODER, FEEL = "drums-encoder.onnx", "drums-decoder.onnx", "drums-feel.onnx"

_TEMPERATURE, _FLOOR = 0.8, 0.05
_BARS_AROUND = 12


def recall(words: Array, steps: Array, earliest: Array | int = 0) -> Array:
    """The words at LAGS before `steps`, (..., lags); NO_WORD before step `earliest`."""
    back = steps[..., None] - LAGS
    return np.where(back >= earliest, words[np.maximum(back, 0)], NO_WORD)


def describe(style: Array | int, tempo: Array | float) -> dict[str, Array]:
    """The `style` and `pace` inputs of both networks, from style indices and beats a minute."""
    pace = np.log2(np.clip(np.atleast_1d(tempo), 60, 200) / 110)
    return {"style": np.atleast_1d(style).astype(np.int64), "pace": pace.astype(np.float32)}


def strike(cues: Array, style: int, tempo: float, rng: np.random.Generator) -> Array:
    """Drum hits (steps, 9) for (steps,) cues. Every ONSET is struck, an ACCENT with kick or snare."""
    windows = np.pad(cues, (0, -len(cues) % WINDOW), constant_values=FREE).reshape(-1, WINDOW)
    encoder, decoder = load_network(ENCODER, 1), load_network(DECODER, 1)
    words = np.zeros(len(cues), np.int64)
    for window, start in zip(windows, range(0, len(cues), WINDOW), strict=True):
        heard, vocabulary = encoder.run(
            None, {"cues": window[None].astype(np.int64)} | describe(style, tempo)
        )
        barred = _barred(vocabulary)
        for step in range(start, min(start + WINDOW, len(cues))):
            recalled = recall(words, np.arange(start, step + 1))
            (logits,) = decoder.run(None, {"recalled": recalled[None], "heard": heard})
            words[step] = draw(logits[0, -1] + barred[cues[step]], rng, _TEMPERATURE, _FLOOR)
    hits: Array = vocabulary[words]
    return hits


def _barred(vocabulary: Array) -> Array:
    """(cues, words): -inf where a word would not honour a cue."""
    barred = np.zeros((ACCENT + 1, WORDS))
    barred[SILENT, vocabulary.any(axis=1)] = -np.inf
    barred[ONSET, ~vocabulary.any(axis=1)] = -np.inf
    barred[ACCENT, ~vocabulary[:, [kit.KICK, kit.SNARE]].any(axis=1)] = -np.inf
    return barred


def usual_bars(hits: Array) -> Array:
    """For the window that starts on each bar: the mean of the bars around it, (bars, 16, 9)."""
    bars = hits.reshape(-1, STEPS_PER_BAR, kit.DRUMS)
    total, index = np.pad(bars, ((1, 0), (0, 0), (0, 0))).cumsum(axis=0), np.arange(len(bars))
    first, last = np.maximum(index - _BARS_AROUND, 0), np.minimum(index + 2 + _BARS_AROUND, len(bars))
    usual: Array = (total[last] - total[first]) / (last - first)[:, None, None]
    return usual.astype(np.float32)


def feel(hits: Array, style: int, tempo: float) -> tuple[Array, Array]:
    """For whole bars of hits (steps, 9): velocities (1 to 127) and offsets in steps, each (steps, 9).

    Two-bar windows hop by one bar, and a bar takes the mean of those that hold it.
    """
    bars = hits.reshape(-1, STEPS_PER_BAR, kit.DRUMS).astype(np.float32)
    if len(bars) == 1:
        velocity, offset = feel(np.tile(hits, (2, 1)), style, tempo)
        return velocity[:STEPS_PER_BAR], offset[:STEPS_PER_BAR]
    windows = np.concatenate([bars[:-1], bars[1:]], axis=1)
    inputs = {"hits": windows, "usual": usual_bars(hits)[:-1]} | describe(style, tempo)
    (played,) = load_network(FEEL, 1).run(None, inputs)
    first, second = np.split(played, 2, axis=1)
    means = (np.concatenate([first, second[-1:]]) + np.concatenate([first[:1], second])) / 2
    velocity, offset = means.reshape(len(hits), kit.DRUMS, 2).transpose(2, 0, 1)
    return velocity.clip(1, 127), offset.clip(-0.5, 0.5)
